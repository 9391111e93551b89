// What a link or an embed points at. An instruction is named by its place among those of its source lines, and not by
// its id, so that a later compiler still points into the same lines.

import { isSameFile } from "./paths";
import type { Followed, Shown } from "./playground";

export interface Pointer {
  /** The first and the last, in the file that is open. */
  lines: [number, number] | null;
  /** Counts from 1 among the stage's instructions from those lines, or among all if there are no lines. */
  instruction: number | null;
}

/** Takes what makes sense of a pointer from outside. */
export function toPointer(first: unknown, last: unknown, instruction: unknown): Pointer | null {
  const isOrdinal = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) > 0;
  const lines: Pointer["lines"] = isOrdinal(first) ? [first, isOrdinal(last) ? Math.max(first, last) : first] : null;
  return lines || isOrdinal(instruction) ? { lines, instruction: isOrdinal(instruction) ? instruction : null } : null;
}

/** `file` is the one that is open. */
export function pointerTo(followed: Followed | null, shown: Shown | null, file: string): Pointer | null {
  const source = followed?.source && isSameFile(followed.source.file, file) ? followed.source : null;
  const index = instructionsOf(source, shown).indexOf(followed?.instruction ?? -1);
  return toPointer(source?.from, source?.to, index + 1);
}

export function followedBy({ lines, instruction }: Pointer, shown: Shown | null, file: string): Followed {
  const source = lines && { file, from: lines[0], to: lines[1] };
  return { source, instruction: instructionsOf(source, shown)[(instruction ?? 0) - 1] ?? null, origin: null };
}

function instructionsOf(source: Followed["source"], shown: Shown | null): number[] {
  if (!shown?.listing) return [];
  const { instructions, sourceFiles, sourceLines } = shown.listing;
  if (!source) return instructions.filter((id) => id >= 0);
  const isFile = shown.trace.summary.files.map((name) => isSameFile(name, source.file));
  return instructions.filter((id, index) => {
    const line = sourceLines[index] ?? 0;
    return id >= 0 && isFile[sourceFiles[index] ?? -1] && line >= source.from && line <= source.to;
  });
}
