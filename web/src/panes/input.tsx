// The Input pane: the source files, or a summary of the compiled shader that is open.

import { EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { computed, signal, useComputed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { indentation } from "../editor/indentation";
import { hlsl, llvm } from "../editor/languages";
import { SourceEditor } from "../editor/source-editor";
import { isSameFile } from "../model/paths";
import type { Playground } from "../model/playground";
import type { BinaryFile } from "../model/state";
import { watch } from "../model/watch";
import { Pane } from "../ui/pane";
import { count } from "../ui/text";
import { type Client, sharedClient } from "../worker/client";
import { FileTabs } from "./file-tabs";
import { currentFindings, hasPlace } from "./findings";
import type { PaneProps } from "./links";

interface InputProps extends PaneProps {
  isReadOnly?: boolean;
  /** Whether the Files pane lists the files, so that no tabs are needed. */
  hasTree?: boolean;
  /** The worker that runs the language server. */
  languageClient?: Client;
}

export function InputPane({
  playground,
  isReadOnly = false,
  hasTree = false,
  languageClient = sharedClient,
}: InputProps) {
  const binary = useComputed(() => playground.state.value.binary).value;
  return (
    <Pane name="Input" bar={!binary && <FileTabs playground={playground} isReadOnly={isReadOnly} hasTree={hasTree} />}>
      {binary ? (
        <CompiledShader playground={playground} binary={binary} isReadOnly={isReadOnly} />
      ) : (
        <Editor key={playground.loads.value} playground={playground} isReadOnly={isReadOnly} client={languageClient} />
      )}
    </Pane>
  );
}

function CompiledShader({ playground, binary, isReadOnly }: PaneProps & { binary: BinaryFile; isReadOnly: boolean }) {
  const state = playground.state.value;
  // In version 1 of the stored format, a compiled shader was opened on top of the source.
  const hasSource = state.files.some(({ text }) => text !== "");
  const target = playground.result.value?.trace?.summary.target;
  return (
    <div class="compiled">
      <h3 class="mono">{binary.name}</h3>
      <p class="muted">
        A compiled shader of {count(atob(binary.base64).length, "byte")}
        {target && `, for ${target}`}
      </p>
      <p class="buttons" hidden={isReadOnly}>
        <button disabled={!playground.shown.value} onClick={() => playground.editFromHere()}>
          Edit its disassembly
        </button>
        {hasSource && (
          <button onClick={() => playground.derive({ ...state, binary: null }, "source")}>
            Open the source behind it
          </button>
        )}
      </p>
    </div>
  );
}

function Editor({ playground, isReadOnly, client }: PaneProps & { isReadOnly: boolean; client: Client }) {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => (parent.current ? connect(parent.current, playground, isReadOnly, client) : undefined),
    [playground, isReadOnly, client],
  );
  return <div class="editor" ref={parent} />;
}

/** Keeps an editor and the playground in step, until the returned function is called. */
function connect(parent: HTMLElement, playground: Playground, isReadOnly: boolean, client: Client): () => void {
  const { file } = playground;
  const name = computed(() => file.value.name);
  const wrap = computed(() => playground.state.value.view.wrap);

  const editor = new SourceEditor(parent, {
    edited: (text, isRewrite) =>
      playground.editFile(playground.state.peek().files.indexOf(file.peek()), text, isRewrite),
    selected(from, to) {
      playground.followed.value = { source: { file: name.peek(), from, to }, instruction: null, origin: "input" };
    },
  });

  const features = signal<Extension>([]);
  // Without them the text can still be edited, and the next document tries again.
  import("../editor/language").then(
    ({ languageFeatures }) => (features.value = languageFeatures(playground, client)),
    () => undefined,
  );
  const stops = [
    watch(
      () => file.value,
      (file) => editor.open(file, playground.state.peek().files),
    ),
    watch(
      () => [playground.language.value, features.value, wrap.value] as const,
      ([language, features, wrap]) =>
        editor.configure([
          language === "ir" ? [llvm, wrap ? EditorView.lineWrapping : []] : [hlsl, indentation, features],
          EditorState.readOnly.of(isReadOnly),
        ]),
    ),
    watch(
      () => playground.extensions.input.all.value,
      (extensions) => editor.extend(extensions),
    ),
    watch(
      () => [currentFindings(playground), name.value] as const,
      ([{ here, elsewhere }, name]) => {
        // Findings of earlier text would land on the wrong characters. The marks that exist move with the edits.
        if (playground.result.value?.source.files !== playground.state.value.files) return;
        editor.mark([...here, ...elsewhere].filter(hasPlace).filter((finding) => isSameFile(finding.file, name)));
      },
    ),
    watch(
      () => [playground.followed.value, name.value] as const,
      ([followed, name]) => {
        const source = followed?.source && isSameFile(followed.source.file, name) ? followed.source : null;
        // The editor marks what is chosen in it.
        if (!source || followed?.origin !== "input") editor.highlight(source);
      },
    ),
    watch(
      () => [playground.lineMarks.value, name.value] as const,
      ([marks]) => editor.markLines(playground.state.peek().view.file === 0 ? marks : []),
    ),
    watch(
      () => playground.inputJump.value,
      (jump) => {
        if (!jump) return;
        playground.inputJump.value = null;
        editor.open(file.value, playground.state.peek().files);
        editor.goTo(jump.place);
      },
    ),
  ];
  return () => {
    for (const stop of stops) stop();
    editor.destroy();
  };
}
