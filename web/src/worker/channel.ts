// Sends requests to a worker one at a time, and replaces the worker when it traps or hangs.

import type { Reply, Request } from "./protocol";

/** Well above the two seconds in which the compiler refuses input that is past a limit. */
export const WATCHDOG_MS = 10_000;

/** The compiler is at fault, not its input: it trapped, hung or could not be loaded. */
export class Crash extends Error {}

interface Call {
  request: Request;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

export class Channel {
  /** Counts the workers that were lost, and with them their traces. */
  generation = 0;
  readonly #createWorker: () => Worker;
  #worker: Worker | null = null;
  #isReady = false;
  /** The first is the one in flight, which makes it the one to blame for a crash. */
  readonly #calls: Call[] = [];
  #watchdog: ReturnType<typeof setTimeout> | undefined;

  constructor(createWorker: () => Worker) {
    this.#createWorker = createWorker;
  }

  send<T>(request: Request): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#calls.push({ request, resolve, reject }) === 1) this.#next();
    });
  }

  #next(): void {
    const call = this.#calls[0];
    if (!call) return;
    if (!this.#worker) return this.#start();
    this.#worker.postMessage(call.request);
    this.#watchdog = setTimeout(() => this.#crash(`no answer in ${WATCHDOG_MS / 1000} seconds`), WATCHDOG_MS);
  }

  #start(): void {
    try {
      this.#worker = this.#createWorker();
    } catch (error) {
      return this.#crash(String(error));
    }
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#crash(event.message || "its script is missing or blocked");
    };
  }

  #receive(reply: Reply): void {
    clearTimeout(this.#watchdog);
    if (reply.kind === "crashed") return this.#crash(reply.message);
    if (reply.kind === "ready") this.#isReady = true;
    else if (reply.kind === "done") this.#calls.shift()?.resolve(reply.value);
    else this.#calls.shift()?.reject(reply.error);
    this.#next();
  }

  #crash(reason: string): void {
    clearTimeout(this.#watchdog);
    if (this.#worker) {
      this.#worker.onmessage = this.#worker.onerror = null;
      this.#worker.terminate();
    }
    // A worker that cannot start would fail every waiting call in turn.
    const failed = this.#calls.splice(0, this.#isReady ? 1 : Infinity);
    const crash = new Crash(`The compiler ${this.#isReady ? "stopped" : "could not be loaded"}: ${reason}`);
    this.#worker = null;
    this.#isReady = false;
    this.generation++;
    for (const call of failed) call.reject(crash);
    this.#next();
  }
}
