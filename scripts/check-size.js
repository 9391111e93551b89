// Holds the built site to its budgets for download size. Run it after `npm run build`.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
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

function check(name, budget, contents) {
  const size = contents.reduce((sum, bytes) => sum + bytes.length, 0);
  console.log(`${name}: ${(size / KB).toFixed(1)} KB of ${budget / KB} KB${size > budget ? ", OVER BUDGET" : ""}`);
  if (size > budget) process.exitCode = 1;
}

if (!existsSync(dist)) fail("There is no site to measure. Run `npm run build` first.");

function wasm(part) {
  const name = readdirSync(join(dist, "assets")).find(
    (name) => name.startsWith(`dxil_${part}-`) && name.endsWith(".wasm"),
  );
  return name ? join(dist, "assets", name) : fail(`The site lacks the ${part} part of the wasm.`);
}

const [first, rest] = await Promise.all(
  ["first", "rest"].map((part) => promisify(brotliCompress)(readFileSync(wasm(part)))),
);
check(
  "embed.js before scrolling, uncompressed",
  30 * KB,
  eagerModules(join(dist, "embed.js")).map((path) => readFileSync(path)),
);
check("The wasm before the first panes, with Brotli at quality 11", 800 * KB, [first]);
check("All of the wasm, likewise", 2000 * KB, [first, rest]);
