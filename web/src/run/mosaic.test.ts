// Putting a picture together from its coarse run and its bands.

import { expect, test } from "vitest";
import type { Run } from "../api/types";
import { Mosaic } from "./mosaic";

/** A run whose picture has these reds. */
function runOf(width: number, reds: number[], faultCount: number): Run {
  const texels = new Uint8Array(new Float32Array(reds.flatMap((red) => [red, 0, 0, 1])).buffer);
  const picture = { width, height: reds.length / width, texels, drawn: new Uint8Array(reds.length).fill(1) };
  const faults = [{ code: "out-of-bounds", file: "a", line: 1, column: 1, count: faultCount }];
  return { pictures: [picture], inputs: [], faults, printed: [], nonFinite: null } as unknown as Run;
}

const redsOf = ({ pictures: [picture] }: Run) =>
  [...new Float32Array(picture?.texels.buffer ?? [])].filter((_, index) => index % 4 === 0).join(" ");

test("bands replace a coarse picture in any order, and only their faults count", () => {
  const mosaic = new Mosaic([3, 3]);
  expect(redsOf(mosaic.add(runOf(2, [1, 2, 3, 4], 100), { top: 0, stride: 2 }))).toBe("1 1 2 1 1 2 3 3 4");
  expect(redsOf(mosaic.add(runOf(3, [7, 8, 9], 1), { top: 2, stride: 1 }))).toBe("1 1 2 1 1 2 7 8 9");
  const whole = mosaic.add(runOf(3, [1, 2, 3, 4, 5, 6], 2), { top: 0, stride: 1 });
  expect([redsOf(whole), whole.faults.map(({ count }) => count)]).toEqual(["1 2 3 4 5 6 7 8 9", [3]]);
});
