// The editor's own indentation gives way to text that is typed out in full.

import { readdirSync, readFileSync } from "node:fs";
import { insertNewlineAndIndent } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { firstCharacter, indentation } from "./indentation";
import { hlsl } from "./languages";

function typed(text: string): string {
  let state = EditorState.create({ extensions: [hlsl, indentation] });
  // Only the first character after a line break is special, so the rest of a line goes in at once.
  for (const [key] of text.matchAll(/\n|(?<=^|\n).|.+/g)) {
    const end = state.doc.length;
    if (key === "\n") insertNewlineAndIndent({ state, dispatch: (transaction) => (state = transaction.state) });
    else state = state.update(firstCharacter(state, end, end, key) ?? state.replaceSelection(key)).state;
  }
  return state.doc.toString();
}

test.each(readdirSync("examples").filter((name) => /\.hlsli?$/.test(name)))("typing %s gives its text", (name) => {
  const text = readFileSync(`examples/${name}`, "utf8");
  expect(typed(text)).toBe(text);
});
