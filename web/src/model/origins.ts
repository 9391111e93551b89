// Which source lines an instruction belongs to: its own, and those of the calls through which it was inlined.

import type { InlinedCall } from "../api/types";
import { isSameFile } from "./paths";
import type { Shown } from "./playground";

/** The classes in `styles/editor.css`. */
const TINTS = ["tint-0", "tint-1", "tint-2", "tint-3", "tint-4", "tint-5"];

/** `sourceFile` is an index into the trace's files, and `inlinedAt` one into the listing's calls. */
export interface Origin {
  sourceFile: number;
  sourceLine: number;
  inlinedAt: number;
}

/** Gives the innermost of an instruction's lines that is in `file` and in the range, or 0. */
export function lineFinder(
  files: string[],
  calls: InlinedCall[],
  { file, from = 1, to = Infinity }: { file: string; from?: number; to?: number },
): (origin: Origin) => number {
  const isFile = files.map((name) => isSameFile(name, file));
  const ofCalls: number[] = [];
  const find = (file: number, line: number, caller: number) =>
    isFile[file] && line >= from && line <= to ? line : (ofCalls[caller] ?? 0);
  for (const call of calls) ofCalls.push(find(call.file, call.line, call.inlinedAt));
  return ({ sourceFile, sourceLine, inlinedAt }) => find(sourceFile, sourceLine, inlinedAt);
}

/**
 * The class of each line of a file that has code at the shown stage. Colours go round by those lines and not by line
 * numbers, so that a new blank line or comment changes none. Lines differ from their neighbours in the source, and as
 * far as the colours reach, from those in the IR.
 */
export function lineColours(shown: Shown | null, listing: Shown["listing"], file: string): Map<number, string> {
  if (!shown || !listing) return new Map();
  const lineOf = lineFinder(shown.trace.summary.files, listing.calls, { file });
  const { instructions, sourceFiles, sourceLines, inlinedAt } = listing;
  // For each line, the earlier lines whose code is next to its own.
  const neighbours = new Map<number, number[]>();
  let above = 0;
  for (let index = 0; index < instructions.length; index++) {
    if ((instructions[index] ?? -1) < 0) continue;
    const line = lineOf({
      sourceFile: sourceFiles[index] ?? 0,
      sourceLine: sourceLines[index] ?? 0,
      inlinedAt: inlinedAt[index] ?? -1,
    });
    if (line === 0 || line === above) continue;
    if (!neighbours.has(line)) neighbours.set(line, []);
    neighbours.get(Math.max(line, above))?.push(Math.min(line, above));
    above = line;
  }
  const colours = new Map<number, string>();
  let last = -1;
  for (const line of Uint32Array.from(neighbours.keys()).sort()) {
    const isTaken = (colour: number) => neighbours.get(line)?.some((other) => colours.get(other) === TINTS[colour]);
    let step = 1;
    while (step < TINTS.length && isTaken((last + step) % TINTS.length)) step++;
    last = (last + (step < TINTS.length ? step : 1)) % TINTS.length;
    colours.set(line, TINTS[last] ?? "");
  }
  return colours;
}
