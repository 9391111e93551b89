// Generated from wasm-bindings/src/protocol.rs by `UPDATE_EXPECT=1 cargo test -p wasm-bindings`.

import type { BoundResources, Numbers, Comparison, Cost, Diff, EmbeddedSources, EntrySuggestion, Hazard, Inputs, Language, Linkage, Listing, Query, Readable, Reference, Run, Stage, StageCheck, Summary } from "../api/types.js";

export type Request = { "Compile": { trace: number, job: Job, selection: Selection | null, } } | { "View": { trace: number, selection: Selection, } } | { "Ask": { trace: number, query: Query, } } | { "Container": { trace: number, } } | { "Run": { trace: number, stage: number, inputs: Inputs, } } | { "Check": { trace: number, inputs: Inputs, } } | { "Bind": { trace: number, inputs: Inputs, } } | { "Dds": { width: number, height: number, numbers: Numbers, texels: Bytes, } } | { "Compare": { a: number, b: number, inputs: Inputs | null, } } | { "Close": { trace: number, } } | { "Linkage": { job: Job, vertex: string, pixel: string, } } | { "Identify": { name: string, bytes: Bytes, } } | { "Reference": Record<symbol, never> } | { "Language": { job: Job, method: string, params: string, } };

/**
 * The response to each request.
 */
export type Responses = { Compile: Compiled, View: StageView | null, Ask: unknown, Container: Bytes | null, Run: Run, Check: null, Bind: BoundResources, Dds: Bytes, Compare: Comparison, Close: null, Linkage: Linkage, Identify: Identity, Reference: Reference, Language: LanguageReply, };

export type Bytes = Uint8Array;

/**
 * What to compile.
 */
export type Job = { name: string, bytes: Bytes,
/**
 * Paths and their text.
 */
includes: Array<[string, string]>,
/**
 * The paths of further files, one on each line. `FileUse.wanted` asks for their text.
 */
unread: string, args: Array<string>,
/**
 * More arguments, as one line with quotes.
 */
flags: string, };

/**
 * A stage to show, by its id.
 */
export type Selection = {
/**
 * Null for the last.
 */
stage: string | null,
/**
 * What to compare it with; null for the stage before.
 */
base: string | null, diff: boolean,
/**
 * Whether a stage that reads better in the short form comes with it.
 */
readable?: boolean, };

/**
 * After `ready`, each request gets one reply, and any number of `progress` before it.
 */
export type Reply = { "kind": "ready" } | { "kind": "progress", value: Progress, } | { "kind": "done", value: unknown, } | { "kind": "refused", message: string, } | { "kind": "crashed", message: string, };

export type Progress = number | StageCheck;

export type Compiled = { summary: Summary,
/**
 * Of the request's selection.
 */
view: StageView | null, files: FileUse,
/**
 * Null unless the request has a selection.
 */
cost: Cost | null,
/**
 * Empty unless the request has a selection.
 */
hazards: Array<Hazard>, };

/**
 * The paths that a compile looked for and found.
 */
export type FileUse = {
/**
 * Those of `Job.includes`.
 */
included: Array<string>,
/**
 * Those of `Job.unread`. They were taken as empty, so the compile must be done again with their text.
 */
wanted: Array<string>, };

/**
 * All that the panes show of a stage. It is one message, as between two the worker would wait for a frame.
 */
export type StageView = { index: number,
/**
 * False if there is no such stage, and this is the nearest.
 */
exact: boolean, stage: Stage, listing: Listing | null,
/**
 * The index of the stage that `diff` starts from.
 */
base: number | null, diff: Diff | null, readable: Readable | null, };

export type LanguageReply = {
/**
 * As JSON.
 */
result: string,
/**
 * What the server wants the user to be told.
 */
messages: Array<string>, };

/**
 * What a file is.
 */
export type Identity = { language: Language,
/**
 * Of HLSL, as far as they can be told without its includes.
 */
entries: Array<EntrySuggestion>, sources: EmbeddedSources | null, };
