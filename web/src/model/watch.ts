// Connects signals to what is not a component, such as an editor.

import { effect, untracked } from "@preact/signals";

/** Runs `act` at once, and again whenever a signal that `read` reads changes. Returns the function that stops it. */
export function watch<T>(read: () => T, act: (value: T) => void): () => void {
  return effect(() => {
    const value = read();
    untracked(() => act(value));
  });
}
