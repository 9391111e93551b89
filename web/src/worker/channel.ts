// Sends requests to a worker one at a time, and replaces the worker when it traps or hangs.

import type { Progress, Reply, Request, Responses } from "./protocol";

export type RequestKind = keyof Responses;

export type Fields<K extends RequestKind> = Extract<Request, Record<K, unknown>>[K];

/**
 * The time after which a worker counts as hung. It is well above the two seconds in which the compiler refuses input
 * that is past a limit.
 */
export const WATCHDOG_MS = 10_000;

/** The compiler is at fault, not its input: it trapped, hung or could not be loaded. */
export class Crash extends Error {}

export class Cancelled extends Error {}

export interface ChannelOptions {
  createWorker(isWhole: boolean): Worker;
  /** If given, workers have only the first part of the wasm, until what this loads is there or a call traps without it. */
  loadRest?(): Promise<unknown>;
  /** Off for work that may rightly take long, and that the user can cancel. */
  hasWatchdog: boolean;
}

interface Call {
  request: Request;
  onProgress?(progress: Progress): void;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** The large responses come as JSON, and no other is a string. */
const parsed = (value: unknown): unknown => (typeof value === "string" ? JSON.parse(value) : value);

export class Channel {
  /** Counts the workers that were lost, and with them their traces. */
  generation = 0;
  readonly #options: ChannelOptions;
  #worker: Worker | null = null;
  #isReady = false;
  #isWhole: boolean;
  #hasRest = false;
  /** The queue of calls. The first is in flight, and is the one that fails if the worker crashes. */
  readonly #calls: Call[] = [];
  #watchdog: ReturnType<typeof setTimeout> | undefined;

  constructor(options: ChannelOptions) {
    this.#options = options;
    this.#isWhole = !options.loadRest;
  }

  send<K extends RequestKind>(kind: K, fields: Fields<K>, onProgress?: Call["onProgress"]): Promise<Responses[K]> {
    return new Promise((resolve, reject) => {
      const request = { [kind]: fields } as unknown as Request;
      if (this.#calls.push({ request, onProgress, resolve, reject }) === 1) this.#next();
    });
  }

  /** Ends the worker, and with it every call. */
  cancel(): void {
    this.#abandon(Infinity, new Cancelled());
  }

  #next(): void {
    const call = this.#calls[0];
    if (!call) return this.#makeWholeWhenIdle();
    if (!this.#worker) return this.#start();
    if (!this.#isReady) return;
    this.#worker.postMessage(call.request);
    if (!this.#options.hasWatchdog) return;
    this.#watchdog = setTimeout(() => this.#crash(`no answer in ${WATCHDOG_MS / 1000} seconds`), WATCHDOG_MS);
  }

  #start(): void {
    try {
      this.#worker = this.#options.createWorker(this.#isWhole);
    } catch (error) {
      return this.#crash(String(error));
    }
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      if (this.#isReady && !this.#isWhole) this.#makeWhole();
      else this.#crash(event.message || "its script is missing or blocked");
    };
  }

  #receive(reply: Reply): void {
    if (reply.kind === "progress") return this.#calls[0]?.onProgress?.(reply.value);
    clearTimeout(this.#watchdog);
    if (reply.kind === "crashed") return this.#crash(reply.message);
    if (reply.kind === "ready") this.#ready();
    else if (reply.kind === "done") this.#calls.shift()?.resolve(parsed(reply.value));
    else this.#calls.shift()?.reject(new Error(reply.message));
    this.#next();
  }

  #ready(): void {
    this.#isReady = true;
    if (this.#isWhole) return;
    const arrived = (): void => {
      this.#hasRest = true;
      this.#makeWholeWhenIdle();
    };
    // Without it, all that the first part can do still works.
    this.#options.loadRest?.().then(arrived, () => undefined);
  }

  /** In a later task, so that whoever awaits the last reply sees the generation that gave it. */
  #makeWholeWhenIdle(): void {
    if (!this.#hasRest || this.#isWhole) return;
    setTimeout(() => this.#calls.length === 0 && !this.#isWhole && this.#makeWhole());
  }

  /** Goes on with a worker that has all of the wasm. No call fails. */
  #makeWhole(): void {
    this.#isWhole = true;
    this.#abandon(0, new Cancelled());
    if (!this.#worker) this.#start();
  }

  #crash(reason: string): void {
    // A worker that cannot start would fail every waiting call in turn.
    if (this.#isReady) this.#abandon(1, new Crash(`The compiler stopped: ${reason}`));
    else this.#abandon(Infinity, new Crash(`The compiler could not be loaded: ${reason}`));
  }

  /** Ends the worker, and fails the first `calls` calls. The rest go to a new one. */
  #abandon(calls: number, error: Error): void {
    clearTimeout(this.#watchdog);
    if (this.#worker) {
      this.#worker.onmessage = this.#worker.onerror = null;
      this.#worker.terminate();
    }
    this.#worker = null;
    this.#isReady = false;
    this.generation++;
    for (const call of this.#calls.splice(0, calls)) call.reject(error);
    this.#next();
  }
}
