// The wasm alone, in a worker of the browser: with the call stack and the speed that it has under the page.

/* global Worker, self */

import { join } from "node:path";
import { root } from "./run.js";

/** Runs in the worker. For each source, it does what the page does for a keystroke. */
function serve(script) {
  const loading = import(script);
  self.onmessage = async ({ data: { sources, queries } }) => {
    const { default: init, Trace } = await loading;
    const { memory } = await init();
    const size = () => memory.buffer.byteLength / 2 ** 20;
    const initial = size();
    const compile = (source) => {
      const bytes = new TextEncoder().encode(source);
      const flags = "-T cs_6_6 -no-warnings";
      const start = performance.now();
      const trace = new Trace({ name: "input", bytes, includes: [], unread: "", args: [], flags });
      const { ok, stages, diagnostics } = trace.summary();
      const last = stages.length - 1;
      for (const query of queries) trace.answer({ stage: last, base: Math.max(0, last - 1), ...query });
      trace.free();
      const milliseconds = performance.now() - start;
      const megabytes = size();
      return { verdict: ok ? "ok" : diagnostics[0].fault, milliseconds, megabytes, heap: megabytes - initial };
    };
    try {
      self.postMessage(sources.map(compile));
    } catch (error) {
      self.postMessage(sources.map(() => ({ verdict: String(error) })));
    }
  };
}

const KEYSTROKE = [{ kind: "stage" }, { kind: "listing" }, { kind: "diff" }];

/**
 * Compiles the sources in turn, in a new instance, as wasm memory never shrinks. Each gives a verdict ("ok", or the
 * fault of its first diagnostic), its time, the size of the memory after it, and how much of that is heap.
 */
export function compileInWorker(page, sources, queries = KEYSTROKE) {
  return askWorker(page, serve, { sources, queries });
}

/** Starts a worker that calls `serve` with the address of the wasm's script, and gives its answer to one request. */
export async function askWorker(page, serve, request) {
  const folder = new URL("bare-wasm/", page.url()).href;
  const files = `${folder}*`;
  await page.context().route(files, (route) => {
    route.fulfill({ path: join(root, "pkg", route.request().url().slice(folder.length)) });
  });
  const results = await page.evaluate(
    ({ code, ...request }) =>
      new Promise((resolve) => {
        const worker = new Worker(URL.createObjectURL(new Blob([code], { type: "text/javascript" })), {
          type: "module",
        });
        worker.onmessage = ({ data }) => {
          worker.terminate();
          resolve(data);
        };
        worker.postMessage(request);
      }),
    { code: `(${serve})("${folder}dxil.js")`, ...request },
  );
  await page.context().unroute(files);
  return results;
}
