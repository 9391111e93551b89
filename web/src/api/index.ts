// The JavaScript API, for browsers and Node. It compiles on the calling thread.

import instantiate, * as wasm from "../../../pkg/dxil";
import type { Answer, Inputs, Job, Query } from "./job.js";
import type {
  EntrySuggestion,
  Finding,
  Language,
  Linkage,
  Reference,
  Run,
  Stage,
  StageCheck,
  StageSummary,
  Summary,
} from "./types.js";

export type { Answer, InputBinding, Inputs, Query } from "./job.js";
export type * from "./types.js";

export interface CompileOptions {
  /** dxc's flags, such as `["-T", "cs_6_6"]`. */
  args?: string[];
  /** What `#include` can find, by path. */
  files?: Record<string, string>;
  /** What diagnostics call the source. Unless it ends in `.hlsl` or `.ll`, the language is told from the text. */
  name?: string;
}

let isReady = false;

/** Loads the compiler: from beside this module, or from the given address or bytes. */
export async function init(source?: string | URL | BufferSource | WebAssembly.Module): Promise<void> {
  if (isReady) return;
  const location = source ?? new URL("../../../pkg/dxil_bg.wasm", import.meta.url);
  // Node's `fetch` does not read files.
  const isFile = location instanceof URL && location.protocol === "file:" && typeof process !== "undefined";
  await instantiate({ module_or_path: isFile ? process.getBuiltinModule("fs").readFileSync(location) : location });
  isReady = true;
}

/**
 * Compiles HLSL or LLVM IR, or opens a compiled shader. Faults of the source are in the trace's `diagnostics`.
 * @throws if the flags cannot be understood.
 */
export function compile(source: string | Uint8Array, options: CompileOptions = {}): Trace {
  return new Trace(source, options);
}

/** Compares the outputs of the entry point `vertex` with the inputs of `pixel`. */
export function checkLinkage(source: string, vertex: string, pixel: string, options: CompileOptions = {}): Linkage {
  return compiler().linkage(toJob(source, options), vertex, pixel);
}

/** The tables of flags, passes, intrinsics, operations and rules. */
export function reference(): Reference {
  return compiler().reference();
}

/** A compile, with all its stages. What is not listed here is worked out when it is asked for. */
export class Trace implements Summary {
  declare readonly ok: boolean;
  declare readonly language: Language;
  declare readonly target: string | null;
  declare readonly diagnostics: Finding[];
  declare readonly stages: StageSummary[];
  declare readonly files: string[];
  declare readonly entries: EntrySuggestion[];
  /** The signed container, if the compile succeeded. */
  readonly container: Uint8Array | null;
  readonly #inner: wasm.Trace;

  constructor(source: string | Uint8Array, options: CompileOptions) {
    const inner = new (compiler().Trace)(toJob(source, options));
    Object.assign(this, inner.summary());
    this.container = inner.container() ?? null;
    this.#inner = inner;
  }

  /** A stage's IR, metadata and diagnostics, by its id or index. A negative index counts from the end. */
  stage(which: number | string): Stage {
    return this.ask({ kind: "stage", stage: this.#indexOf(which) }) as Stage;
  }

  /** Runs a compute, vertex or pixel shader as it stands at a stage: by default the last, on generated inputs. */
  run(
    inputs: Inputs = { seed: 0 },
    stage: number | string = -1,
    onProgress?: (done: number, total: number) => void,
  ): Run {
    return this.#inner.run(this.#indexOf(stage), inputs, onProgress ?? (() => undefined));
  }

  /** Runs every stage on the same inputs, and tells for each whether its results are those of the one before. */
  checkEveryPass(inputs: Inputs = { seed: 0 }): StageCheck[] {
    return this.#inner.checkEveryPass(inputs);
  }

  ask<Q extends Query>(query: Q): Answer<Q> {
    return this.#inner.answer(query) as Answer<Q>;
  }

  /** Gives the memory back at once, which otherwise waits for garbage collection. Ask nothing afterwards. */
  free(): void {
    this.#inner.free();
  }

  #indexOf(which: number | string): number {
    const found = typeof which === "number" ? this.stages.at(which) : this.stages.find(({ name }) => name === which);
    if (!found) throw new RangeError(`the trace has no stage ${which}`);
    return this.stages.indexOf(found);
  }
}

function compiler(): typeof wasm {
  if (!isReady) throw new Error("the compiler is not loaded: call `await init()` first");
  return wasm;
}

function toJob(source: string | Uint8Array, { args = [], files = {}, name = "input" }: CompileOptions): Job {
  const bytes = typeof source === "string" ? new TextEncoder().encode(source) : source;
  return { name, bytes, includes: Object.entries(files), args, flags: "" };
}
