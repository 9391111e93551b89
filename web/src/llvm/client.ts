// Asks a worker of its own to run tests and reductions, so that neither holds up a compile.

import { useLayoutEffect, useState } from "preact/hooks";
import type { State } from "../model/state";
import { startWithModule, wholeModule } from "../worker/modules";
import workerPath from "./llvm-worker?worker&url";
import type { Job, PassInfo, Reduction, Request, TestResult } from "./types";

export type Reply = { kind: "answer" | "progress"; json: string } | { kind: "error" | "crashed"; message: string };

interface Answers {
  passes: PassInfo[];
  plan: string[];
  runTest: TestResult;
  updateChecks: string;
  testForNextPass: string;
  reduceError: Reduction;
  reduceChange: Reduction;
}

interface Pending {
  resolve: (json: string) => void;
  reject: (error: Error) => void;
  onProgress?: (best: Reduction) => void;
}

export class UtilsClient {
  #worker: Worker | null = null;
  /** The worker answers in order. */
  #pending: Pending[] = [];

  async ask<R extends Request>(request: R, onProgress?: Pending["onProgress"]): Promise<Answers[R["kind"]]> {
    const json = await new Promise<string>((resolve, reject) => {
      this.#pending.push({ resolve, reject, onProgress });
      (this.#worker ??= this.#start()).postMessage({ request: JSON.stringify(request) });
    });
    return JSON.parse(json) as Answers[R["kind"]];
  }

  /** Ends the worker. Without an error, the promises of what it was asked never settle. */
  stop(error?: Error): void {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = null;
    for (const { reject } of this.#pending.splice(0)) if (error) reject(error);
  }

  #start(): Worker {
    const worker = startWithModule(new URL(workerPath, import.meta.url), wholeModule());
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop(new Error(event.message || "The worker's script is missing or blocked."));
    };
    return worker;
  }

  #receive(reply: Reply): void {
    switch (reply.kind) {
      case "progress":
        return this.#pending[0]?.onProgress?.(JSON.parse(reply.json) as Reduction);
      case "answer":
        return this.#pending.shift()?.resolve(reply.json);
      case "error":
        return this.#pending.shift()?.reject(new Error(reply.message));
      case "crashed":
        return this.stop(new Error(`The worker stopped: ${reply.message}`));
    }
  }
}

/** A client that lasts as long as the component. */
export function useClient(): UtilsClient {
  const [client] = useState(() => new UtilsClient());
  useLayoutEffect(() => () => client.stop(), [client]);
  return client;
}

export function jobOf({ files: [input, ...others], flags }: State): Job {
  return { name: input.name, text: input.text, files: others.map(({ name, text }) => [name, text]), flags };
}
