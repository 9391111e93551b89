// Packs the built site, installs the tarball in an empty folder with no Rust on the path, and uses it as its users
// would: compiles a shader from Node, checks a program against its types, and starts its command.
// Run it after `npm run build`. Given an argument, it installs that instead, such as `git+file:///path/to/checkout`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { root } from "./run.js";

/** Valid both as JavaScript and as strict TypeScript. */
const PROGRAM = `
import { compile, init } from "dxil-playground";

await init();
const source = '#include "scale.hlsli"\\nRWBuffer<float> Out; [numthreads(1, 1, 1)] void main() { Out[0] = SCALE; }';
const trace = compile(source, { args: ["-T", "cs_6_6"], files: { "scale.hlsli": "#define SCALE 2.5" } });
const magic = String.fromCharCode(...(trace.container?.subarray(0, 4) ?? []));
console.log(JSON.stringify({ ok: trace.ok, magic, stores: /bufferStore.*2\\.5/.test(trace.stage(-1).ir) }));
`;

const folder = mkdtempSync(join(tmpdir(), "dxil playground "));
const hasRust = (path) => ["cargo", "cargo.exe"].some((name) => existsSync(join(path, name)));
const withoutRust = process.env.PATH.split(delimiter).filter((path) => !hasRust(path));

function execute(program, args, { cwd = folder, PATH = withoutRust.join(delimiter) } = {}) {
  return execFileSync(program, args, { cwd, env: { ...process.env, PATH }, encoding: "utf8", maxBuffer: Infinity });
}

/** Under `npm run`, npm is started by its own script, which needs no shell on Windows. */
function npm(args, options) {
  const script = process.env.npm_execpath;
  return script ? execute(process.execPath, [script, ...args], options) : execute("npm", args, options);
}

function install(source) {
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  const quiet = ["--no-audit", "--no-fund"];
  if (source) return npm(["install", ...quiet, source], { PATH: process.env.PATH });
  assert(existsSync(join(root, "dist", "manual")), "There is no site to pack. Run `npm run build` first.");
  npm(["pack", "--ignore-scripts", "--silent", "--pack-destination", folder], { cwd: root });
  npm(["install", ...quiet, "--offline", `./${readdirSync(folder).find((name) => name.endsWith(".tgz"))}`]);
}

function checkApi() {
  writeFileSync(join(folder, "program.js"), PROGRAM);
  assert.deepEqual(JSON.parse(execute(process.execPath, ["program.js"])), { ok: true, magic: "DXBC", stores: true });
  // Documentation generators import a page's modules on the server too.
  execute(process.execPath, ["--input-type=module", "--eval", 'import "dxil-playground/embed"']);
}

function checkTypes() {
  writeFileSync(join(folder, "typed.ts"), `${PROGRAM}\n// @ts-expect-error\ntrace.stage(0).ir.toFixed();`);
  const tsc = join(root, "node_modules", "typescript", "bin", "tsc");
  execute(process.execPath, [tsc, "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "typed.ts"]);
}

async function checkCommand() {
  assert.match(npm(["exec", "--offline", "--", "dxil-playground", "--help"]), /^Usage/);
  const command = join(folder, "node_modules", "dxil-playground", "bin", "dxil-playground.js");
  const server = spawn(process.execPath, [command, "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [greeting] = await once(server.stdout, "data", { signal: AbortSignal.timeout(60_000) });
    const [site] = /http:\/\/127\.0\.0\.1:\d+\//.exec(greeting);
    for (const path of ["", "embed.js", "embed.html", "service-worker.js", "manual/", "manual/operations.html"]) {
      assert.equal((await fetch(site + path, { method: "HEAD" })).status, 200, path);
    }
  } finally {
    server.kill();
  }
}

try {
  install(process.argv[2]);
  checkApi();
  checkTypes();
  await checkCommand();
  console.log("The installed package compiles a shader from Node, has its types, and serves the site.");
} finally {
  rmSync(folder, { recursive: true, force: true });
}
