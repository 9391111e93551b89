// Builds the crate `wasm-bindings` of a checkout into its folder `pkg`.

import { join } from "node:path";
import { attempt } from "../run.js";

const TARGET = "wasm32-unknown-unknown";

/** Tells whether it succeeded. `profile` is Cargo's. */
export function buildWasm(checkout, profile, env = {}) {
  const cargo = ["build", "--locked", "-p", "wasm-bindings", "--target", TARGET, "--target-dir", "target"];
  const built = join("target", TARGET, profile === "dev" ? "debug" : profile, "wasm_bindings.wasm");
  const bindgen = [built, "--target", "web", "--out-dir", "pkg", "--out-name", "dxil", "--remove-name-section"];
  // wasm-opt takes over a minute, and what it saves is lost again under Brotli.
  return (
    attempt("cargo", [...cargo, "--profile", profile], env, checkout) && attempt("wasm-bindgen", bindgen, {}, checkout)
  );
}
