// The compiler in a worker, for any number of views at once.

import wasmPath from "../../../pkg/dxil_bg.wasm?url";
import type { Answer, Inputs, Job, Query } from "../api/job";
import type { Linkage, Reference, Run, StageCheck, Summary } from "../api/types";
import { Cancelled, Channel, type ChannelOptions, Crash } from "./channel";
import type { Request, Selection, StageView } from "./protocol";
import { startWorker } from "./start";
import workerPath from "./worker?worker&url";

export class Client {
  readonly #channel: Channel;
  #traces = 0;
  #reference: Promise<Reference> | null = null;

  constructor(options: Partial<ChannelOptions> = {}) {
    this.#channel = new Channel({ createWorker: startCompiler, hasWatchdog: true, ...options });
  }

  /**
   * Rejects with a `Crash`, or with a plain error if the flags cannot be understood. Close the trace after use.
   * The view of `selection` comes in the same reply, and the trace then has it at hand.
   */
  async compile(job: Job, selection?: Selection): Promise<RemoteTrace> {
    const trace = this.#traces++;
    const [summary, view] = await this.#channel.send<[Summary, StageView | null]>({
      compile: { trace, job, selection },
    });
    return new RemoteTrace(this.#channel, trace, job, summary, selection && { selection, view });
  }

  /** Ends all work at once. What was waiting is rejected as `Cancelled`. */
  cancel(): void {
    this.#channel.cancel();
  }

  /** The label of the encoding in which the compiler would read a file; null if it is a compiled shader. */
  encoding(name: string, bytes: Uint8Array): Promise<string | null> {
    return this.#channel.send({ encoding: { name, bytes } });
  }

  reference(): Promise<Reference> {
    this.#reference ??= this.#channel.send<Reference>("reference").catch((error: unknown) => {
      this.#reference = null;
      throw error;
    });
    return this.#reference;
  }
}

/** A trace that lives in the worker. If the worker is replaced, it is compiled again when it is next needed. */
export class RemoteTrace {
  #generation: number;
  #isClosed = false;

  constructor(
    private readonly channel: Channel,
    private readonly trace: number,
    readonly job: Job,
    readonly summary: Summary,
    private latest?: { selection: Selection; view: StageView | null },
  ) {
    this.#generation = channel.generation;
  }

  /** Gives the same object for as long as the selection stays the same. */
  async view(selection: Selection): Promise<StageView | null> {
    if (!this.latest || JSON.stringify(this.latest.selection) !== JSON.stringify(selection))
      this.latest = { selection, view: await this.#send<StageView>({ view: { trace: this.trace, selection } }) };
    return this.latest.view;
  }

  ask<Q extends Query>(query: Q): Promise<Answer<Q>> {
    return this.#send({ ask: { trace: this.trace, query } });
  }

  container(): Promise<Uint8Array<ArrayBuffer> | null> {
    return this.#send({ container: { trace: this.trace } });
  }

  run(stage: number, inputs: Inputs, onProgress: (percent: number) => void): Promise<Run | null> {
    return this.#send({ run: { trace: this.trace, stage, inputs } }, onProgress);
  }

  /** Tells `onCheck` of each stage in turn. */
  async checkEveryPass(inputs: Inputs, onCheck: (check: StageCheck) => void): Promise<void> {
    await this.#send({ check: { trace: this.trace, inputs } }, onCheck);
  }

  linkage(vertex: string, pixel: string): Promise<Linkage> {
    return this.channel.send({ linkage: { job: this.job, vertex, pixel } });
  }

  /** Frees the trace. From here on, every answer is null. */
  close(): void {
    this.#isClosed = true;
    if (this.#generation !== this.channel.generation) return;
    // A crash frees it too.
    this.channel.send({ close: { trace: this.trace } }).catch(() => undefined);
  }

  async #send<T>(request: Request, onProgress?: (progress: never) => void): Promise<T | null> {
    if (this.#isClosed) return null;
    const generation = this.channel.generation;
    if (this.#generation !== generation) {
      this.#generation = generation;
      await this.channel.send({ compile: { trace: this.trace, job: this.job } });
    }
    try {
      return await this.channel.send<T>(request, onProgress);
    } catch (error) {
      if (error instanceof Crash || error instanceof Cancelled) throw error;
      // The trace went while the request was waiting for its turn.
      if (generation !== this.channel.generation || this.#isClosed) return this.#send(request, onProgress);
      throw error;
    }
  }
}

function startCompiler(): Worker {
  // A bundler that takes in our files moves them, and follows addresses here but not inside the worker's script.
  return startWorker(new URL(workerPath, import.meta.url), new URL(wasmPath, import.meta.url).href);
}

/** The client that all views of a page share. Its worker starts with the first request. */
export const sharedClient = new Client();
