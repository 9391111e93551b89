// Installs what is missing of the build tools; with --browser, also Chromium. It needs only Node and rustup.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt, fail, output, root, run } from "./run.js";

const TARGET = "wasm32-unknown-unknown";

function installTarget() {
  const folder = output("rustc", ["--print", "target-libdir", "--target", TARGET]);
  if (folder === null) fail("Rust was not found. Install it with rustup, from https://rustup.rs, and try again.");
  if (!existsSync(folder)) run("rustup", ["target", "add", TARGET]);
}

function installPackages() {
  const installed = statSync(join(root, "node_modules", ".package-lock.json"), { throwIfNoEntry: false });
  const lock = statSync(join(root, "package-lock.json"));
  if (!installed || installed.mtimeMs < lock.mtimeMs) run("npm", ["ci", "--ignore-scripts", "--include=dev"]);
}

/** Builds a tool into `.tools`. Unoptimised tools are quick enough, and build in a third of the time. */
function installTool(program, crate, version, extraArgs) {
  if (output(program, ["--version"]) === `${program} ${version}`) return;
  console.log(`Building ${program} ${version}, once. This takes a few minutes.`);
  const args = ["install", `${crate}@${version}`, "--locked", "--debug", "--root", ".tools", ...extraArgs];
  run("cargo", args, { CARGO_PROFILE_DEV_DEBUG: "false" });
}

/** The command-line tool must have exactly the version of the crate. */
function bindgenVersion() {
  return /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(root, "Cargo.lock"), "utf8"))[1];
}

async function installBrowser() {
  const { findChromium } = await import("./chromium.js");
  if (findChromium() || attempt("playwright", ["install", "chromium"])) return;
  fail(
    "The tests need Chromium, and Playwright could not download it. Install it (`sudo apt install chromium` on\n" +
      "Debian, `brew install --cask google-chrome` on macOS), or set CHROMIUM to the path of Chrome, Chromium or Edge.",
  );
}

installTarget();
installPackages();
installTool("wasm-bindgen", "wasm-bindgen-cli", bindgenVersion(), ["--no-default-features", "--bin", "wasm-bindgen"]);
if (process.argv.includes("--browser")) await installBrowser();
