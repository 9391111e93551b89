// Makes the first part of the wasm whole. `scripts/wasm/split.js` writes the patch, and gives its form.

export function applyPatch(first: Uint8Array<ArrayBuffer>, patch: WebAssembly.Module): Uint8Array<ArrayBuffer> {
  const [section] = WebAssembly.Module.customSections(patch, "patch");
  // An unoptimised build is not split.
  if (!section) return first;
  const [count = 0] = new Uint32Array(section, 0, 1);
  const edits = new Uint32Array(section, 4, 3 * count);
  const inserted = new Uint8Array(section, 4 + edits.byteLength);
  const whole = new Uint8Array(first.length + inserted.length);
  let read = 0;
  let taken = 0;
  let written = 0;
  for (let at = 0; at < count; at++) {
    const [keep = 0, drop = 0, insert = 0] = [edits[at], edits[count + at], edits[2 * count + at]];
    whole.set(first.subarray(read, read + keep), written);
    whole.set(inserted.subarray(taken, taken + insert), written + keep);
    read += keep + drop;
    taken += insert;
    written += keep + insert;
  }
  return whole.subarray(0, written);
}
