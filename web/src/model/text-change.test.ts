// The one replacement that turns a text into another.

import { expect, test } from "vitest";
import { changeBetween } from "./text-change";

test("a change in a long text is as short as it can be", () => {
  const text = "ab".repeat(1000);
  for (const at of [0, 511, 512, 1024, 1488, 1999]) {
    const edited = `${text.slice(0, at)}X${text.slice(at + 1)}`;
    expect(changeBetween(text, edited)).toEqual({ from: at, to: at + 1, insert: "X" });
  }
  expect(changeBetween(text, `${text}ab`)).toEqual({ from: 2000, to: 2000, insert: "ab" });
});
