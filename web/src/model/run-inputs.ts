// What a document's shader is run on, and where its debugger stands.

import type { Draw, InputBinding, Watch } from "../api/types";

/** The settings of a run, each a whole number: its least, its greatest and its usual value. */
export const RUN_RANGES = {
  seed: [0, 999_999, 0],
  groupsX: [1, 65_535, 1],
  groupsY: [1, 65_535, 1],
  groupsZ: [1, 65_535, 1],
  vertices: [1, 65_535, 4],
  primitives: [1, 65_535, 2],
  pixels: [2, 2048, 128],
  /** 0 is as many as `pixels`. */
  pixelsDown: [0, 2048, 0],
  waveSize: [4, 128, 32],
  millionSteps: [1, 100_000, 5],
} as const;

export type RunSetting = keyof typeof RUN_RANGES;

export interface RunInputs extends Record<RunSetting, number> {
  /** What the user put in place of generated values, by the key or the label of a row. Text keeps every digit. */
  values: Record<string, number | string>;
  /** By the resource's name. */
  bindings: Record<string, InputBinding>;
  /** The files that bindings name, in Base64. */
  files: Record<string, string>;
  /** The key of the value that counts seconds. */
  clock: string | null;
  draw: Draw | null;
}

export type Thread = [x: number, y: number, z: number];

export interface SourceLine {
  file: string;
  line: number;
}

export interface DebugView {
  /** Null while nothing is being debugged. */
  thread: Thread | null;
  step: number;
  breakpoints: SourceLine[];
  /** What is drawn in place of the outputs. */
  watch: Watch | null;
}

export const DEFAULT_DEBUG: DebugView = { thread: null, step: 0, breakpoints: [], watch: null };

/** The nearest value that a setting can have, or its usual one for what is no number. */
export function toSetting(name: RunSetting, value: unknown): number {
  const [min, max, fallback] = RUN_RANGES[name];
  return Number.isFinite(value) ? Math.max(min, Math.min(max, Math.round(value as number))) : fallback;
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const isText = (value: unknown) => typeof value === "string";
const isIndex = (value: unknown) => Number.isInteger(value) && (value as number) >= 0 && (value as number) < 2 ** 32;

function entriesThat(record: unknown, test: (value: unknown) => boolean) {
  return Object.fromEntries(Object.entries(isObject(record) ? record : {}).filter(([, value]) => test(value)));
}

/** Takes what makes sense of stored inputs, and fills in the rest. The compiler judges the fields of a binding. */
export function toRunInputs(stored: Record<string, unknown>): RunInputs {
  const names = Object.keys(RUN_RANGES) as RunSetting[];
  return {
    ...Object.fromEntries(names.map((name) => [name, toSetting(name, stored[name])])),
    values: entriesThat(stored.values, (value) => Number.isFinite(value) || isText(value)),
    bindings: entriesThat(stored.bindings, isObject),
    files: entriesThat(stored.files, isText),
    clock: isText(stored.clock) ? stored.clock : null,
    draw: isObject(stored.draw) && isText(stored.draw.entry) ? stored.draw : null,
  } as RunInputs;
}

export const DEFAULT_INPUTS = toRunInputs({});

export function toDebugView({ thread, step, breakpoints, watch }: Record<string, unknown>): DebugView {
  const isLine = (value: unknown) => isObject(value) && isText(value.file) && isIndex(value.line);
  return {
    thread: Array.isArray(thread) && thread.length === 3 && thread.every(isIndex) ? thread : null,
    step: isIndex(step) ? step : 0,
    breakpoints: Array.isArray(breakpoints) ? breakpoints.filter(isLine) : [],
    watch: isObject(watch) && isText(watch.expression) && isIndex(watch.line) ? watch : null,
  } as DebugView;
}

export function filesOf({ file, files }: InputBinding): string[] {
  return [file, files].flat().filter(isText);
}

export function sizeOf(base64: string): number {
  return (base64.length / 4) * 3 - (base64.endsWith("==") ? 2 : Number(base64.endsWith("=")));
}

/** With these bindings, and only the files that they name. */
export function withBindings(inputs: RunInputs, bindings: RunInputs["bindings"]): RunInputs {
  const named = new Set(Object.values(bindings).flatMap(filesOf));
  const files = Object.fromEntries(Object.entries(inputs.files).filter(([name]) => named.has(name)));
  return { ...inputs, bindings, files };
}

/** What a link holds of files in all. Longer links are cut short by most of what they pass through. */
const LINK_BYTES = 64 << 10;

/** The files that a link has no room for. The smallest go in first. */
export function tooLargeForLink({ files }: RunInputs): string[] {
  let total = 0;
  const bySize = Object.entries(files).sort(([, a], [, b]) => a.length - b.length);
  return bySize.filter(([, base64]) => (total += sizeOf(base64)) > LINK_BYTES).map(([name]) => name);
}

export function inputsForLink(inputs: RunInputs): RunInputs {
  const left = tooLargeForLink(inputs);
  const kept = Object.entries(inputs.bindings).filter(([, it]) => !filesOf(it).some((name) => left.includes(name)));
  return left.length === 0 ? inputs : withBindings(inputs, Object.fromEntries(kept));
}
