// Takes the layout of the surrounding markup out of inline source.

/** Removes the blank lines at both ends, and the indentation that all other lines share. */
export function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(shared)).join("\n");
}
