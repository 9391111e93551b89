// The JavaScript API, for browsers and Node. It compiles on the calling thread.

import instantiate, * as wasm from "../../../pkg/dxil";
import { check, checkObject, checkString, type CompileOptions, toJob } from "./arguments.js";
import type {
  Answers,
  BoundResources,
  Comparison,
  Cost,
  EntrySuggestion,
  Finding,
  Hazard,
  Inputs,
  Language,
  Linkage,
  Query,
  Recording,
  Reference,
  Run,
  Stage,
  StageCheck,
  StageSummary,
  Summary,
  Wave,
} from "./types.js";

export type { CompileOptions };
export type * from "./types.js";

/** The answer to a query; null where there is nothing to tell. */
export type Answer<Q extends Query> = Answers[Q["kind"]] | null;

/** A thread's x, y and z. */
export type Thread = [number, number, number];

let isReady = false;

/** Loads the compiler: from beside this module, or from the given address or bytes. */
export async function init(source?: string | URL | BufferSource | WebAssembly.Module): Promise<void> {
  if (isReady) return;
  check(
    source === undefined || typeof source === "string" || typeof source === "object",
    "wasm",
    "an address, bytes or a module",
    source,
  );
  const location = source ?? new URL("../../../pkg/dxil_bg.wasm", import.meta.url);
  // Node's `fetch` does not read files.
  const isFile = location instanceof URL && location.protocol === "file:" && typeof process !== "undefined";
  await instantiate({ module_or_path: isFile ? process.getBuiltinModule("fs").readFileSync(location) : location });
  isReady = true;
}

/**
 * Compiles HLSL or LLVM IR, or opens a compiled shader. Faults of the source are in the trace's `diagnostics`.
 * @throws if the flags cannot be understood, and a `TypeError` for an argument of the wrong type.
 */
export function compile(source: string | Uint8Array, options: CompileOptions = {}): Trace {
  return new Trace(source, options);
}

/** Compares the outputs of the entry point `vertex` with the inputs of `pixel`. */
export function checkLinkage(source: string, vertex: string, pixel: string, options: CompileOptions = {}): Linkage {
  checkString("vertex", vertex);
  checkString("pixel", pixel);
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
  /** Null once it is freed. */
  #inner: wasm.Trace | null;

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

  /** Runs the shader as it stands at a stage: by default the last, on generated inputs. */
  run(
    inputs: Inputs = { seed: 0 },
    stage: number | string = -1,
    onProgress?: (done: number, total: number) => void,
  ): Run {
    checkObject("inputs", inputs);
    const progress = onProgress ?? (() => undefined);
    check(typeof progress === "function", "onProgress", "a function", progress);
    return this.#open().run(this.#indexOf(stage), inputs, progress);
  }

  /**
   * Records the steps of one thread: `SV_DispatchThreadID`, a pixel or a vertex. With no stage, HLSL runs as it is
   * written, so that every statement and variable is there.
   */
  debug(thread: Thread, inputs: Inputs = { seed: 0 }, stage?: number | string): Recording {
    return this.ask({ kind: "debug", ...this.#debugged(thread, inputs, stage) }) as Recording;
  }

  /** The variables of each lane in a thread's wave, at a step of its recording. */
  wave(thread: Thread, step: number, inputs: Inputs = { seed: 0 }, stage?: number | string): Wave {
    return this.ask({ kind: "wave", step, ...this.#debugged(thread, inputs, stage) }) as Wave;
  }

  /** Runs every stage on the same inputs, and tells for each whether its results are those of the one before. */
  checkEveryPass(inputs: Inputs = { seed: 0 }): StageCheck[] {
    checkObject("inputs", inputs);
    return this.#open().checkEveryPass(inputs);
  }

  /** Static counts of the final DXIL, for the shader and for each line and function. Null unless it compiled. */
  cost(): Cost | null {
    return this.ask({ kind: "cost" });
  }

  /** What validates, and may still misbehave on some GPU. */
  hazards(): Hazard[] {
    return this.ask({ kind: "hazards" }) ?? [];
  }

  /** How `other` differs from this compile in interface, cost, code and results. With null inputs, neither is run. */
  compare(other: Trace, inputs: Inputs | null = { seed: 0 }): Comparison {
    check(other instanceof Trace && other !== this, "other", "another trace", other);
    if (inputs !== null) checkObject("inputs", inputs);
    return this.#open().compare(other.#open(), inputs);
  }

  /** The resources that the shader uses, and what the inputs bind to them. */
  boundResources(inputs: Inputs = {}): BoundResources {
    checkObject("inputs", inputs);
    return this.#open().boundResources(inputs);
  }

  ask<Q extends Query>(query: Q): Answer<Q> {
    checkObject("query", query);
    return this.#open().answer(query) as Answer<Q>;
  }

  /** Gives the memory back at once, which otherwise waits for garbage collection. Ask nothing afterwards. */
  free(): void {
    this.#inner?.free();
    this.#inner = null;
  }

  #debugged(thread: Thread, inputs: Inputs, stage?: number | string) {
    check(Array.isArray(thread) && thread.length === 3, "thread", "an array of three numbers", thread);
    checkObject("inputs", inputs);
    return { thread, inputs, stage: stage === undefined ? null : this.#indexOf(stage) };
  }

  #open(): wasm.Trace {
    if (!this.#inner) throw new TypeError("this trace cannot be used after free()");
    return this.#inner;
  }

  #indexOf(which: number | string): number {
    check(typeof which === "string" || typeof which === "number", "stage", "an id or an index", which);
    const found = typeof which === "number" ? this.stages.at(which) : this.stages.find(({ name }) => name === which);
    if (!found) throw new RangeError(`the trace has no stage ${which}`);
    return this.stages.indexOf(found);
  }
}

function compiler(): typeof wasm {
  if (!isReady) throw new Error("the compiler is not loaded: call `await init()` first");
  return wasm;
}
