// The native compiler, and the shaders that it is compared on.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fail, root } from "../run.js";

export const DXILC = process.env.DXILC ?? join(root, "target", "release", "dxilc");

/** Runs a program that must succeed. */
export function timed(program, args) {
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: "utf8", maxBuffer: Infinity });
  if (status !== 0) fail(`${program} ${args.join(" ")} failed: ${error ?? stderr}`);
  return { stdout, milliseconds: performance.now() - start };
}

/** The arguments on each line of the file that SHADERS names, or else those of the examples that compile. */
export function shaderCommands() {
  if (process.env.SHADERS)
    return readFileSync(process.env.SHADERS, "utf8")
      .trim()
      .split("\n")
      .map((line) => line.trim().split(/\s+/));
  const examples = JSON.parse(readFileSync(join(root, "examples", "index.json"), "utf8")).flatMap(
    (group) => group.examples,
  );
  const commands = examples
    .filter(({ file }) => file.endsWith(".hlsl"))
    .map(({ file }) => {
      const path = join(root, "examples", file);
      return [path, .../^\/\/ *(.*)/.exec(readFileSync(path, "utf8"))[1].trim().split(/\s+/)];
    });
  return commands.filter((args) => spawnSync(DXILC, args, { stdio: "ignore" }).status === 0);
}
