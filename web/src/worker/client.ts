// The compiler in a worker, for any number of views at once.

import wasmPath from "../../../pkg/dxil_bg.wasm?url";
import type { Answer, Job, Query } from "../api/job";
import type { Linkage, Reference, Summary } from "../api/types";
import { Channel, Crash } from "./channel";
import type { Request } from "./protocol";
import workerPath from "./worker?worker&url";

export class Client {
  readonly #channel: Channel;
  #traces = 0;
  #reference: Promise<Reference> | null = null;

  constructor(createWorker = startWorker) {
    this.#channel = new Channel(createWorker);
  }

  /** Rejects with a `Crash`, or with a plain error if the flags cannot be understood. Close the trace after use. */
  async compile(job: Job): Promise<RemoteTrace> {
    const trace = this.#traces++;
    const summary = await this.#channel.send<Summary>({ compile: { trace, job } });
    return new RemoteTrace(this.#channel, trace, job, summary);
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
    private readonly job: Job,
    readonly summary: Summary,
  ) {
    this.#generation = channel.generation;
  }

  ask<Q extends Query>(query: Q): Promise<Answer<Q>> {
    return this.#send({ ask: { trace: this.trace, query } });
  }

  container(): Promise<Uint8Array<ArrayBuffer> | null> {
    return this.#send({ container: { trace: this.trace } });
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

  async #send<T>(request: Request): Promise<T | null> {
    if (this.#isClosed) return null;
    const generation = this.channel.generation;
    if (this.#generation !== generation) {
      this.#generation = generation;
      await this.channel.send({ compile: { trace: this.trace, job: this.job } });
    }
    try {
      return await this.channel.send<T>(request);
    } catch (error) {
      const wasLostWhileWaiting = !(error instanceof Crash) && generation !== this.channel.generation;
      if (wasLostWhileWaiting || this.#isClosed) return this.#send(request);
      throw error;
    }
  }
}

function startWorker(): Worker {
  const url = new URL(workerPath, import.meta.url);
  // A bundler that takes in our files moves them, and follows addresses here but not inside the worker's script.
  const options = { type: "module", name: new URL(wasmPath, import.meta.url).href } as const;
  if (url.origin === location.origin) return new Worker(url, options);
  // A worker's script must be of the page's origin, though it may import from another.
  const script = new Blob([`import ${JSON.stringify(url.href)};`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(script), options);
}

/** The client that all views of a page share. Its worker starts with the first request. */
export const sharedClient = new Client();
