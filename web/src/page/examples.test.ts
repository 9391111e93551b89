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
  expect(findings).toMatchInlineSnapshot();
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
