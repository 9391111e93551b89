// How the wasm's time and memory grow with its input and with the number of edits, and what a refusal costs.

import { readFileSync } from "node:fs";
import { compileInWorker } from "../bare-wasm.js";
import { readPatterns } from "../patterns.js";
import { GROWING } from "./shaders.js";

const ROUNDS = 12;

async function compileAll(page, sources, verdict = "ok") {
  const results = await compileInWorker(page, sources);
  const other = results.find((result) => result.verdict !== verdict);
  if (other) throw new Error(`a shader gave "${other.verdict}" in place of "${verdict}"`);
  return results;
}

export async function scaling(page, report) {
  for (const [direction, [size, generate]] of Object.entries(GROWING)) {
    // The sizes take turns, so that both meet the same noise and equally warm code. The fastest round counts.
    const pair = [generate(size), generate(10 * size)];
    const rounds = await compileAll(page, Array(ROUNDS).fill(pair).flat());
    const fastest = (which) => Math.min(...rounds.filter((_, at) => at % 2 === which).map((r) => r.milliseconds));
    const name = `${size} to ${10 * size} ${direction}`;
    report(`${name}: time`, fastest(1) / fastest(0), "times", 15);
    report(`${name}: memory`, rounds[1].heap / rounds[0].heap, "times", 15);
  }
}

export async function memoryOverEdits(page, report) {
  const WARM = 20;
  const source = readFileSync(new URL("../../examples/fog.hlsl", import.meta.url), "utf8");
  const edits = Array.from({ length: WARM + 1000 }, (_, number) => source.replace("lit, 1", `lit, ${number}`));
  const results = await compileAll(page, edits);
  report("growth of memory over 1,000 edits", results.at(-1).megabytes - results[WARM - 1].megabytes, "MB", 0.25);
}

/** Each is the first compile of its instance, as when a link is opened. */
export async function refusals(page, report) {
  const nested = readPatterns("nesting.txt").filter(({ count }) => count !== "any");
  const results = [];
  for (const { name, count, source } of [
    ...readPatterns("excess.txt"),
    ...nested.map((row) => ({ ...row, count: 100_000 })),
  ]) {
    const [result] = await compileAll(page, [source(Number(count))], "limit");
    results.push({ name, ...result });
  }
  const [slowest] = results.toSorted((a, b) => b.milliseconds - a.milliseconds);
  const [largest] = results.toSorted((a, b) => b.megabytes - a.megabytes);
  report(`slowest of ${results.length} refusals: ${slowest.name}`, slowest.milliseconds, "ms", 2000);
  report(`largest: ${largest.name}`, largest.megabytes, "MB", 512);
}
