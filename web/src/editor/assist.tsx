// Completion and hover for HLSL, from the compiler's reference tables.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionSource,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { type EditorState, type Extension, Facet, Prec } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap } from "@codemirror/view";
import type { Reference, Term } from "../api/types";
import { HLSL_KEYWORDS } from "./languages";
import { tooltip } from "./tooltip";

const completionSource = Facet.define<CompletionSource>();

/**
 * The list of completions, which `hlslAssist` fills. It must stay in the editor whatever the language, since its timers
 * outlive it. Nothing is chosen until the user chooses, so Enter starts a new line. Tab takes the first.
 */
export const completion: Extension = [
  autocompletion({
    override: [(context) => context.state.facet(completionSource)[0]?.(context) ?? null],
    icons: false,
    selectOnOpen: false,
    interactionDelay: 0,
  }),
  Prec.high(keymap.of([{ key: "Tab", run: acceptChosenOrFirst }])),
];

export function hlslAssist(reference: Reference): Extension {
  const options = (terms: Term[]): Completion[] =>
    terms.map(({ name, detail, help }) => ({ label: name, info: [detail, help].filter(Boolean).join("\n") }));
  const methods = options(reference.methods);
  const words = [...options(reference.intrinsics), ...HLSL_KEYWORDS.map((label) => ({ label }))];
  const afterColon = [...options(reference.semantics), ...words];

  function complete(context: CompletionContext) {
    const word = context.matchBefore(/[A-Za-z_]\w*/);
    const from = word?.from ?? context.pos;
    // One letter is more often a swizzle or a short name than the start of something long.
    if ((context.pos - from < 2 && !context.explicit) || isInText(context.state, context.pos)) return null;
    const mark = markBefore(context.state, from);
    const candidates = mark === "." ? methods : mark === ":" ? afterColon : words;
    const typed = word?.text.toLowerCase() ?? "";
    // A word that is whole needs no list, which would take the arrow keys from the editor.
    if (!context.explicit && (mark === "#" || candidates.some(({ label }) => label === word?.text))) return null;
    // Loose matches would offer an intrinsic for every name of the user's own.
    return { from, options: candidates.filter(({ label }) => label.toLowerCase().startsWith(typed)) };
  }

  const hover = hoverTooltip(({ state }, position) => {
    const range = state.wordAt(position);
    if (!range || isInText(state, position)) return null;
    const word = state.sliceDoc(range.from, range.to);
    const mark = markBefore(state, range.from);
    const semantic = word.replace(/\d+$/, "").toLowerCase();
    const term =
      (mark === "." ? reference.methods : reference.intrinsics).find(({ name }) => name === word) ??
      reference.semantics.find(({ name }) => mark === ":" && name.toLowerCase() === semantic);
    return term ? tooltip(range.from, range.to, <TermHelp term={term} />) : null;
  });

  return [completionSource.of(complete), hover];
}

function acceptChosenOrFirst(view: EditorView): boolean {
  return acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));
}

function TermHelp({ term }: { term: Term }) {
  return (
    <>
      <strong class="mono">{term.name}</strong>
      {term.detail && <pre>{term.detail}</pre>}
      {term.help && <p>{term.help}</p>}
    </>
  );
}

/** The last character before a position on its line, spaces aside. */
function markBefore(state: EditorState, position: number): string {
  return state.sliceDoc(state.doc.lineAt(position).from, position).trimEnd().slice(-1);
}

function isInText(state: EditorState, position: number): boolean {
  return ["comment", "string"].includes(syntaxTree(state).resolveInner(position, -1).name);
}
