// Reading and editing a line of flags.

import { expect, test } from "vitest";
import { flagValue, withFlag } from "./flags";

test.each(["-T cs_6_6", "/T cs_6_6", "-Tcs_6_6", "-T=cs_6_6 -Od", "-T ps_6_0 -T cs_6_6"])(
  "finds the target in %s",
  (flags) => {
    expect(flagValue(flags, "T")).toBe("cs_6_6");
  },
);

test("does not mistake a value for a flag", () => {
  expect(flagValue("-D A-Tb -I dir/Textures", "T")).toBeNull();
});

test("sets a flag in place, adds it at the end, or removes it", () => {
  expect(withFlag("/Tcs_6_0 -Od", "T", "ps_6_6")).toBe("-T ps_6_6 -Od");
  expect(withFlag("-Od", "E", "$&")).toBe("-Od -E $&");
  expect(withFlag("-x ir -Od", "x", null)).toBe("-Od");
});
