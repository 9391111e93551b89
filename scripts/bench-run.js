// Times the interpreter on a ray march, in CPU seconds, with the best of three runs.
//
//   node scripts/bench-run.js [--lavapipe] [--wasm] DXILC [OTHER_DXILC...]
//
// --lavapipe adds Mesa's CPU driver, which direct3d-test/run must have unpacked. --wasm adds the build in pkg/.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

const { values: flags, positionals: binaries } = parseArgs({
  options: { lavapipe: { type: "boolean" }, wasm: { type: "boolean" } },
  allowPositionals: true,
});
const shader = join(import.meta.dirname, "march.hlsl");
const work = mkdtempSync(join(tmpdir(), "bench-run-"));
const words = { slot: "u0", type: "u32", data: [1, 0] };
const CASES = [
  ["256 x 256 pixels", "-T ps_6_0 -E Draw", { picture: [256, 256] }],
  ["The same with sin and cos", "-T ps_6_0 -E Draw -DWAVES", { picture: [256, 256] }],
  ["256 x 256 in one group", "-T cs_6_0 -E Sum", { bindings: [words], steps: 4e9 }],
  ["1920 x 1080 pixels", "-T ps_6_0 -E Draw", { picture: [1920, 1080] }],
  ["1920 x 1080 threads", "-T cs_6_0 -E Fill", { dispatch: [240, 135, 1], seed: 0 }],
];

const best = (measure) => Math.min(measure(), measure(), measure());

/** NaN if the command fails. */
function cpuSeconds(command) {
  const script = 'TIMEFORMAT="%U %S"; time "$@" > /dev/null 2>&1';
  const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...command], { encoding: "utf8" });
  const [user, system] = stderr.trim().split(" ").map(Number);
  return status === 0 ? user + system : NaN;
}

function native(binary, args, inputs) {
  const file = join(work, "inputs.json");
  writeFileSync(file, JSON.stringify(inputs));
  // Only the first binary is the one under test, and an older one can take minutes over the large runs.
  if (binary !== binaries[0] && JSON.stringify(inputs).match(/1920|240/)) return NaN;
  return best(() => cpuSeconds([binary, "run", shader, ...args.split(" "), "--inputs", file]));
}

async function inWasm(args, inputs) {
  const wasm = await import("../pkg/dxil.js");
  wasm.initSync({ module: readFileSync(join(import.meta.dirname, "../pkg/dxil_bg.wasm")) });
  const trace = new wasm.Trace({
    name: "march.hlsl",
    bytes: readFileSync(shader),
    args: args.split(" "),
    includes: [],
    unread: "",
    flags: "",
  });
  return best(() => {
    const before = process.cpuUsage();
    const { error } = trace.run(trace.summary().stages.length - 1, { ...inputs, brief: true }, () => undefined);
    return error ? NaN : process.cpuUsage(before).user / 1e6;
  });
}

/** For one picture, without starting the driver and compiling. */
function onLavapipe() {
  const container = join(work, "march.dxil");
  spawnSync(binaries[0], [shader, "-T", "cs_6_0", "-E", "Sum", "-Fo", container]);
  const dispatch = [join(import.meta.dirname, "../direct3d-test/start"), "dispatch", container];
  const [few, many] = ["1", "11"].map((pictures) => best(() => cpuSeconds([...dispatch, pictures, "0"])));
  return (many - few) / 10;
}

const rows = {};
const cell = (seconds) => (Number.isNaN(seconds) ? "-" : Number(seconds.toFixed(3)));
for (const [name, args, inputs] of CASES) {
  rows[name] = Object.fromEntries(binaries.map((binary) => [binary, cell(native(binary, args, inputs))]));
  if (flags.wasm) rows[name].wasm = cell(await inWasm(args, inputs));
  if (flags.lavapipe && args.endsWith("Sum")) rows[name].lavapipe = cell(onLavapipe());
}
console.table(rows);
rmSync(work, { recursive: true });
