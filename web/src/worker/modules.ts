// Downloads and compiles the wasm, once for all workers: first what the first panes need, and then the rest.

import firstPath from "../../../pkg/dxil_first.wasm?url";
import restPath from "../../../pkg/dxil_rest.wasm?url";
import { applyPatch } from "./patch";
import { startWorker } from "./start";

/** Keeps a promise for as long as it does not fail, so that a download is tried again. */
function once<T>(make: () => Promise<T>): () => Promise<T> {
  let kept: Promise<T> | null = null;
  return () =>
    (kept ??= make().catch((error: unknown) => {
      kept = null;
      throw error;
    }));
}

async function download(path: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(new URL(path, import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

const firstBytes = once(() => download(firstPath));

/** Its other functions trap. */
export const firstModule = once(async () => WebAssembly.compile(await firstBytes()));

export const wholeModule = once(async () => {
  const first = await firstBytes();
  return WebAssembly.compile(applyPatch(first, await WebAssembly.compile(await download(restPath))));
});

/** Gives a worker its wasm, or says why there is none. */
export interface Greeting {
  wasm: WebAssembly.Module | string;
}

export function startWithModule(script: URL, module: Promise<WebAssembly.Module>): Worker {
  const worker = startWorker(script);
  void module.catch(String).then((wasm) => worker.postMessage({ wasm } satisfies Greeting));
  return worker;
}
