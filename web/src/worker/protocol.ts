// The messages of `wasm-bindings/src/worker.rs`. After `ready`, each request gets one reply,
// which `progress` may come before.

import type { Inputs, Job, Query } from "../api/job";
import type { Diff, Listing, Stage, StageMatch } from "../api/types";

/** A stage to show, by its id. */
export interface Selection {
  /** Null for the last. */
  stage: string | null;
  /** What to compare it with; null for the stage before. */
  base: string | null;
  diff: boolean;
}

/** All that the panes show of a selection. */
export interface StageView extends StageMatch {
  stage: Stage;
  listing: Listing | null;
  /** The index of the stage that `diff` starts from. */
  base: number | null;
  diff: Diff | null;
}

export type Request =
  | { compile: { trace: number; job: Job; selection?: Selection } }
  | { view: { trace: number; selection: Selection } }
  | { ask: { trace: number; query: Query } }
  | { container: { trace: number } }
  | { run: { trace: number; stage: number; inputs: Inputs } }
  | { check: { trace: number; inputs: Inputs } }
  | { close: { trace: number } }
  | { linkage: { job: Job; vertex: string; pixel: string } }
  | { encoding: { name: string; bytes: Uint8Array } }
  | "reference";

export type Reply =
  | { kind: "ready" }
  | { kind: "progress"; value: unknown }
  | { kind: "done"; value: unknown }
  | { kind: "refused"; error: Error }
  | { kind: "crashed"; message: string };
