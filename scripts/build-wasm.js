// Builds `wasm-bindings` into `pkg`. With DXIL_DEV_WASM=1 it is not optimised: slow to run, and quick to rebuild.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./run.js";

const profile = process.env.DXIL_DEV_WASM ? ["--dev"] : ["--profile", "wasm"];
// wasm-opt takes over a minute, and what it saves is lost again under Brotli.
const output = ["--target", "web", "--no-opt", "--no-pack", "--out-dir", join(root, "pkg")];

/** Each module's name and crate. The page loads the second only for LLVM's tests and the reducer. */
const MODULES = { dxil: "wasm-bindings", llvm_utils: "wasm-bindings/llvm-utils" };

/**
 * A hash of the wasm's sources, to skip a build. wasm-pack runs its slow last steps even when Cargo has nothing to do.
 */
function fingerprint() {
  const sources = ["core", "wasm-bindings"]
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const settings = ["Cargo.toml", "Cargo.lock", "scripts/build-wasm.js"].map((path) => join(root, path));
  const hash = createHash("sha256").update(profile.join());
  for (const path of [...sources, ...settings].sort()) hash.update(readFileSync(path));
  return hash.digest("hex");
}

const stamp = join(root, "pkg", "fingerprint");
const current = fingerprint();
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== current) {
  rmSync(stamp, { force: true });
  // `no-install` keeps wasm-pack from downloading binaries of its own.
  for (const [name, crate] of Object.entries(MODULES)) {
    run("wasm-pack", [
      "build",
      crate,
      ...profile,
      ...output,
      "--out-name",
      name,
      "--mode",
      "no-install",
      "--",
      "--locked",
    ]);
  }
  writeFileSync(stamp, current);
}
