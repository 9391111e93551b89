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

/** What a run starts from: the JSON of `dxilc run --inputs`. */
export interface Inputs {
  /** Generates whatever is not given. Without it, using a resource that has no binding is an error. */
  seed?: number;
  /** The thread groups of a compute shader. */
  dispatch?: [number, number, number];
  /** How many times a vertex shader runs. */
  vertices?: number;
  /** Draws a pixel shader over this width and height. */
  picture?: [number, number];
  waveSize?: number;
  /** The budget of each thread group. */
  steps?: number;
  bindings?: InputBinding[];
  /** Numbers that stand in for generated ones, by the labels in `Run.inputs`. */
  values?: Record<string, number>;
}

/** The contents of one register, as `data` or as little-endian `hex`. */
export interface InputBinding {
  /** Such as `u1`. */
  slot: string;
  space?: number;
  /** The type of one channel, such as `f32`. */
  type?: string;
  channels?: number;
  data?: number[];
  hex?: string;
  /** The further fields of textures and samplers. */
  [field: string]: unknown;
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
