// What the compiler is given, and what it can be asked.

import type { Container, Decoded, Diff, FlowGraph, History, Listing, Pictures, Stage, StageMatch } from "./types.js";

/** Matches `Job` in `wasm-bindings/src/job.rs`. */
export interface Job {
  name: string;
  bytes: Uint8Array;
  includes: [path: string, text: string][];
  args: string[];
  /** More arguments, as one line with quotes. */
  flags: string;
}

/** A question to a trace. `stage` and `base` index `Summary.stages`, and lines count from 1. */
export type Query =
  | { kind: "find"; id: string }
  | { kind: "stage"; stage: number }
  | { kind: "listing"; stage: number }
  | { kind: "diff"; stage: number; base: number }
  | { kind: "decode"; stage: number; line: number }
  | { kind: "history"; instruction: number }
  | { kind: "pictures"; stage: number }
  | { kind: "flow"; stage: number }
  | { kind: "container" };

interface Answers {
  find: StageMatch;
  stage: Stage;
  listing: Listing;
  diff: Diff;
  decode: Decoded;
  history: History;
  pictures: Pictures;
  flow: FlowGraph[];
  container: Container;
}

/** The answer to a query; null where there is nothing to tell. */
export type Answer<Q extends Query> = Answers[Q["kind"]] | null;
