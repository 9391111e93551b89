// How the wasm's time and memory grow with its input, and with the number of edits.

import { readFileSync } from "node:fs";
import { GROWING } from "./shaders.js";

const PACKAGE = new URL("../../pkg/", import.meta.url);
const module = new WebAssembly.Module(readFileSync(new URL("dxil_bg.wasm", PACKAGE)));
let instances = 0;

/** An instance of its own, as wasm memory never shrinks. It does what the page does for a keystroke. */
async function newCompiler() {
  const { initSync, Trace } = await import(new URL(`dxil.js?${instances++}`, PACKAGE));
  const { memory } = initSync({ module });
  function compile(source) {
    const bytes = new TextEncoder().encode(source);
    const trace = new Trace({ name: "input.hlsl", bytes, includes: [], args: [], flags: "-T cs_6_6" });
    const { ok, stages, diagnostics } = trace.summary();
    if (!ok) throw new Error(diagnostics[0].message);
    const stage = stages.length - 1;
    for (const kind of ["stage", "listing", "diff"]) trace.answer({ kind, stage, base: stage - 1 });
    trace.free();
  }
  return { compile, megabytes: () => memory.buffer.byteLength / 2 ** 20 };
}

async function measure(source) {
  const { compile, megabytes } = await newCompiler();
  const before = megabytes();
  const times = Array.from({ length: 7 }, () => {
    const start = performance.now();
    compile(source);
    return performance.now() - start;
  });
  return { milliseconds: Math.min(...times), megabytes: megabytes() - before };
}

export async function scaling(report) {
  for (const [direction, [size, generate]] of Object.entries(GROWING)) {
    const [small, large] = [await measure(generate(size)), await measure(generate(10 * size))];
    const name = `${size} to ${10 * size} ${direction}`;
    report(`${name}: time`, large.milliseconds / small.milliseconds, "times", 15);
    report(`${name}: memory`, large.megabytes / small.megabytes, "times", 15);
  }
}

export async function memoryOverEdits(report) {
  const { compile, megabytes } = await newCompiler();
  const source = readFileSync(new URL("../../examples/fog.hlsl", import.meta.url), "utf8");
  const edit = (number) => compile(source.replace("lit, 1", `lit, ${number}`));
  for (let number = 0; number < 20; number++) edit(number);
  const warm = megabytes();
  for (let number = 0; number < 1000; number++) edit(number);
  report("growth of memory over 1,000 edits", megabytes() - warm, "MB", 0.25);
}
