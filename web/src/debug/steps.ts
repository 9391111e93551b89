// Finding one's way in the statements that a thread ran.

import type { DebugStep, Recording } from "../api/types";
import { isSameFile } from "../model/paths";
import type { SourceLine } from "../model/run-inputs";

export type Move = "into" | "over" | "out" | "resume";

export function isOn(step: SourceLine, { file, line }: SourceLine): boolean {
  return step.line === line && isSameFile(step.file, file);
}

export function isSameStatement(a: DebugStep, b: DebugStep): boolean {
  return a.line === b.line && a.column === b.column && a.file === b.file;
}

/** Where a move ends: at a breakpoint on its way, or else at its goal or the last step in its direction. */
export function destination(
  steps: DebugStep[],
  from: number,
  move: Move,
  direction: 1 | -1,
  breakpoints: SourceLine[],
): number {
  const start = steps[from];
  if (!start) return from;
  const deepest = { into: Infinity, over: start.depth, out: start.depth - 1, resume: -1 }[move];
  let index = from;
  let isOnStartLine = true;
  for (let step; (step = steps[index + direction]);) {
    index += direction;
    // The other statements of a line do not hit its breakpoint again.
    isOnStartLine &&= isOn(step, start) && step.column !== start.column;
    const here = step;
    if (step.depth <= deepest || (!isOnStartLine && breakpoints.some((line) => isOn(here, line)))) break;
  }
  return index;
}

/** A step, the one that called its function, and so on. */
export function callStack(steps: DebugStep[], index: number): number[] {
  const stack = [];
  for (let at: number | null = index; at !== null && steps[at]; at = steps[at]?.caller ?? null) stack.push(at);
  return stack;
}

/** Each time that a step's statement ran. */
export function visitsOf(steps: DebugStep[], statement: DebugStep): number[] {
  return steps.flatMap((step, index) => (isSameStatement(step, statement) ? [index] : []));
}

/** The same visit to the same statement in another recording, or -1. */
export function counterpart(steps: DebugStep[], of: DebugStep): number {
  return steps.findIndex((step) => step.visit === of.visit && isSameStatement(step, of));
}

export interface LineValues {
  text: string;
  /** The step that clicking goes to. */
  step: number;
  /** Whether the line has yet to run. */
  isAhead: boolean;
  /** Which of how many visits, from 1. */
  visit: [number, number];
}

/**
 * What each line of a file assigned, in the iteration that the thread is in: lines above the present one show their last
 * visit, and the others their next.
 */
export function lineValues({ steps, values }: Recording, now: number, file: string): Map<number, LineValues> {
  const present = steps[now];
  const lines = new Map<number, LineValues>();
  if (!present) return lines;
  const again = steps.findIndex((step, index) => index > now && isSameStatement(step, present));
  const isInFile = new Map([...new Set(steps.map((step) => step.file))].map((name) => [name, isSameFile(name, file)]));
  const statements = Map.groupBy(steps.keys(), (index) => {
    const step = steps[index] as DebugStep;
    return isInFile.get(step.file) ? `${step.line}:${step.column}` : null;
  });
  statements.delete(null);
  const chosen = [...statements.values()].map((visits) => {
    const { line, caller } = steps[visits[0] as number] as DebugStep;
    const next = visits.find((index) => index >= now);
    const isDue = next !== undefined && (again < 0 || next < again) && steps[next]?.caller === present.caller;
    const isBelow = line >= present.line || caller === now;
    const index = (isDue && isBelow ? next : visits.findLast((index) => index < now)) ?? (next as number);
    return { index, visits };
  });
  for (const [line, all] of Map.groupBy(chosen, ({ index }) => (steps[index] as DebugStep).line)) {
    const inOrder = all.filter(({ index }) => steps[index]?.assigned.length).sort((a, b) => a.index - b.index);
    const assigned = inOrder.flatMap(
      ({ index }) => steps[index]?.assigned.flatMap((value) => values[value] ?? []) ?? [],
    );
    const last = inOrder.at(-1);
    if (!last) continue;
    const text = [...new Map(assigned.map(({ name, text }) => [name, `${name} = ${text}`])).values()].join(", ");
    const visit: LineValues["visit"] = [last.visits.indexOf(last.index) + 1, last.visits.length];
    lines.set(line, { text, step: last.index, isAhead: last.index >= now, visit });
  }
  return lines;
}

/** By instruction id, the latest value up to the end of a step, and whether that step computed it. */
export function instructionValues({ steps, instructions }: Recording, index: number) {
  const start = steps[index]?.firstInstruction ?? 0;
  const end = steps[index + 1]?.firstInstruction ?? instructions.length;
  const latest = new Map<number, { text: string; isFresh: boolean }>();
  for (const [at, { instruction, value }] of instructions.slice(0, end).entries()) {
    latest.set(instruction, { text: value, isFresh: at >= start });
  }
  return latest;
}
