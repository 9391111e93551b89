// The compiler in a worker, for any number of views at once.

import type { Answer } from "../api";
import type {
  BoundResources,
  Comparison,
  Cost,
  Hazard,
  Image,
  Inputs,
  Linkage,
  Query,
  Reference,
  Run,
  StageCheck,
  Summary,
} from "../api/types";
import { Cancelled, Channel, type ChannelOptions, Crash, type Fields, type RequestKind } from "./channel";
import type {
  Compiled,
  FileUse,
  Identity,
  Job,
  LanguageReply,
  Progress,
  Responses,
  Selection,
  StageView,
} from "./protocol";
import { firstModule, startWithModule, wholeModule } from "./modules";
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
  async compile(job: Job, selection: Selection | null = null): Promise<RemoteTrace> {
    const trace = this.#traces++;
    const compiled = await this.#channel.send("Compile", { trace, job, selection });
    return new RemoteTrace(this.#channel, trace, job, selection, compiled);
  }

  /** Ends all work at once. What was waiting is rejected as `Cancelled`. */
  cancel(): void {
    this.#channel.cancel();
  }

  identify(name: string, bytes: Uint8Array): Promise<Identity> {
    return this.#channel.send("Identify", { name, bytes });
  }

  /** A request of the Language Server Protocol, about a job's files. */
  language(job: Job, method: string, params: object): Promise<LanguageReply> {
    return this.#channel.send("Language", { job, method, params: JSON.stringify(params) });
  }

  ddsFile({ width, height, numbers, texels }: Image): Promise<Uint8Array> {
    return this.#channel.send("Dds", { width, height, numbers, texels });
  }

  reference(): Promise<Reference> {
    this.#reference ??= this.#channel.send("Reference", {}).catch((error: unknown) => {
      this.#reference = null;
      throw error;
    });
    return this.#reference;
  }
}

/** A trace that lives in the worker. If the worker is replaced, it is compiled again when it is next needed. */
export class RemoteTrace {
  readonly summary: Summary;
  readonly files: FileUse;
  /** These two come only with a compile that has a selection. */
  readonly cost: Cost | null;
  readonly hazards: Hazard[];
  #generation: number;
  #isClosed = false;
  #latest: { selection: Selection | null; view: StageView | null };

  constructor(
    private readonly channel: Channel,
    private readonly trace: number,
    readonly job: Job,
    selection: Selection | null,
    { summary, files, view, cost, hazards }: Compiled,
  ) {
    this.summary = summary;
    this.files = files;
    this.cost = cost;
    this.hazards = hazards;
    this.#generation = channel.generation;
    this.#latest = { selection, view };
  }

  /** Gives the same object for as long as the selection stays the same. */
  async view(selection: Selection): Promise<StageView | null> {
    if (JSON.stringify(this.#latest.selection) !== JSON.stringify(selection))
      this.#latest = { selection, view: await this.#send("View", { trace: this.trace, selection }) };
    return this.#latest.view;
  }

  ask<Q extends Query>(query: Q): Promise<Answer<Q>> {
    return this.#send("Ask", { trace: this.trace, query }) as Promise<Answer<Q>>;
  }

  container(): Promise<Uint8Array | null> {
    return this.#send("Container", { trace: this.trace });
  }

  run(stage: number, inputs: Inputs, onProgress: (percent: number) => void): Promise<Run | null> {
    return this.#send("Run", { trace: this.trace, stage, inputs }, (percent) => onProgress(percent as number));
  }

  boundResources(inputs: Inputs): Promise<BoundResources | null> {
    return this.#send("Bind", { trace: this.trace, inputs });
  }

  /** Tells `onCheck` of each stage in turn. */
  async checkEveryPass(inputs: Inputs, onCheck: (check: StageCheck) => void): Promise<void> {
    await this.#send("Check", { trace: this.trace, inputs }, (check) => onCheck(check as StageCheck));
  }

  /** With this as side A. Both must be traces of one client. Without inputs, neither is run. */
  compare(b: RemoteTrace, inputs: Inputs | null): Promise<Comparison | null> {
    return this.#send("Compare", { a: this.trace, b: b.trace, inputs });
  }

  linkage(vertex: string, pixel: string): Promise<Linkage> {
    return this.channel.send("Linkage", { job: this.job, vertex, pixel });
  }

  /** Frees the trace. From here on, every answer is null. */
  close(): void {
    this.#isClosed = true;
    if (this.#generation !== this.channel.generation) return;
    // A crash frees it too.
    this.channel.send("Close", { trace: this.trace }).catch(() => undefined);
  }

  async #send<K extends RequestKind>(
    kind: K,
    fields: Fields<K>,
    onProgress?: (progress: Progress) => void,
  ): Promise<Responses[K] | null> {
    if (this.#isClosed) return null;
    const generation = this.channel.generation;
    if (this.#generation !== generation) {
      this.#generation = generation;
      await this.channel.send("Compile", { trace: this.trace, job: this.job, selection: null });
    }
    try {
      return await this.channel.send(kind, fields, onProgress);
    } catch (error) {
      if (error instanceof Crash || error instanceof Cancelled) throw error;
      // The trace was closed, or lost with its worker, while the request was queued.
      if (generation !== this.channel.generation || this.#isClosed) return this.#send(kind, fields, onProgress);
      throw error;
    }
  }
}

function startCompiler(isWhole: boolean): Worker {
  return startWithModule(new URL(workerPath, import.meta.url), isWhole ? wholeModule() : firstModule());
}

/** The client that all views of a page share. Its worker starts with the first request. */
export const sharedClient = new Client({ loadRest: wholeModule });
