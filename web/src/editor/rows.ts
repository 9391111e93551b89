// The rows of the IR viewer: a stage's lines, with the lines that its diff removed between them.

import type { Diff, Listing } from "../api/types";
import type { Origin } from "../model/origins";

export interface Row extends Origin {
  text: string;
  /** Its line in the stage's exact text; null if it has none, as when it was removed. */
  line: number | null;
  change: "added" | "changed" | "removed" | null;
  instruction: number | null;
}

const idOrNull = (id = -1) => (id < 0 ? null : id);

/** `exactLines` are given for the readable form, whose lines are not those of the stage's text. */
export function buildRows(ir: string, listing: Listing | null, diff: Diff | null, exactLines?: number[]): Row[] {
  const added = new Set(diff?.added);
  const changed = new Set(diff?.changed);
  const removals = diff?.removed ?? [];
  const rows: Row[] = [];
  let next = 0;

  function addRemoved(upTo: number) {
    for (let removal; (removal = removals[next]) && removal.before <= upTo; next++) {
      for (const [index, text] of removal.lines.entries()) {
        const instruction = idOrNull(removal.instructions[index]);
        rows.push({ text, line: null, change: "removed", instruction, sourceFile: 0, sourceLine: 0, inlinedAt: -1 });
      }
    }
  }

  for (const [index, text] of ir.split("\n").entries()) {
    const line = index + 1;
    addRemoved(line);
    rows.push({
      text,
      line: exactLines ? exactLines[index] || null : line,
      change: added.has(line) ? "added" : changed.has(line) ? "changed" : null,
      instruction: idOrNull(listing?.instructions[index]),
      sourceFile: listing?.sourceFiles[index] ?? 0,
      sourceLine: listing?.sourceLines[index] ?? 0,
      inlinedAt: listing?.inlinedAt[index] ?? -1,
    });
  }
  addRemoved(Infinity);
  return rows;
}

/** The index of the first row of each run of changed rows. */
export function changeStarts(rows: Row[]): number[] {
  return rows.flatMap((row, index) => (row.change && !rows[index - 1]?.change ? [index] : []));
}
