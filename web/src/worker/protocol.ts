// The messages of `wasm-bindings/src/worker.rs`. After `ready`, each request gets one reply,
// which `progress` may come before.

import type { Inputs, Job, Query } from "../api/job";

export type Request =
  | { compile: { trace: number; job: Job } }
  | { ask: { trace: number; query: Query } }
  | { container: { trace: number } }
  | { run: { trace: number; stage: number; inputs: Inputs } }
  | { check: { trace: number; inputs: Inputs } }
  | { close: { trace: number } }
  | { linkage: { job: Job; vertex: string; pixel: string } }
  | "reference";

export type Reply =
  | { kind: "ready" }
  | { kind: "progress"; value: unknown }
  | { kind: "done"; value: unknown }
  | { kind: "refused"; error: Error }
  | { kind: "crashed"; message: string };
