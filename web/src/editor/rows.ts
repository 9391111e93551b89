// The rows of the IR viewer: a stage's lines, with the lines that its diff removed between them.

import type { Diff, Listing } from "../api/types";

export interface Row {
  text: string;
  /** Its line in the stage's IR; null if it was removed. */
  line: number | null;
  change: "added" | "changed" | "removed" | null;
  instruction: number | null;
  /** Where it came from: an index into the trace's files, and a line or 0. */
  sourceFile: number;
  sourceLine: number;
}

const idOrNull = (id = -1) => (id < 0 ? null : id);

export function buildRows(ir: string, listing: Listing | null, diff: Diff | null): Row[] {
  const added = new Set(diff?.added);
  const changed = new Set(diff?.changed);
  const removals = diff?.removed ?? [];
  const rows: Row[] = [];
  let next = 0;

  function addRemoved(upTo: number) {
    for (let removal; (removal = removals[next]) && removal.before <= upTo; next++) {
      for (const [index, text] of removal.lines.entries()) {
        const instruction = idOrNull(removal.instructions[index]);
        rows.push({ text, line: null, change: "removed", instruction, sourceFile: 0, sourceLine: 0 });
      }
    }
  }

  for (const [index, text] of ir.split("\n").entries()) {
    const line = index + 1;
    addRemoved(line);
    rows.push({
      text,
      line,
      change: added.has(line) ? "added" : changed.has(line) ? "changed" : null,
      instruction: idOrNull(listing?.instructions[index]),
      sourceFile: listing?.sourceFiles[index] ?? 0,
      sourceLine: listing?.sourceLines[index] ?? 0,
    });
  }
  addRemoved(Infinity);
  return rows;
}

/** The index of the first row of each run of changed rows. */
export function changeStarts(rows: Row[]): number[] {
  return rows.flatMap((row, index) => (row.change && !rows[index - 1]?.change ? [index] : []));
}
