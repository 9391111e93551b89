// The language server, in a worker. Each request carries the files, so nothing is lost with a worker.

import type { EditorState, Text } from "@codemirror/state";
import type * as lsp from "vscode-languageserver-types";
import type { Playground } from "../../model/playground";
import { toJob } from "../../model/state";
import type { Client } from "../../worker/client";

interface Results {
  completion: lsp.CompletionList;
  signatureHelp: lsp.SignatureHelp | null;
  hover: (lsp.Hover & { contents: lsp.MarkupContent; range: lsp.Range }) | null;
  definition: lsp.Location[];
  references: lsp.Location[];
  documentSymbol: lsp.SymbolInformation[];
  prepareRename: { placeholder: string } | null;
  rename: lsp.WorkspaceEdit;
  "semanticTokens/full": lsp.SemanticTokens;
  inlayHint: (lsp.InlayHint & { label: string })[];
}

export class Connection {
  #legend: lsp.SemanticTokensLegend | null = null;

  constructor(
    readonly playground: Playground,
    private readonly client: Client,
  ) {}

  /** Asks about the open file. Rejects with the server's reason if it refuses. */
  async request<M extends keyof Results>(method: M, params: object = {}): Promise<Results[M]> {
    const uri = this.playground.file.peek().name.split("/").map(encodeURIComponent).join("/");
    const { result, messages } = await this.#send(`textDocument/${method}`, {
      textDocument: { uri },
      ...params,
    });
    for (const text of messages) this.playground.notice.value = { text };
    return JSON.parse(result) as Results[M];
  }

  /** For what the user has not asked for in so many words, where a failure is not worth a message. */
  async quietly<M extends keyof Results>(method: M, params?: object): Promise<Results[M] | null> {
    return this.request(method, params).catch(() => null);
  }

  async legend(): Promise<lsp.SemanticTokensLegend> {
    type Initialized = { capabilities: { semanticTokensProvider: { legend: lsp.SemanticTokensLegend } } };
    const ask = async () => JSON.parse((await this.#send("initialize", {})).result) as Initialized;
    return (this.#legend ??= (await ask()).capabilities.semanticTokensProvider.legend);
  }

  #send(method: string, params: object) {
    const { state, folder } = this.playground;
    return this.client.language(toJob(state.peek(), folder.peek()?.paths.peek()), method, params);
  }
}

/** The parameters of a request about a position. */
export function at({ doc }: EditorState, offset: number): { position: lsp.Position } {
  const line = doc.lineAt(offset);
  return { position: { line: line.number - 1, character: offset - line.from } };
}

export function offsetOf(doc: Text, { line, character }: lsp.Position): number {
  if (line >= doc.lines) return doc.length;
  const { from, to } = doc.line(line + 1);
  return Math.min(from + character, to);
}
