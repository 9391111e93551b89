// Builds `wasm-bindings` into `pkg`. With DXIL_DEV_WASM=1 it is not optimised: slow to run, and quick to rebuild.

import { run } from "./run.js";

const profile = process.env.DXIL_DEV_WASM ? ["--dev", "--no-opt"] : ["--profile", "wasm"];
const output = ["--target", "web", "--no-pack", "--out-dir", "../pkg", "--out-name", "dxil"];

// `no-install` keeps wasm-pack from downloading binaries of its own.
run("wasm-pack", ["build", "wasm-bindings", ...profile, ...output, "--mode", "no-install", "--", "--locked"]);
