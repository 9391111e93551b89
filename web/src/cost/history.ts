// The cost of the latest text that compiled, and what it was before the last edit that changed it.

import { signal } from "@preact/signals";
import type { Cost, LineCost } from "../api/types";
import { pathKey } from "../model/paths";
import type { SourceFile } from "../model/state";

/** Keystrokes belong to one edit until the typing pauses for this long. */
const PAUSE_MS = 2000;

/** A cost, with the text that its lines are of. */
export interface Costed {
  cost: Cost;
  files: SourceFile[];
}

export class CostHistory {
  readonly latest = signal<{ now: Costed; before: Costed | null } | null>(null);
  #atStartOfEdit: Costed | null = null;
  #lastTime = -Infinity;

  /** Takes the result of each compile: null for one that failed. */
  record(now: Costed | null, time: number): void {
    const last = this.latest.peek();
    // An edit cannot end on text that does not compile, however long the pause.
    if (time - this.#lastTime > PAUSE_MS) this.#atStartOfEdit = last?.now ?? null;
    this.#lastTime = now ? time : Infinity;
    if (!now) return;
    const hasChanged = last !== null && figuresOf(last.now.cost) !== figuresOf(now.cost);
    this.#atStartOfEdit ??= now;
    this.latest.value = { now, before: hasChanged ? this.#atStartOfEdit : (last?.before ?? null) };
  }

  clear(): void {
    this.latest.value = null;
    this.#atStartOfEdit = null;
    this.#lastTime = -Infinity;
  }
}

function figuresOf({ total, peakLive, loopDepth, groupsharedBytes, indexedArrays }: Cost): string {
  return JSON.stringify([total, peakLive, loopDepth, groupsharedBytes, indexedArrays.length]);
}

/** Gives the text of a line, without its indentation. */
export function lineReader(files: SourceFile[]): (place: { file: string; line: number }) => string {
  const split = new Map<string, string[]>();
  return ({ file, line }) => {
    if (!split.has(file)) {
      const key = pathKey(file);
      split.set(file, files.find(({ name }) => pathKey(name) === key)?.text.split("\n") ?? []);
    }
    return split.get(file)?.[line - 1]?.trim() ?? "";
  };
}

/**
 * Each line's cost before an edit. Lines are paired by their text, since an edit moves them. The edited ones that are
 * left over are paired in order, if they follow the same unedited line.
 */
export function earlierLines(now: Costed, before: Costed): Map<LineCost, LineCost> {
  const keyed = ({ cost, files }: Costed) => {
    const textOf = lineReader(files);
    return cost.lines.map((line) => ({ line, key: `${line.file}\n${textOf(line)}` }));
  };
  const pairs = new Map<LineCost, LineCost>();
  const pairBy = (ours: ReturnType<typeof keyed>, theirs: ReturnType<typeof keyed>) => {
    const waiting = new Map<string, LineCost[]>();
    for (const { key } of theirs) waiting.set(key, []);
    for (const { line, key } of theirs.toReversed()) waiting.get(key)?.push(line);
    for (const { line, key } of ours) {
      const earlier = waiting.get(key)?.pop();
      if (earlier) pairs.set(line, earlier);
    }
  };
  pairBy(keyed(now), keyed(before));

  const anchors = new Map([...pairs].flatMap((pair, index) => pair.map((line) => [line, index] as const)));
  const leftOver = ({ cost }: Costed) => {
    let anchor = -1;
    return cost.lines.flatMap((line) => {
      anchor = anchors.get(line) ?? anchor;
      return anchors.has(line) ? [] : [{ line, key: `${line.file}\n${anchor}` }];
    });
  };
  pairBy(leftOver(now), leftOver(before));
  return pairs;
}
