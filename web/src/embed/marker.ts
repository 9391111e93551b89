// The comment that marks a code block as an embed. A comment is the one mark that every documentation generator keeps.

export const TAG = "dxil-playground";

const MARKER = new RegExp(String.raw`^\s*(?://|;)[ \t]*${TAG}(?=[ \t:]|$):?(.*)\n?`, "m");
const ATTRIBUTE = /([a-z][a-z-]*)(?:=(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;

/** The attributes on a block's first line, and the source after it. Null if the block is not marked. */
export function readMarker(block: string): { attributes: Map<string, string>; source: string } | null {
  const marker = MARKER.exec(block);
  if (marker?.index !== 0) return null;
  const pairs = [...(marker[1] ?? "").matchAll(ATTRIBUTE)];
  return {
    attributes: new Map(pairs.map(([, name = "", ...values]) => [name, values.join("")])),
    source: block.slice(marker[0].length),
  };
}
