// Lays out control-flow graphs in a worker.

import { useLayoutEffect, useState } from "preact/hooks";
import type { FlowGraph } from "../api/types";
import { useLoaded } from "../model/answers";
import { startWorker } from "../worker/start";
import type { Drawing } from "./flow-layout";
import layoutPath from "./flow-layout?worker&url";

/** The last drawing stays until the next is ready. */
export function useDrawing(graph: FlowGraph): Drawing | Error | undefined {
  const [worker] = useState(() => new LayoutWorker());
  useLayoutEffect(() => () => worker.stop(), [worker]);
  return useLoaded(() => worker.layOut(graph), [JSON.stringify(graph)]);
}

class LayoutWorker {
  #worker: Worker | null = null;
  #isBusy = false;

  /** Abandons an earlier layout that is not done, whose promise then never settles. */
  layOut(graph: FlowGraph): Promise<Drawing> {
    if (this.#isBusy) this.stop();
    const worker = (this.#worker ??= startWorker(new URL(layoutPath, import.meta.url)));
    this.#isBusy = true;
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<Drawing>) => {
        this.#isBusy = false;
        resolve(data);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(event.message || "its script is missing or blocked"));
      };
      worker.postMessage(graph);
    });
  }

  stop(): void {
    if (!this.#worker) return;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#worker = null;
  }
}
