// The JavaScript API, on the built wasm.

import { readFileSync } from "node:fs";
import { beforeAll, expect, test, vi } from "vitest";
import { checkLinkage, compile, init, reference } from ".";

const SOURCE =
  '#include "size.hlsli"\nRWBuffer<uint> Out : register(u1);\n[numthreads(SIZE, 1, 1)] void main() { Out[0] = 7; }';
const OPTIONS = { args: ["-T", "cs_6_6"], files: { "size.hlsli": "#define SIZE 48" } };

beforeAll(() => init());

test("a trace has the verdict, the stages and the container", () => {
  const trace = compile(SOURCE, OPTIONS);
  expect(trace).toMatchObject({ ok: true, target: "cs_6_6", diagnostics: [], language: "hlsl" });
  expect(trace.files).toEqual(["input", "<command line>", "size.hlsli"]);
  expect(trace.stage("preprocess").ir).toContain("48");
  expect(trace.stage(3).metadata?.projected).toBe(true);
  expect(trace.stage(-1).metadata?.resources).toMatchObject([{ name: "Out", class: "UAV", register: 1 }]);
  expect(() => trace.stage("no-such-pass")).toThrow("the trace has no stage no-such-pass");
  expect(new TextDecoder().decode(trace.container?.subarray(0, 4))).toBe("DXBC");
});

test("a trace runs, on given or generated inputs, and checks its passes", () => {
  const trace = compile(SOURCE, OPTIONS);
  const given = trace.run({ bindings: [{ slot: "u1", type: "u32", channels: 1, data: [1, 2] }] }, "codegen");
  expect(given).toMatchObject({ error: null, results: { "u1 space0": "0700000002000000" } });
  expect(trace.run().outputs).toMatchObject([{ name: "Out", rows: [{ value: "7" }] }]);
  expect(new Set(trace.checkEveryPass().map(({ verdict }) => verdict))).toEqual(new Set(["notRun", "same"]));
});

test("a container can be opened again", () => {
  const opened = compile(compile(SOURCE, OPTIONS).container ?? "");
  expect(opened).toMatchObject({ ok: true, language: "container" });
  expect(opened.stage(0).metadata?.entries).toEqual([{ name: "main", stage: "compute", threads: [48, 1, 1] }]);
});

test("a fault of the source is a diagnostic, and one of the flags an exception", () => {
  const trace = compile(SOURCE, { args: OPTIONS.args, name: "a.hlsl" });
  expect(trace).toMatchObject({ ok: false, container: null });
  expect(trace.diagnostics[0]).toMatchObject({ severity: "error", file: "a.hlsl", line: 1 });
  expect(() => compile(SOURCE, { args: ["-quickly"] })).toThrow("unknown flag '-quickly'");
  expect(() => compile(SOURCE, { args: ["cs_6_6"] })).toThrow("'cs_6_6' is not a flag");
});

test("deep nesting meets a limit, not the end of the stack", () => {
  const trace = compile(`static int x = ${"(".repeat(20_000)}1;`, { args: OPTIONS.args });
  expect(trace.diagnostics[0]?.fault).toBe("limit");
});

test("linkage and the reference tables are there", () => {
  const pair = "float4 vs() : SV_Position { return 0; } float ps(float fog : FOG) : SV_Target { return fog; }";
  expect(checkLinkage(pair, "vs", "ps").ok).toBe(false);
  expect(reference().targets).toContain("ms_6_5");
});

test.each([
  ["source must be a string or a Uint8Array, not a number", () => compile(42)],
  ["source must be a string or a Uint8Array, not an ArrayBuffer", () => compile(new ArrayBuffer(4))],
  ["options must be a plain object, not an Array", () => compile("", ["-T", "ps_6_6"])],
  ["options.args must be an array", () => compile("", { args: "-T ps_6_6" })],
  ["options.args[1] must be a string, not a number", () => compile("", { args: ["-HV", 2021] })],
  ["options.files must be a plain object, not a Map", () => compile("", { files: new Map() })],
  ['options.files["a.h"] must be a string, not null', () => compile("", { files: { "a.h": null } })],
  ["options.name must be a string", () => compile("", { name: 1 })],
  ["pixel must be a string, not undefined", () => checkLinkage("", "vs")],
  ["stage must be an id or an index", () => compile(SOURCE, OPTIONS).stage()],
  ["inputs must be a plain object", () => compile(SOURCE, OPTIONS).run("codegen")],
  ["inputs: invalid type", () => compile(SOURCE, OPTIONS).run({ seed: "x" })],
  ["onProgress must be a function", () => compile(SOURCE, OPTIONS).run({}, -1, 5)],
  ["query: unknown variant `nothing`", () => compile(SOURCE, OPTIONS).ask({ kind: "nothing" })],
])("a TypeError says: %s", (message, call) => {
  expect(call).toThrow(TypeError);
  expect(call).toThrow(message);
});

test("a freed trace says so, keeps its summary, and can be freed again", () => {
  const trace = compile(SOURCE, OPTIONS);
  trace.free();
  trace.free();
  expect(trace.ok).toBe(true);
  for (const call of [() => trace.stage(0), () => trace.run(), () => trace.checkEveryPass()]) {
    expect(call).toThrow(new TypeError("this trace cannot be used after free()"));
  }
});

test("the manual's example runs", () => {
  const [, example = ""] = /await init\(\);([^]*?)```/.exec(readFileSync("docs/javascript.md", "utf8")) ?? [];
  const log = vi.fn();
  new Function("compile", "console", example)(compile, { log });
  expect(log.mock.calls).toEqual([[expect.any(Number), "bytes", expect.stringContaining("@dx.op.bufferStore")]]);
});

test("a trace gives its cost and hazards, is compared with another, and is debugged", () => {
  const source = (factor: number) => `RWBuffer<uint> Out[2];
    [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
      uint scaled = (i + 2) * ${factor};
      Out[i][0] = scaled;
    }`;
  const trace = compile(source(3), OPTIONS);
  expect(trace.cost()?.total).toMatchObject({ stores: 1, samples: 0 });
  expect(trace.hazards()).toMatchObject([{ code: "missing-nonuniform", line: 4 }]);
  expect(trace.compare(compile(source(5), OPTIONS))).toMatchObject({
    interface: [],
    results: "different",
    firstDifference: { a: "6", b: "10" },
  });
  const { steps, values } = trace.debug([1, 0, 0]);
  const store = steps.findIndex(({ line }) => line === 4);
  expect(steps[store].variables.map((index) => values[index])).toContainEqual(
    expect.objectContaining({ name: "scaled", value: 9 }),
  );
  const scaled = trace.wave([1, 0, 0], store).lanes.map(({ variables }) => variables.at(-1)?.value);
  expect(scaled).toEqual([6, 9]);
});
