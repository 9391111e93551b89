// The kinds of instruction that are counted, as the page names them.

import type { Counts } from "../api/types";

export type Kind = keyof Counts;

/** A name in full, and one for the head of a narrow column. */
export const KIND_LABELS: Record<Kind, [name: string, short: string]> = {
  arithmetic: ["arithmetic", "Arith"],
  transcendental: ["transcendental", "Trans"],
  samples: ["samples", "Samples"],
  loads: ["loads", "Loads"],
  stores: ["stores", "Stores"],
  atomics: ["atomics", "Atomics"],
  wave: ["wave operations", "Wave"],
  barriers: ["barriers", "Barriers"],
  branches: ["branches", "Branches"],
};

export const KINDS = Object.keys(KIND_LABELS) as Kind[];

export function sumOf(counts: Partial<Counts> | undefined): number {
  let sum = 0;
  for (const kind in counts) sum += counts[kind as Kind] ?? 0;
  return sum;
}

/** The kinds that occur in any of these. */
export function kindsIn(...all: (Partial<Counts> | undefined)[]): Kind[] {
  return KINDS.filter((kind) => all.some((counts) => counts?.[kind]));
}
