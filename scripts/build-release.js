// Builds the site of an earlier release from this repository's history, once, for the test of an upgrade.

import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { attempt, root } from "./run.js";
import { buildWasm } from "./wasm/build.js";

/** Gives the folder of the site. Its compiler is not optimised, which saves minutes, and it has no manual. */
export function buildRelease(commit) {
  const site = join(root, "target", "releases", commit);
  if (existsSync(site)) return site;
  const tree = `${site}-source`;
  const archive = join(tree, "source.tar");
  const step = (program, args) => {
    if (!attempt(program, args, {}, tree)) throw new Error(`${program} failed while building the release ${commit}.`);
  };
  rmSync(tree, { recursive: true, force: true });
  mkdirSync(tree, { recursive: true });
  if (!attempt("git", ["archive", "--output", archive, commit])) {
    throw new Error(`The history lacks the commit ${commit}. In a shallow clone, run \`git fetch --unshallow\`.`);
  }
  step("tar", ["-xf", archive]);
  symlinkSync(join(root, "node_modules"), join(tree, "node_modules"), "junction");
  if (!buildWasm(tree, "dev", { CARGO_INCREMENTAL: "0" })) throw new Error(`The wasm of ${commit} could not be built.`);
  step("vite", ["build", "--logLevel", "warn"]);
  renameSync(join(tree, "dist"), site);
  rmSync(tree, { recursive: true });
  return site;
}
