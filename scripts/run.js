// Runs programs from the project's root, with the project's own tools first on the path.

import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const PATH = [join(root, ".tools", "bin"), join(root, "node_modules", ".bin"), process.env.PATH].join(delimiter);

function spawn(program, args, options, env = {}) {
  // On Windows, npm's commands are batch files, which only a shell can start.
  const shell = process.platform === "win32";
  return spawnSync(program, args, { cwd: root, env: { ...process.env, PATH, ...env }, shell, ...options });
}

/** What a program prints, or null if it is missing or fails. */
export function output(program, args) {
  const result = spawn(program, args, { encoding: "utf8" });
  return result.status === 0 ? result.stdout.trim() : null;
}

/** Runs a program in view of the user, and tells whether it succeeded. */
export function attempt(program, args, env, cwd = root) {
  console.log(`> ${program} ${args.join(" ")}`);
  return spawn(program, args, { stdio: "inherit", cwd }, env).status === 0;
}

/** Runs a program in view of the user, and ends the script if it fails. */
export function run(program, args, env) {
  if (!attempt(program, args, env)) fail(`${program} failed.`);
}

export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}
