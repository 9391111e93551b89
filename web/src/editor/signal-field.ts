// Brings a signal into an editor's state, where gutters and decorations can read it.

import { StateEffect, StateField, type Transaction } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";
import type { ReadonlySignal } from "@preact/signals";

/** A field that holds the signal's value. */
export function signalField<T>(source: ReadonlySignal<T>): StateField<T> {
  const set = StateEffect.define<{ value: T }>();
  const sentBy = ({ effects }: Transaction) =>
    effects.find((effect): effect is StateEffect<{ value: T }> => effect.is(set));
  return StateField.define({
    create: () => source.peek(),
    update: (value, transaction) => (sentBy(transaction)?.value ?? { value }).value,
    provide: (field) =>
      ViewPlugin.define((view) => {
        let isDestroyed = false;
        const catchUp = () => {
          const value = source.peek();
          if (!isDestroyed && view.state.field(field) !== value) view.dispatch({ effects: set.of({ value }) });
        };
        // A signal may change during an update of the editor, which cannot then take another.
        const stop = source.subscribe(() => queueMicrotask(catchUp));
        return {
          destroy() {
            isDestroyed = true;
            stop();
          },
        };
      }),
  });
}
