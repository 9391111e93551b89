// The messages of `wasm-bindings/src/worker.rs`. After `ready`, each request gets one reply.

import type { Job, Query } from "../api/job";

export type Request =
  | { compile: { trace: number; job: Job } }
  | { ask: { trace: number; query: Query } }
  | { container: { trace: number } }
  | { close: { trace: number } }
  | { linkage: { job: Job; vertex: string; pixel: string } }
  | "reference";

export type Reply =
  | { kind: "ready" }
  | { kind: "done"; value: unknown }
  | { kind: "refused"; error: Error }
  | { kind: "crashed"; message: string };
