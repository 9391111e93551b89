// Builds dxilc with profile-guided optimisation, into target/pgo/release. It trains on the examples and the file
// tests, and on the compiles in a list for `dxilc batch` if one is given.
//
//   node scripts/build-pgo.js [LIST]

import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fail, output, root, run } from "./run.js";

/** A compile is what matters most, so it counts this many times. */
const COMPILE_ROUNDS = 40;

const target = join(root, "target", "pgo");
const profiles = join(target, "profiles");
const dxilc = join(target, "release", "dxilc");

/** It must be of the LLVM that rustc has. */
function findProfdata() {
  const [, major] = /^LLVM version: (\d+)/m.exec(output("rustc", ["-vV"]));
  const candidates = [
    join(output("rustc", ["--print", "target-libdir"]), "..", "bin", "llvm-profdata"),
    `llvm-profdata-${major}`,
  ];
  const found = candidates.find((program) => output(program, ["--version"]) !== null);
  return found ?? fail("llvm-profdata is missing. `rustup component add llvm-tools` installs it.");
}

function build(flag) {
  run("cargo", ["build", "--release", "--locked", "-p", "dxilc", "--target-dir", target], {
    CARGO_ENCODED_RUSTFLAGS: flag,
  });
}

/** Each file whose first line matches, with the arguments on that line. */
function commandsIn(folder, firstLine) {
  return readdirSync(join(root, folder), { recursive: true })
    .filter((name) => /\.(hlsl|ll)$/.test(name))
    .map((name) => join(root, folder, name))
    .flatMap((path) => {
      const args = firstLine.exec(readFileSync(path, "utf8"))?.[1].trim().split(/\s+/);
      return args ? [{ path, args }] : [];
    });
}

/** Some commands are meant to fail. What no command reaches is optimised for size, so every tool is used. */
function train(list) {
  const call = (path, args) => spawnSync(dxilc, [...args, basename(path)], { cwd: dirname(path), stdio: "ignore" });
  for (const { path, args } of commandsIn("cli/tests/files", /^[;/ ]*RUN:(.*)/)) call(path, args);
  for (const { path, args } of commandsIn("examples", /^\/\/ *(-T.*)/)) {
    call(path, [...args, "--repeat", `${COMPILE_ROUNDS}`]);
    for (const tool of ["trace", "run", "check"]) call(path, [tool, ...args]);
  }
  if (list) spawnSync(dxilc, ["batch", resolve(list), "--jobs", "1"], { stdio: "inherit" });
}

const profdata = findProfdata();
const merged = join(target, "dxilc.profdata");
build(`-Cprofile-generate=${profiles}`);
// The build scripts that Cargo ran have left profiles too.
rmSync(profiles, { recursive: true, force: true });
train(process.argv[2]);
run(profdata, ["merge", "-o", merged, profiles]);
build(`-Cprofile-use=${merged}`);
console.log(`\nBuilt ${dxilc}`);
