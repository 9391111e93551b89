// The server's completions, as the list shows them while a word is typed.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { completionSource } from "../completion";
import { at, type Connection, offsetOf } from "./connection";

/** After these the list opens at once. Elsewhere one letter is more often a short name than the start of a long one. */
const OPENER = /(\.|::|#\s*include\s*["<][^">]*)$/;

export function complete(connection: Connection): Extension {
  return completionSource.of(async (context) => {
    const { state, pos, explicit } = context;
    const start = context.matchBefore(/\w*/)?.from ?? pos;
    const isOpened = OPENER.test(state.sliceDoc(state.doc.lineAt(start).from, start));
    if (!explicit && !isOpened && pos - start < 2) return null;
    const list = await connection.quietly("completion", at(state, pos));
    if (!list) return null;
    const edit = list.items[0]?.textEdit;
    const from = edit && "range" in edit ? offsetOf(state.doc, edit.range.start) : start;
    const options = list.items.map(({ label, detail, documentation }) => ({
      label,
      info: [detail, documentation].filter(Boolean).join("\n"),
    }));
    return narrowed(options, from, context, list.isIncomplete ? null : state.sliceDoc(from, pos));
  });
}

/** `all` has every completion of a word that starts with `stem`. With no stem, each key needs a new list. */
function narrowed(all: Completion[], from: number, context: CompletionContext, stem: string | null): CompletionResult {
  const typed = context.state.sliceDoc(from, context.pos);
  // A word that is whole needs no list, which would take the arrow keys from the editor.
  const isWhole = !context.explicit && all.some(({ label }) => label === typed);
  // Loose matches would offer an intrinsic for every new name.
  const options = isWhole ? [] : all.filter(({ label }) => label.toLowerCase().startsWith(typed.toLowerCase()));
  return {
    from,
    options,
    filter: false,
    getMatch: () => [0, typed.length],
    update(_, from, to, context) {
      const word = context.state.sliceDoc(from, to);
      return stem !== null && word.startsWith(stem) && /^\w+$/.test(word) ? narrowed(all, from, context, stem) : null;
    },
  };
}
