// The rows of a diff in the IR pane.

import { expect, test } from "vitest";
import { buildRows, changeStarts } from "./rows";

test("removed lines stand where they stood, and have no number", () => {
  const removed = [
    { before: 1, lines: ["first"], instructions: [7] },
    { before: 4, lines: ["last"], instructions: [-1] },
  ];
  const rows = buildRows("a\nb\nc", null, { added: [1], changed: [3], removed });
  expect(rows.map(({ text, line, change, instruction }) => [text, line, change, instruction])).toEqual([
    ["first", null, "removed", 7],
    ["a", 1, "added", null],
    ["b", 2, null, null],
    ["c", 3, "changed", null],
    ["last", null, "removed", null],
  ]);
  expect(changeStarts(rows)).toEqual([0, 3]);
});
