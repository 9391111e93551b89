// Times 1,000 permutations of one shader in `dxilc batch`, and in one run of the program that DXC names for each.
//
//   DXC=dxc node scripts/bench-permutations.js FOG,SHADOWS,SKIN lit.hlsl -T ps_6_6
//
// The macros are switched on and off in turn. PERMUTATION makes every command differ.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { DXILC, timed } from "./bench/native.js";
import { fail } from "./run.js";

const COUNT = 1000;

const [macros, ...args] = process.argv.slice(2);
if (args.length === 0) fail("Give some macros, with commas between them, and then the arguments of a compile.");
const folder = mkdtempSync(join(tmpdir(), "permutations-"));
const commands = Array.from({ length: COUNT }, (_, index) => [
  ...args,
  ...macros
    .split(",")
    .filter((_, bit) => (index >> bit) & 1)
    .map((name) => `-D${name}=1`),
  `-DPERMUTATION=${index}`,
  "-Fo",
  join(folder, `${index}.dxil`),
]);

/** Keeps every core busy, as a build system would. */
async function oneProcessEach(program) {
  const start = performance.now();
  const waiting = commands.values();
  const work = async () => {
    for (const command of waiting) {
      const [status] = await once(spawn(program, command, { stdio: "ignore" }), "exit");
      if (status !== 0) fail(`${program} ${command.join(" ")} failed.`);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return performance.now() - start;
}

const list = join(folder, "list.txt");
writeFileSync(list, commands.map((command) => command.map((arg) => `"${arg}"`).join(" ")).join("\n"));
const times = { "dxilc batch": timed(DXILC, ["batch", list]).milliseconds };
for (const program of [DXILC, process.env.DXC].filter(Boolean))
  times[`${program}, once each`] = await oneProcessEach(program);
for (const [name, milliseconds] of Object.entries(times))
  console.log(`${(milliseconds / 1000).toFixed(2).padStart(8)} s  ${name}`);
rmSync(folder, { recursive: true });
