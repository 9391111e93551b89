// The stored form of a state, which links and stored documents share. Every release must read all that earlier ones
// wrote, so it is spelled out here rather than taken from `State`. A new field that has a default needs no new version.

import { type Layout, PANE_IDS, PRESETS, startOf, TOOLS } from "../model/layout";
import { type Pointer, toPointer } from "../model/pointer";
import { type RunInputs, toDebugView, toRunInputs } from "../model/run-inputs";
import {
  type Baseline,
  DEFAULT_VIEW,
  MAX_NOTE,
  newState,
  type SourceFile,
  type State,
  TABS,
  type View,
} from "../model/state";

export const FORMAT_VERSION = 1;

/** Says what is wrong with a link or a stored document, as the end of a sentence about it. */
export class FormatError extends Error {}

export const DAMAGED = "it is damaged or cut short";

export function writeDocument(state: State): string {
  const { stage, view, inputs, baseline, pointer, note } = state;
  return JSON.stringify({
    version: FORMAT_VERSION,
    ...writeSource(state),
    pass: stage,
    view: {
      file: view.file,
      tab: view.tab,
      diff: view.diff,
      base: view.base,
      wrap: view.wrap,
      exact: view.exact,
      fold: view.fold,
      tool: view.tool,
      debug: view.debug,
      layout: { preset: view.layout.preset, collapsed: view.layout.collapsed, maximised: view.layout.maximised },
    },
    inputs,
    baseline: baseline && writeSource(baseline),
    pointer: pointer && { lines: pointer.lines, instruction: pointer.instruction },
    note,
  });
}

function writeSource({ files, binary, flags }: Baseline) {
  return {
    files: files && files.map(({ name, text, isFromDisk }) => ({ name, text, isFromDisk })),
    binary: binary && { name: binary.name, base64: binary.base64 },
    flags,
  };
}

/** Refuses what would lose the user's work. A part of the view that makes no sense only gets its default. */
export function readDocument(json: string): State {
  const stored = fields(parse(json));
  checkVersion(stored.version);
  const { files, binary, flags } = readSource(stored);
  if (!files) throw new FormatError(DAMAGED);
  return newState("", {
    files,
    binary,
    flags,
    baseline: stored.baseline ? readSource(fields(stored.baseline)) : null,
    pointer: readPointer(fields(stored.pointer)),
    note: textOrNull(stored.note)?.slice(0, MAX_NOTE) ?? "",
    stage: textOrNull(stored.pass),
    view: readView(fields(stored.view), files.length - 1),
    inputs: readInputs(fields(stored.inputs)),
  });
}

export function checkVersion(version: unknown): void {
  if (version === FORMAT_VERSION) return;
  const isNewer = typeof version === "number" && version > FORMAT_VERSION;
  throw new FormatError(isNewer ? `it is in format ${version}, which needs a newer release` : DAMAGED);
}

function readSource({ files, binary, flags }: Record<string, unknown>): Baseline {
  const [input, ...includes] = Array.isArray(files) ? files.map(readFile) : [];
  return {
    files: input ? [input, ...includes] : null,
    binary: binary ? readBinary(binary) : null,
    flags: text(flags ?? ""),
  };
}

function readPointer({ lines, instruction }: Record<string, unknown>): Pointer | null {
  const [first, last]: unknown[] = Array.isArray(lines) ? lines : [];
  return toPointer(first, last, instruction);
}

function readFile(value: unknown): SourceFile {
  const file = fields(value);
  return { name: text(file.name), text: text(file.text), ...(file.isFromDisk === true && { isFromDisk: true }) };
}

function readBinary(value: unknown): State["binary"] {
  const { name, base64 } = fields(value);
  try {
    atob(text(base64));
  } catch {
    throw new FormatError(DAMAGED);
  }
  return { name: text(name), base64: text(base64) };
}

function readInputs(stored: Record<string, unknown>): RunInputs {
  const inputs = toRunInputs(stored);
  for (const [name, base64] of Object.entries(inputs.files)) readBinary({ name, base64 });
  return inputs;
}

function readView(view: Record<string, unknown>, lastFile: number): View {
  const switchOf = (name: "diff" | "wrap" | "exact" | "fold") =>
    typeof view[name] === "boolean" ? view[name] : DEFAULT_VIEW[name];
  const file = Number(view.file);
  return {
    ...DEFAULT_VIEW,
    file: Number.isInteger(file) && file >= 0 && file <= lastFile ? file : 0,
    tab: TABS.find((tab) => tab === view.tab) ?? DEFAULT_VIEW.tab,
    diff: switchOf("diff"),
    base: textOrNull(view.base),
    wrap: switchOf("wrap"),
    exact: switchOf("exact"),
    fold: switchOf("fold"),
    // Release 0.1.0 had only one tool to store, as `run`.
    tool: TOOLS.find((tool) => tool === view.tool) ?? (view.run === true ? "run" : null),
    layout: readLayout(fields(view.layout)),
    debug: toDebugView(fields(view.debug)),
  };
}

function readLayout({ preset, collapsed, maximised }: Record<string, unknown>): Layout {
  const { layout } = startOf(PRESETS.find((name) => name === preset) ?? DEFAULT_VIEW.layout.preset);
  return {
    preset: layout.preset,
    collapsed: Array.isArray(collapsed) ? PANE_IDS.filter((pane) => collapsed.includes(pane)) : layout.collapsed,
    maximised: PANE_IDS.find((pane) => pane === maximised) ?? null,
  };
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new FormatError(DAMAGED);
  }
}

function fields(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

function text(value: unknown): string {
  if (typeof value !== "string") throw new FormatError(DAMAGED);
  return value;
}

function textOrNull(value: unknown): string | null {
  return typeof value === "string" ? value : null;
}
