import { beforeAll, expect, test } from "vitest";
import { checkLinkage, compile, init, reference } from ".";

const SOURCE =
  '#include "size.hlsli"\nRWBuffer<uint> Out : register(u1);\n[numthreads(SIZE, 1, 1)] void main() { Out[0] = 7; }';
const OPTIONS = { args: ["-T", "cs_6_6"], files: { "size.hlsli": "#define SIZE 48" } };

beforeAll(() => init());

test("a trace has the verdict, the stages and the container", () => {
  const trace = compile(SOURCE, OPTIONS);
  expect(trace).toMatchObject({ ok: true, target: "cs_6_6", diagnostics: [], language: "hlsl" });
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
