// The writes that are on their way to the store. One leaves only once it is stored, so a failure loses nothing.
// A page that is closing cannot wait for IndexedDB: it leaves its outbox in local storage, for the next page to take
// over.

import { signal } from "@preact/signals";
import type { State } from "../model/state";
import { readDocument, writeDocument } from "../share/document";
import { withStorage } from "../model/web-storage";
import { type Header, type Label, newId, type Store, type Write } from "./store";

/** The delay before a write, which keeps storage off the path of a keystroke. */
const DELAY_MS = 250;

const JOURNAL_PREFIX = "dxil-playground unsaved ";

export interface Edit extends Omit<Write, "json" | "preview"> {
  state: State;
}

export class Outbox {
  /** Why the last attempt failed; null if it did not. */
  readonly failure = signal<Error | null>(null);
  /** Counts the writes that were stored. */
  readonly stored = signal(0);

  readonly #store: Store;
  readonly #onStored: (edit: Edit, header: Header) => void;
  readonly #journal = JOURNAL_PREFIX + newId();
  #edits: Edit[] = [];
  #inFlight: Edit | null = null;
  /** The keys in local storage whose contents are now among the edits. */
  #adopted: string[] = [];
  #flushing = Promise.resolve();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(store: Store, onStored: (edit: Edit, header: Header) => void) {
    this.#store = store;
    this.#onStored = onStored;
    addEventListener("pagehide", () => this.#writeJournal());
    document.addEventListener("visibilitychange", () => {
      this.#writeJournal();
      void this.flush();
    });
    addEventListener("beforeunload", (event) => {
      if (this.#edits.some(isWork) && !this.#writeJournal()) event.preventDefault();
    });
  }

  /** Oldest first. */
  get edits(): readonly Edit[] {
    return this.#edits;
  }

  add(edit: Edit): void {
    const last = this.#edits.at(-1);
    const isViewOnly = edit.base === edit.revision;
    const followsLast = last && last !== this.#inFlight && last.revision === edit.base && last.writer === edit.writer;
    // The state in which a document was opened is a version of its own.
    if (followsLast && (isViewOnly || (last.base !== null && !edit.keepsBase))) {
      this.#edits.splice(-1, 1, { ...edit, base: last.base, keepsBase: last.keepsBase });
    } else {
      this.#edits.push(edit);
    }
    this.#timer ??= setTimeout(() => void this.flush(), DELAY_MS);
  }

  /** Takes over edits that were found under a key of local storage. The key goes once they are safe elsewhere. */
  adopt(key: string, edits: Edit[]): void {
    this.#edits.push(...edits);
    this.#adopted.push(key);
  }

  adoptJournals(): void {
    const keys = withStorage(() => Object.keys(localStorage))?.filter((key) => key.startsWith(JOURNAL_PREFIX));
    for (const key of keys ?? []) {
      const edits = withStorage(() => (JSON.parse(localStorage.getItem(key) ?? "[]") as Write[]).map(toEdit));
      if (edits) this.adopt(key, edits);
    }
  }

  rename(id: string, name: string): void {
    for (const edit of this.#edits) if (edit.id === id) edit.name = name;
  }

  /** Takes a document's edits out, and gives them. */
  withdraw(id: string): Edit[] {
    const withdrawn = this.#edits.filter((edit) => edit.id === id);
    this.#edits = this.#edits.filter((edit) => edit.id !== id);
    return withdrawn;
  }

  /** Tries to store all that is waiting. It never rejects: `failure` tells. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return (this.#flushing = this.#flushing.then(() => this.#storeAll()));
  }

  async #storeAll(): Promise<void> {
    const failures = new Map<string, Error>();
    // A document that is too large must not hold up the others.
    const next = () => this.#edits.find(({ id }) => !failures.has(id)) ?? null;
    while ((this.#inFlight = next())) {
      const edit = this.#inFlight;
      try {
        const header = await this.#store.write(toWrite(edit));
        this.#edits = this.#edits.filter((other) => other !== edit);
        if (header) this.#onStored(edit, header);
        this.stored.value++;
      } catch (error) {
        failures.set(edit.id, error as Error);
      }
    }
    this.failure.value = [...failures.values()][0] ?? null;
    this.#writeJournal();
  }

  /** Tells whether the browser took it. */
  #writeJournal(): boolean {
    const write = () => {
      if (this.#edits.length === 0) localStorage.removeItem(this.#journal);
      else localStorage.setItem(this.#journal, JSON.stringify(this.#edits.map(toWrite)));
      for (const key of this.#adopted.splice(0)) localStorage.removeItem(key);
      return true;
    };
    return withStorage(write) ?? false;
  }
}

export function firstEdit(state: State, label: Omit<Label, "id">): Edit {
  return {
    ...label,
    id: newId(),
    base: null,
    revision: newId(),
    writer: newId(),
    keepsBase: false,
    time: Date.now(),
    state,
  };
}

function isWork({ base, revision, isExample }: Edit): boolean {
  return base !== revision && !isExample;
}

function toWrite({ state, ...edit }: Edit): Write {
  return { ...edit, json: writeDocument(state), preview: previewOf(state) };
}

function toEdit(write: Write): Edit {
  return { ...write, state: readDocument(write.json) };
}

export function previewOf({ binary, flags, files }: State): string {
  return binary
    ? "A compiled shader"
    : `${flags}  ${files[0].text.slice(0, 400).replace(/\s+/g, " ").slice(0, 160)}`.trim();
}
