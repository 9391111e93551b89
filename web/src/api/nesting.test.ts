// Every way to nest, in the wasm, on as small a call stack as a browser gives a worker.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { afterAll, expect, test } from "vitest";

/** Chromium's workers have 500 KB. Node keeps 192 KB of a worker's stack for itself. */
const STACK_KB = 500 + 192;

/** Answers a source with "ok" or the fault of its first diagnostic, having asked what the page would ask. */
const WORKER = `
  const { parentPort, workerData } = process.getBuiltinModule("worker_threads");
  const wasm = import(workerData.script);
  parentPort.on("message", async (source) => {
    const { initSync, Trace } = await wasm;
    initSync({ module: workerData.bytes });
    const trace = new Trace({ name: "input", bytes: Buffer.from(source), includes: [], args: [], flags: "-T cs_6_6 -no-warnings" });
    const { ok, stages, diagnostics } = trace.summary();
    for (const stage of [1, stages.length - 1]) for (const kind of ["stage", "pictures"]) trace.answer({ kind, stage });
    trace.free();
    parentPort.postMessage(ok ? "ok" : diagnostics[0].fault);
  });`;

const fromRoot = (path: string) => new URL(`../../../${path}`, import.meta.url);

let worker: Worker | undefined;
afterAll(() => worker?.terminate());

async function verdict(source: string): Promise<unknown> {
  worker ??= new Worker(WORKER, {
    eval: true,
    workerData: { script: fromRoot("pkg/dxil.js").href, bytes: readFileSync(fromRoot("pkg/dxil_bg.wasm")) },
    resourceLimits: { stackSizeMb: STACK_KB / 1024 },
  }).on("error", () => (worker = undefined));
  worker.postMessage(source);
  return (await once(worker, "message"))[0];
}

/** The source of a pattern, as `nesting.txt` describes them. */
function expand(pattern: string, count: number): string {
  const repeat = (_: string, part: string) =>
    Array.from({ length: count }, (_, at) => part.replaceAll("$", `${at}`).replaceAll("§", `${at + 1}`)).join("");
  const text = pattern.replace(/«(.*?)»/g, repeat).replaceAll("∞", `${count}`);
  const [declarations, body] = text.replaceAll("¶", "\n").split("|");
  if (body === undefined) return `target triple = "dxil-pc-shadermodel6.6-library"\n${declarations}`;
  return `RWBuffer<float> Out;\n${declarations}\n[numthreads(1, 1, 1)] void main() { float x = Out[0]; ${body} Out[0] = x; }`;
}

const table = readFileSync(fromRoot("core/compiler/tests/api/nesting.txt"), "utf8");

for (const [, name = "", depth, pattern = ""] of table.matchAll(/^(.+?) \((\d+|any)\): (.*)/gm)) {
  test(name, { timeout: 120_000 }, async () => {
    // No recursion could take 20,000 levels of such a stack.
    expect(await verdict(expand(pattern, depth === "any" ? 20_000 : Number(depth)))).toBe("ok");
    if (depth !== "any") expect(await verdict(expand(pattern, 100_000))).toBe("limit");
  });
}
