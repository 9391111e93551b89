// The list of completions and its keys. What fills it is in `language/`.

import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import { type Extension, Facet, Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

export const completionSource = Facet.define<CompletionSource>();

/**
 * It must stay in the editor whatever the language, since its timers outlive it. Nothing is chosen until the user
 * chooses, so Enter starts a new line. Tab takes the first.
 */
export const completion: Extension = [
  autocompletion({
    override: [(context) => context.state.facet(completionSource)[0]?.(context) ?? null],
    icons: false,
    selectOnOpen: false,
    interactionDelay: 0,
    activateOnTypingDelay: 0,
  }),
  Prec.high(keymap.of([{ key: "Tab", run: acceptChosenOrFirst }])),
];

function acceptChosenOrFirst(view: EditorView): boolean {
  return acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));
}
