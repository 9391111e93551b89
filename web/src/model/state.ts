// All that a view of the playground shows, as plain JSON: what a link or a stored document must hold.

import type { Job } from "../worker/protocol";
import { type Layout, startOf, type Tool } from "./layout";
import type { Pointer } from "./pointer";
import { type DebugView, DEFAULT_DEBUG, DEFAULT_INPUTS, type RunInputs } from "./run-inputs";

/** What is compiled. */
export interface Source {
  /** The input, then the files that it can include. */
  files: [SourceFile, ...SourceFile[]];
  /** A compiled shader that is open in place of the files. */
  binary: BinaryFile | null;
  flags: string;
}

export interface State extends Source {
  /** The id of the chosen stage; null for the last. */
  stage: string | null;
  view: View;
  inputs: RunInputs;
  /** Side A of a comparison, in which the state itself is B. */
  baseline: Baseline | null;
  /** What is followed when the state is opened. */
  pointer: Pointer | null;
  /** A few words from whoever shared it. */
  note: string;
}

/** In UTF-16 code units. */
export const MAX_NOTE = 500;

/** With neither files nor a binary, it is the state's own source as that changes, under other flags. */
export interface Baseline extends Omit<Source, "files"> {
  files: Source["files"] | null;
}

export function baselineSource({ files, binary }: Source, baseline: Baseline): Source {
  return baseline.files
    ? { ...baseline, files: baseline.files }
    : { ...baseline, files, binary: baseline.binary ?? binary };
}

export interface SourceFile {
  name: string;
  text: string;
  /** Set while the text is as it was read from a folder, so that a change on disk may replace it. */
  isFromDisk?: true;
}

export interface BinaryFile {
  name: string;
  base64: string;
}

export const TABS = ["nodes", "buffers", "registers", "rootSignature", "signatures", "flow", "container"] as const;

/** A tab of the Metadata pane. A rule's `picture` is one of these. */
export type Tab = (typeof TABS)[number];

export interface View {
  /** The index of the file in the editor. */
  file: number;
  tab: Tab;
  /** Whether the IR is shown as a diff. */
  diff: boolean;
  /** The id of the stage that the diff starts from; null for the one before. */
  base: string | null;
  wrap: boolean;
  /** Whether DXIL is shown as its exact text, and not in the readable form. */
  exact: boolean;
  /** Whether the list leaves out the passes that changed nothing. */
  fold: boolean;
  /** Null for the one that suits the input. */
  tool: Tool | null;
  layout: Layout;
  debug: DebugView;
}

export const DEFAULT_VIEW: View = {
  file: 0,
  tab: "nodes",
  diff: true,
  base: null,
  wrap: true,
  exact: false,
  fold: true,
  ...startOf("overview"),
  debug: DEFAULT_DEBUG,
};

/**
 * The name of an input that came from no file. It has no ending, so that the compiler tells the language from the text.
 */
export const INPUT_NAME = "input";

export function newState(text: string, rest: Partial<State> = {}): State {
  return {
    files: [{ name: INPUT_NAME, text }],
    binary: null,
    flags: "",
    stage: null,
    view: DEFAULT_VIEW,
    inputs: DEFAULT_INPUTS,
    baseline: null,
    pointer: null,
    note: "",
    ...rest,
  };
}

/** Whether two states ask for the same compile. States are never changed in place, so identity tells. */
export function isSameSource(a: State, b: State): boolean {
  return a.files === b.files && a.binary === b.binary && a.flags === b.flags;
}

/** Whether two states differ only in what they show. */
export function isSameContent(a: State, b: State): boolean {
  return isSameSource(a, b) && a.inputs === b.inputs && a.baseline === b.baseline && a.note === b.note;
}

/** `paths` are those of the open folder. */
export function toJob({ files, binary, flags }: Source, paths: string[] = []): Job {
  if (binary)
    return { name: binary.name, bytes: fromBase64(binary.base64), includes: [], unread: "", args: [], flags: "" };
  const [input, ...includes] = files;
  const read = new Set(files.map(({ name }) => name));
  return {
    name: input.name,
    bytes: new TextEncoder().encode(input.text),
    includes: includes.map(({ name, text }) => [name, text]),
    unread: paths.filter((path) => !read.has(path)).join("\n"),
    args: [],
    flags,
  };
}

export function toBase64(bytes: Uint8Array): string {
  // In pieces, since a call takes only so many arguments.
  const PIECE = 1 << 13;
  let text = "";
  for (let at = 0; at < bytes.length; at += PIECE) text += String.fromCharCode(...bytes.subarray(at, at + PIECE));
  return btoa(text);
}

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
