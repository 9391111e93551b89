// The source inside a compiled shader, which the page's editor does not show, with the debugger's marks.

import { EditorState } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { hlsl } from "../editor/languages";
import { commonSetup, reveal } from "../editor/setup";
import { useLoaded } from "../model/answers";
import { isSameFile } from "../model/paths";
import { type BinaryFile, fromBase64 } from "../model/state";
import { sharedClient } from "../worker/client";
import type { Debugger } from "./debugger";
import { sourceMarks } from "./editor-marks";

export function EmbeddedSource({ debug, binary }: { debug: Debugger; binary: BinaryFile }) {
  const parent = useRef<HTMLDivElement>(null);
  const identity = useLoaded(() => sharedClient.identify(binary.name, fromBase64(binary.base64)), [binary]);
  const shown = useComputed(() => debug.recording.value?.steps[debug.frame.value ?? debug.index.value]);
  const file = useComputed(() => shown.value?.file ?? "");
  const files = identity instanceof Error ? [] : (identity?.sources?.files ?? []);
  const text = files.find(([path]) => isSameFile(path, file.value))?.[1];
  useLayoutEffect(() => {
    if (text === undefined || !parent.current) return;
    const extensions = [
      commonSetup("Embedded source"),
      hlsl,
      lineNumbers(),
      EditorState.readOnly.of(true),
      sourceMarks(debug, file),
    ];
    const view = new EditorView({ parent: parent.current, doc: text, extensions });
    const { doc } = view.state;
    reveal(view, doc.line(Math.max(1, Math.min(doc.lines, shown.peek()?.line ?? 1))).from);
    return () => view.destroy();
  }, [text]);
  return <div class="editor embedded-source" ref={parent} hidden={text === undefined} />;
}
