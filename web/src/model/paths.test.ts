// The normal form of paths, and the search for include folders.

import { expect, test } from "vitest";
import { findIncludeFolder, normalPath, withoutEnding } from "./paths";

test("a path has one normal form", () => {
  expect([".\\a//b\\..\\c.h", "../../a", "/a/./b"].map(normalPath)).toEqual(["a/c.h", "../../a", "/a/b"]);
  expect(["a.b/c", "a/b.ps.hlsl", ".h"].map(withoutEnding)).toEqual(["a.b/c", "a/b.ps", ".h"]);
});

test("an include's folder is found by whole names, nearest to the input first", () => {
  const paths = ["top.h", "old/lib/Math.h", "src/lib/Math.h", "src/mylib/other.h"];
  expect(findIncludeFolder("LIB\\math.h", paths, "src/fx/a.hlsl")).toBe("src");
  expect(findIncludeFolder("top.h", paths, "src/fx/a.hlsl")).toBe(".");
  expect(findIncludeFolder("lib/other.h", paths, "a.hlsl")).toBeNull();
});
