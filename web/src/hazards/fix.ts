// Applies a hazard's fix to the document.

import type { Fix } from "../api/types";
import { isSameFile } from "../model/paths";
import type { Playground } from "../model/playground";

/** The places of the edits are in the text that was last compiled, so nothing is done if that has changed since. */
export function applyFix(playground: Playground, { title, edits }: Fix): void {
  const { files } = playground.state.peek();
  const [first] = edits;
  if (!first || playground.result.peek()?.source.files !== files) return;
  // The editor can undo only what happens to its open file.
  playground.showPlace(first.place);
  for (const [index, file] of files.entries()) {
    const own = edits.filter(({ place }) => isSameFile(place.file, file.name));
    if (own.length > 0) playground.editFile(index, edited(file.text, own));
  }
  const fixed = playground.state.peek().files;
  const undo = () => {
    const isUntouched = playground.state.peek().files === fixed;
    if (isUntouched) playground.update({ files });
    playground.notice.value = isUntouched ? null : { text: "The text has changed since. Use the editor’s own undo." };
  };
  playground.notice.value = { text: `Applied: ${title}.`, action: { label: "Undo", run: undo } };
}

function edited(text: string, edits: Fix["edits"]): string {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const offset = (line: number, column: number) => (starts[line - 1] ?? text.length) + column - 1;
  const changes = edits.map(({ place, text }) => ({
    from: offset(place.line, place.column),
    to: offset(place.endLine, place.endColumn),
    text,
  }));
  return changes
    .sort((a, b) => a.from - b.from)
    .reduceRight((whole, { from, to, text }) => whole.slice(0, from) + text + whole.slice(to), text);
}
