// How keystrokes are grouped into the edits whose change in cost is shown.

import { expect, test } from "vitest";
import type { Cost } from "../api/types";
import { type Costed, CostHistory, earlierLines } from "./history";

/** Each `+` in the text is one arithmetic instruction. */
function costed(text: string): Costed {
  const counts = (text: string) => ({ arithmetic: text.split("+").length - 1 });
  const lines = text.split("\n").map((text, index) => ({ file: "input", line: index + 1, counts: counts(text) }));
  const cost = { total: counts(text), indexedArrays: [], lines: lines.filter(({ counts }) => counts.arithmetic > 0) };
  return { cost: cost as unknown as Cost, files: [{ name: "input", text }] };
}

/** The text that the cost is compared with, after compiles at these seconds. Null is one that failed. */
function comparedWith(...compiles: [seconds: number, text: string | null][]) {
  const history = new CostHistory();
  for (const [seconds, text] of compiles) history.record(text === null ? null : costed(text), 1000 * seconds);
  return history.latest.value?.before?.files[0]?.text;
}

test("keystrokes are one edit until the typing pauses on text that compiles", () => {
  expect(comparedWith([0, "a"])).toBeUndefined();
  expect(comparedWith([0, "a"], [10, "a+b"], [11, "a+b+c"])).toBe("a");
  expect(comparedWith([0, "a"], [10, "a+b"], [20, "a+b+c"])).toBe("a+b");
  expect(comparedWith([0, "a"], [10, "a+b"], [11, null], [60, "a+b+c"])).toBe("a");
  expect(comparedWith([0, "a"], [10, "a+b"], [20, null], [60, "a+b+c"])).toBe("a+b");
});

test("an edit that costs nothing leaves the last change in view", () => {
  expect(comparedWith([0, "a"], [10, "a+b"], [20, "a+b // why"])).toBe("a");
});

test("lines are paired with what they were, wherever they have moved", () => {
  const pairs = earlierLines(
    costed("\nnew+\nsame+\nsame+\nedited++\nlast+"),
    costed("same+\nsame+\nedit+\nlast+\ngone+"),
  );
  expect([...pairs].map(([now, before]) => [now.line, before.line]).sort()).toEqual([
    [3, 1],
    [4, 2],
    [5, 3],
    [6, 4],
  ]);
});
