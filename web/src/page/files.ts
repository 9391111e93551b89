// Files in and out: open, drop and download.

import { useEffect, useState } from "preact/hooks";
import { readText } from "../model/decode";
import { withFlag } from "../model/flags";
import { isSameFile, type Playground } from "../model/playground";
import { INPUT_NAME, type SourceFile, type State, toBase64 } from "../model/state";

/** No shader comes near it, and the page itself must hold the file before the compiler can refuse it. */
const MOST_MEGABYTES = 64;

export function chooseFiles(playground: Playground): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => openFiles(playground, [...(input.files ?? [])]);
  input.click();
}

/** Opens the files that are dropped anywhere on the page, and tells whether some are being dragged over it. */
export function useDrop(playground: Playground): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // The editor would otherwise insert the file's text at the pointer.
      event.preventDefault();
      event.stopPropagation();
      setOver(event.type === "dragover");
      if (event.type === "drop") void openFiles(playground, [...event.dataTransfer.files]);
    };
    const abort = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, listener, { capture: true, signal: abort.signal });
    }
    return () => abort.abort();
  }, [playground]);
  return isOver;
}

async function openFiles(playground: Playground, files: File[]): Promise<void> {
  try {
    const read = await Promise.all(files.map(readFile));
    const binary = read.find(({ text }) => text === null);
    if (binary) {
      const view = { ...playground.state.peek().view, base: null };
      playground.load({ binary: { name: binary.name, base64: toBase64(binary.bytes) }, stage: null, view });
    } else if (read.length > 0) {
      const sources = read.map(({ name, text }) => ({ name, text: text ?? "" }));
      const message = `Opened ${sources.map(({ name }) => name).join(", ")}.`;
      playground.load(withSources(playground.state.peek(), sources), message);
    }
  } catch (error) {
    playground.notice.value = { text: `Nothing was opened: ${(error as Error).message}` };
  }
}

async function readFile(file: File): Promise<{ name: string; bytes: Uint8Array; text: string | null }> {
  if (file.size > MOST_MEGABYTES << 20) throw new Error(`${file.name} is past the limit of ${MOST_MEGABYTES} MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { name: file.name, bytes, text: await readText(file.name, bytes) };
}

/** The first file that no `#include` names becomes the input. The others join the tabs, or replace their namesakes. */
function withSources({ files, flags, view }: State, sources: SourceFile[]): Partial<State> {
  const includeLines = [...files, ...sources].flatMap(({ text }) => text.match(/^[ \t]*#[ \t]*include.*/gm) ?? []);
  const isIncluded = (name: string) =>
    /\.(hlsli|h|inc|ush|fxh)$/i.test(name) || includeLines.some((l) => l.includes(name));
  const input = sources.find(({ name }) => !isIncluded(name));
  const includes = sources.filter((file) => file !== input);
  const kept = files.slice(1).filter((old) => !includes.some(({ name }) => isSameFile(name, old.name)));
  return {
    files: [input ? { name: INPUT_NAME, text: input.text } : files[0], ...kept, ...includes],
    binary: null,
    flags: input ? withFlag(withFlag(flags, "start-after", null), "x", null) : flags,
    view: { ...view, file: 0 },
  };
}

export async function download(playground: Playground): Promise<void> {
  const verdict = playground.verdict.peek();
  const bytes = await verdict?.trace?.container().catch(() => null);
  if (!bytes) {
    playground.notice.value = { text: "There is no container to download." };
    return;
  }
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: verdict?.source.binary?.name ?? "shader.dxil" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
