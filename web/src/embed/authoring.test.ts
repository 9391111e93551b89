// How an embed's attributes and inline source are read.

import { expect, test } from "vitest";
import { dedent } from "./dedent";
import { readMarker } from "./marker";
import { DEFAULT_APPEARANCE, readAppearance } from "./options";

test("only a block's first line can mark it", () => {
  expect(readMarker("; dxil-playground\nret")).toEqual({ attributes: new Map(), source: "ret" });
  expect(readMarker("\n//dxil-playground: pass=gvn readonly\n\nx")).toEqual({
    attributes: new Map(Object.entries({ pass: "gvn", readonly: "" })),
    source: "\nx",
  });
  for (const block of ["x\n// dxil-playground", "// dxil-playgrounds", "npx dxil-playground", ""]) {
    expect(readMarker(block)).toBeNull();
  }
});

test("values that are not understood stand for the defaults", () => {
  expect(readAppearance((name) => (name === "readonly" ? null : "nonsense"))).toEqual(DEFAULT_APPEARANCE);
  expect(readAppearance((name) => (name === "panes" ? "IR, later passes" : null)).panes).toEqual(["passes", "ir"]);
});

test("inline source loses the markup's indentation, and keeps its own", () => {
  expect(dedent("\n\n    a {\n\n      b\n    }\n  ")).toBe("a {\n\n  b\n}");
  expect(dedent(" a ")).toBe("a");
  expect(dedent(" \n ")).toBe("");
});
