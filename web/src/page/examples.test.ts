// What every example of the gallery must hold to.

import { beforeAll, expect, test } from "vitest";
import { compile, init, type Trace } from "../api";
import { TABS } from "../model/state";
import { type Example, EXAMPLE_GROUPS } from "./examples";

const traces = new Map<Example, Trace>();

beforeAll(async () => {
  await init();
  for (const example of EXAMPLE_GROUPS.flatMap(({ examples }) => examples)) {
    const [input, ...includes] = example.state.files;
    const files = Object.fromEntries(includes.map(({ name, text }) => [name, text]));
    traces.set(example, compile(input.text, { args: example.state.flags.split(" "), files }));
  }
}, 120_000);

test("only the examples of what goes wrong have findings", () => {
  const findings = [...traces].flatMap(([{ title }, { diagnostics }]) =>
    diagnostics.map(({ message }) => `${title}: ${message}`),
  );
  expect(findings).toMatchInlineSnapshot(`
    [
      "Mistakes in the source: implicit truncation of 'float4' to 'float3'",
      "Mistakes in the source: use of undeclared identifier 'color'; did you mean 'colour'?",
      "Mistakes in the source: 'z' is not a swizzle of 'float2': it is out of bounds",
      "An array runs into its neighbour: resource Layers at register 0 overlaps with resource Mask at register 2 in space 0",
      "A counter goes both ways: RWStructuredBuffers may increment or decrement their counters, but not both.",
      "A counter goes both ways: RWStructuredBuffers may increment or decrement their counters, but not both.",
      "Two resources share a register: resource History at register 0 overlaps with resource Latest at register 3 in space 0",
      "Root parameters overlap: resource UAV (space=0, registers=[2, 2]) overlaps with resource UAV (space=0, registers=[0, 3])",
      "The root signature misses a register: UAV register 2 in space 0 does not have a binding in the Root Signature",
      "A typed buffer on a root descriptor: UAV at register 0 and space 0 is bound to a texture or typed buffer. UAV root descriptors can only be Raw or Structured buffers.",
      "A stage is denied its bindings: Shader has root bindings but root signature uses a DENY flag to disallow root binding access to the shader stage.",
    ]
  `);
});

test("each example opens at a tab that exists, and at a pass that changes it", () => {
  for (const [{ title, state }, { stages }] of traces) {
    expect(TABS, title).toContain(state.view.tab);
    if (state.stage) expect(stages.find(({ name }) => name === state.stage)?.changed, title).toBe(true);
  }
});

test("at least 95% of each example's final instructions lead back to a source line", () => {
  for (const [{ title }, trace] of traces) {
    if (!trace.ok) continue;
    const listing = trace.ask({ kind: "listing", stage: trace.stages.length - 1 });
    const lines = listing?.sourceLines.filter((_, index) => listing.instructions[index] !== -1) ?? [];
    expect.soft(lines.filter((line) => line > 0).length / lines.length, title).toBeGreaterThanOrEqual(0.95);
  }
});
