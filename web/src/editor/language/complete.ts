// The server's completions, as the list shows them while a word is typed.

import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  completionStatus,
} from "@codemirror/autocomplete";
import type { EditorState, Extension, Text } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";
import { completionSource } from "../completion";
import { at, type Connection, offsetOf } from "./connection";

/** After these the list opens at once. Elsewhere one letter is more often a short name than the start of a long one. */
const OPENER = /(\.|::|#\s*include\s*["<][^">]*)$/;

/** Where the word before a position starts, and whether typing there opens the list. */
function wordBefore(state: EditorState, pos: number): { start: number; opensList: boolean } {
  const line = state.doc.lineAt(pos);
  let start = pos;
  while (start > line.from && /\w/.test(line.text.charAt(start - line.from - 1))) start--;
  return { start, opensList: pos - start >= 2 || OPENER.test(line.text.slice(0, start - line.from)) };
}

export function complete(connection: Connection): Extension {
  const ask = (state: EditorState, pos: number) => connection.quietly("completion", at(state, pos));
  let early: { doc: Text; pos: number; list: ReturnType<typeof ask> } | null = null;
  // CodeMirror asks its source only after the key's frame, by when the server can have answered.
  const askEarly = ViewPlugin.define(() => ({
    update({ state, docChanged }) {
      const pos = state.selection.main.from;
      if (!docChanged || early || completionStatus(state) !== "pending" || !wordBefore(state, pos).opensList) return;
      early = { doc: state.doc, pos, list: ask(state, pos) };
    },
  }));
  const source = completionSource.of(async (context) => {
    const { state, pos, explicit } = context;
    const asked = early?.doc === state.doc && early.pos === pos ? early.list : null;
    early = null;
    const { start, opensList } = wordBefore(state, pos);
    const list = (explicit || opensList) && (await (asked ?? ask(state, pos)));
    if (!list) return null;
    const edit = list.items[0]?.textEdit;
    const from = edit && "range" in edit ? offsetOf(state.doc, edit.range.start) : start;
    const options = list.items.map(({ label, detail, documentation }) => ({
      label,
      info: [detail, documentation].filter(Boolean).join("\n"),
    }));
    return narrowed(options, from, context, list.isIncomplete ? null : state.sliceDoc(from, pos));
  });
  return [askEarly, source];
}

/** `all` has every completion of a word that starts with `stem`. With no stem, each key needs a new list. */
function narrowed(all: Completion[], from: number, context: CompletionContext, stem: string | null): CompletionResult {
  const typed = context.state.sliceDoc(from, context.pos);
  // A word that is whole needs no list, which would take the arrow keys from the editor.
  const isWhole = !context.explicit && all.some(({ label }) => label === typed);
  // Loose matches would offer an intrinsic for every new name.
  const options = isWhole ? [] : all.filter(({ label }) => label.toLowerCase().startsWith(typed.toLowerCase()));
  return {
    from,
    options,
    filter: false,
    getMatch: () => [0, typed.length],
    update(_, from, to, context) {
      const word = context.state.sliceDoc(from, to);
      return stem !== null && word.startsWith(stem) && /^\w+$/.test(word) ? narrowed(all, from, context, stem) : null;
    },
  };
}
