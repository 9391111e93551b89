// The tables of extreme input that the Rust tests keep. `nesting.txt` describes their patterns.

import { readFileSync } from "node:fs";

/** Each line as its name, what its parentheses hold, and a function from a count to its source. */
export function readPatterns(file) {
  const table = readFileSync(new URL(`../core/compiler/tests/api/${file}`, import.meta.url), "utf8");
  return [...table.matchAll(/^(?!# )(.+?) \((\w+)(?:, \w+)?\): (.*)/gm)].map(([, name, count, pattern]) => ({
    name,
    count,
    source: (count) => expand(pattern, count),
  }));
}

function expand(pattern, count) {
  const repeat = (_, part) =>
    Array.from({ length: count }, (_, at) => part.replaceAll("$", `${at}`).replaceAll("§", `${at + 1}`)).join("");
  const text = pattern.replace(/«(.*?)»/g, repeat).replaceAll("∞", `${count}`);
  const [declarations, ...body] = text.replaceAll("¶", "\n").split("|");
  if (body.length === 0) return `target triple = "dxil-pc-shadermodel6.6-library"\n${declarations}`;
  return `RWBuffer<float> Out;\n${declarations}\n[numthreads(1, 1, 1)] void main() { float x = Out[0]; ${body.join("|")} Out[0] = x; }`;
}
