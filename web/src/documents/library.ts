// All documents: those in the store, with the edits in the outbox laid over them.

import type { State } from "../model/state";
import { readDocument } from "../share/document";
import { type Edit, firstEdit, Outbox, previewOf } from "./outbox";
import { DAYS_IN_TRASH, type Header, type Label, Store } from "./store";

export interface Listed extends Header {
  isUnsaved?: true;
}

export interface Loaded {
  label: Label;
  revision: string;
  state: State;
}

export class Library {
  readonly store = new Store();
  readonly outbox: Outbox;
  /** The edits of deleted documents that the store never took. */
  readonly #trashedEdits = new Map<string, Edit[]>();

  constructor(onStored: (edit: Edit, header: Header) => void) {
    this.outbox = new Outbox(this.store, onStored);
  }

  /** The most recently changed first, with those in the trash. */
  async list(): Promise<Listed[]> {
    await this.outbox.flush();
    const stored = await this.store.headers().catch(() => []);
    const listed = new Map<string, Listed>(stored.map((header) => [header.id, header]));
    for (const edit of [...this.outbox.edits, ...[...this.#trashedEdits.values()].flat()]) {
      const { id, name, folder, isExample, revision, state, time } = edit;
      if (edit.base === revision) continue;
      const deleted = this.#trashedEdits.has(id) ? time : null;
      const rest = { openedAs: null, preview: previewOf(state), changed: time, shown: time, deleted };
      listed.set(id, { id, name, folder, isExample, revision, ...rest, isUnsaved: true });
    }
    return [...listed.values()].sort((a, b) => b.changed - a.changed);
  }

  /** The latest state of a document, or null if there is no such document. Throws `FormatError`. */
  async read(id: string): Promise<Loaded | null> {
    await this.outbox.flush();
    const edit = this.outbox.edits.findLast((edit) => edit.id === id);
    if (edit) return { label: edit, revision: edit.revision, state: edit.state };
    const header = await this.store.header(id).catch(() => undefined);
    const version = header && (await this.store.version(header.revision));
    return header && version ? { label: header, revision: header.revision, state: readDocument(version.json) } : null;
  }

  /** Stores a new document, and gives its first edit. */
  add(state: State, label: Omit<Label, "id">): Edit {
    const edit = firstEdit(state, label);
    this.outbox.add(edit);
    return edit;
  }

  async rename(id: string, name: string): Promise<void> {
    await this.outbox.flush();
    this.outbox.rename(id, name);
    await this.#change(id, { name, openedAs: null, isExample: false });
  }

  /** Gives the id of the copy. */
  async duplicate(id: string): Promise<string | null> {
    const original = await this.read(id);
    if (!original) return null;
    const { name, folder } = original.label;
    const copy = this.add(original.state, { name: `${name} copy`, folder, isExample: false });
    // Without this, a second copy would be taken for the first.
    await this.outbox.flush();
    await this.#change(copy.id, { openedAs: null });
    return copy.id;
  }

  async trash(id: string): Promise<void> {
    await this.outbox.flush();
    const unsaved = this.outbox.withdraw(id);
    if (unsaved.length > 0) this.#trashedEdits.set(id, unsaved);
    await this.#change(id, { deleted: Date.now() });
  }

  async restore(id: string): Promise<void> {
    for (const edit of this.#trashedEdits.get(id) ?? []) this.outbox.add(edit);
    this.#trashedEdits.delete(id);
    await this.#change(id, { deleted: null, isExample: false });
  }

  async emptyTrash(): Promise<void> {
    this.#trashedEdits.clear();
    await this.store.erase(() => true);
  }

  expireTrash(): Promise<void> {
    const limit = Date.now() - DAYS_IN_TRASH * 24 * 60 * 60 * 1000;
    return this.store.erase(({ deleted }) => deleted !== null && deleted < limit);
  }

  /** A document that the store never took has nothing there to change. */
  async #change(id: string, change: Partial<Header>): Promise<void> {
    if (await this.store.header(id).catch(() => undefined)) await this.store.change(id, change);
  }
}
