// What a feature adds to one of the editors, for as long as it likes.

import type { Extension } from "@codemirror/state";
import { signal } from "@preact/signals";

export class Extensions {
  readonly all = signal<Extension[]>([]);

  /** Returns the function that removes it. */
  add(extension: Extension): () => void {
    this.all.value = [...this.all.peek(), extension];
    return () => (this.all.value = this.all.peek().filter((other) => other !== extension));
  }
}
