// The patch that turns the wasm's first part into the whole.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { applyPatch } from "./patch";

test("the two parts of the wasm make a module with all that the whole has", () => {
  const [first, rest, whole] = ["first", "rest", "bg"].map((part) => readFileSync(`pkg/dxil_${part}.wasm`));
  const joined = applyPatch(first, new WebAssembly.Module(rest));
  expect(WebAssembly.validate(first) && WebAssembly.validate(joined)).toBe(true);
  expect(Buffer.compare(joined, whole)).toBe(0);
});
