// Holds the built site to its budgets for download size. Run it after `npm run build`.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { parseAst } from "vite";
import { fail, root } from "./run.js";

const KB = 1000;
const dist = join(root, "dist");

/** A module and all that it imports statically: what a browser loads before any of it runs. */
function eagerModules(entry) {
  const modules = new Set([entry]);
  for (const path of modules) {
    for (const { source } of parseAst(readFileSync(path, "utf8")).body) {
      if (source) modules.add(join(dirname(path), source.value));
    }
  }
  return [...modules];
}

function check(name, budget, files, encode) {
  const size = files.reduce((sum, path) => sum + encode(readFileSync(path)).length, 0);
  console.log(`${name}: ${(size / KB).toFixed(1)} KB of ${budget / KB} KB${size > budget ? ", OVER BUDGET" : ""}`);
  if (size > budget) process.exitCode = 1;
}

if (!existsSync(dist)) fail("There is no site to measure. Run `npm run build` first.");
const wasm = readdirSync(join(dist, "assets")).filter((name) => /^dxil.*\.wasm$/.test(name));
if (wasm.length !== 1) fail(`The site should have one wasm file for the compiler, and has ${wasm.length}.`);

check("embed.js before scrolling, uncompressed", 30 * KB, eagerModules(join(dist, "embed.js")), (bytes) => bytes);
check("The wasm, with Brotli at quality 11", 1100 * KB, [join(dist, "assets", wasm[0])], brotliCompressSync);
