// Which source lines an instruction belongs to: its own, and those of the calls through which it was inlined.

import type { InlinedCall } from "../api/types";
import { isSameFile } from "./paths";
import type { Shown } from "./playground";

/** As many as `styles/editor.css` has. */
const COLOURS = 6;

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
  const lines = listing.instructions.map((id, index) =>
    id < 0
      ? 0
      : lineOf({
          sourceFile: listing.sourceFiles[index] ?? 0,
          sourceLine: listing.sourceLines[index] ?? 0,
          inlinedAt: listing.inlinedAt[index] ?? -1,
        }),
  );
  const neighbours = new Map<number, Set<number>>();
  const coded = lines.filter((line) => line > 0);
  for (const [index, line] of coded.entries()) {
    neighbours.set(line, (neighbours.get(line) ?? new Set()).add(coded[index - 1] ?? 0).add(coded[index + 1] ?? 0));
  }
  const colours = new Map<number, number>();
  let last = -1;
  for (const line of [...neighbours.keys()].sort((a, b) => a - b)) {
    const taken = new Set([...(neighbours.get(line) ?? [])].map((other) => colours.get(other)));
    const candidates = Array.from({ length: COLOURS - 1 }, (_, step) => (last + 1 + step) % COLOURS);
    last = candidates.find((colour) => !taken.has(colour)) ?? (last + 1) % COLOURS;
    colours.set(line, last);
  }
  return new Map([...colours].map(([line, colour]) => [line, `tint-${colour}`]));
}
