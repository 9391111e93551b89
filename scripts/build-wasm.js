// Builds `wasm-bindings` into `pkg`: whole for the JavaScript API, and in two parts for the page.
// With DXIL_DEV_WASM=1 it is not optimised: slow to run, and quick to rebuild.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fail, root } from "./run.js";
import { HEADER } from "./wasm/binary.js";
import { buildWasm } from "./wasm/build.js";
import { profileFirstPanes } from "./wasm/first-panes.js";
import { Splitter } from "./wasm/split.js";

const profile = process.env.DXIL_DEV_WASM ? "dev" : "wasm";
const pkg = join(root, "pkg");

/** A hash of the sources, to skip a build. The steps after Cargo's are slow even when it has nothing to do. */
function fingerprint() {
  const sources = ["core", "wasm-bindings", "scripts/wasm", "examples", ".cargo"]
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const settings = ["Cargo.toml", "Cargo.lock", "scripts/build-wasm.js"].map((path) => join(root, path));
  const hash = createHash("sha256").update(profile);
  for (const path of [...sources, ...settings].sort()) hash.update(readFileSync(path));
  return hash.digest("hex");
}

async function split(whole) {
  const splitter = new Splitter(whole);
  return splitter.split(await profileFirstPanes(splitter));
}

const stamp = join(pkg, "fingerprint");
const current = fingerprint();
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== current) {
  rmSync(stamp, { force: true });
  if (!buildWasm(root, profile)) fail("The wasm could not be built.");
  const whole = readFileSync(join(pkg, "dxil_bg.wasm"));
  const { first, patch } = profile === "dev" ? { first: whole, patch: Uint8Array.from(HEADER) } : await split(whole);
  writeFileSync(join(pkg, "dxil_first.wasm"), first);
  writeFileSync(join(pkg, "dxil_rest.wasm"), patch);
  writeFileSync(stamp, current);
}
