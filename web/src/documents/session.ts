// The document that this tab has open. Every change of the playground's state is stored in it, and whatever else is
// opened becomes another document.

import { signal } from "@preact/signals";
import type { Folder } from "../folders/folder";
import { FolderLinks } from "../folders/links";
import { type Notice, Playground } from "../model/playground";
import { isSameContent, type State } from "../model/state";
import { changeBetween } from "../model/text-change";
import { watch } from "../model/watch";
import { withStorage } from "../model/web-storage";
import { Library, type Loaded } from "./library";
import type { Edit } from "./outbox";
import { type Header, type Label, newId } from "./store";

/** An edit that removes more characters than this leaves the text from before it in the history. */
const SMALL_LOSS = 8;

const BOOKMARK_KEY = "dxil-playground tab";

/** What a tab had open, kept through a reload. */
export interface Bookmark {
  id: string;
  revision: string;
  /** Whether this tab wrote that revision. */
  isOwn: boolean;
}

export function readBookmark(): Bookmark | null {
  return withStorage(() => JSON.parse(sessionStorage.getItem(BOOKMARK_KEY) ?? "null") as Bookmark | null);
}

interface Creation {
  folder?: Folder;
  isExample?: boolean;
}

export class Session {
  readonly playground = new Playground(null);
  readonly library = new Library((edit, header) => this.#onStored(edit, header));
  readonly folders = new FolderLinks(this.library.store);
  readonly label = signal<Label>({ id: "", name: "", folder: null, isExample: false });

  #revision = "";
  #writer = "";
  #isOwn = false;
  #state = this.playground.state.peek();

  constructor() {
    watch(
      () => this.playground.state.value,
      (state) => this.#record(state),
    );
    this.playground.derive = (state, how) => {
      const back = this.wayBack();
      this.create(state, `${this.label.peek().name}, ${how}`);
      this.playground.notice.value = { text: `Opened a new document, “${this.label.peek().name}”.`, action: back };
    };
  }

  /** Opens a state as a new document. */
  create(state: State, name: string, { folder, isExample = false }: Creation = {}): void {
    const edit = this.library.add(state, { name, isExample, folder: folder ? this.folders.add(folder) : null });
    this.#show({ label: edit, revision: edit.revision, state }, false, folder);
  }

  /** Tells whether there is such a document. Throws `FormatError`. */
  async open(id: string): Promise<boolean> {
    const loaded = await this.library.read(id);
    if (loaded) await this.resume(loaded, false);
    return loaded !== null;
  }

  /** Shows a stored document, with its folder if the browser still allows that. */
  async resume(loaded: Loaded, isOwn: boolean): Promise<void> {
    const { folder } = loaded.label;
    this.#show(loaded, isOwn, folder ? await this.folders.find(folder) : null);
    this.#save(this.#revision, false);
  }

  #show(
    { label: { id, name, folder, isExample }, revision, state }: Loaded,
    isOwn: boolean,
    source?: Folder | null,
  ): void {
    this.#state = state;
    this.#revision = revision;
    this.#writer = newId();
    this.#isOwn = isOwn;
    this.label.value = { id, name, folder, isExample };
    this.#writeBookmark();
    this.playground.load(state, source);
  }

  /** Gives the open document a folder to read from, in place of the one that it had. */
  connect(folder: Folder): void {
    const label = this.label.peek();
    this.label.value = { ...label, folder: this.folders.add(folder, label.folder?.id) };
    this.playground.folder.value = folder;
    this.playground.recompile();
  }

  /** Makes an earlier state the latest. The one that it replaces stays in the history. */
  revert(state: State): void {
    this.#writer = newId();
    this.playground.load(state, this.playground.folder.peek());
  }

  async rename(id: string, name: string): Promise<void> {
    if (id === this.label.peek().id) this.label.value = { ...this.label.peek(), name, isExample: false };
    await this.library.rename(id, name);
  }

  /** The action that reopens the document that is open now. */
  wayBack(): Notice["action"] {
    const { id, name } = this.label.peek();
    const revision = this.#revision;
    const run = async () => {
      await this.library.outbox.flush();
      // The store may have put a new document's state under the id of its twin.
      const version = await this.library.store.version(revision).catch(() => undefined);
      await this.open(version?.document ?? id);
    };
    return id === "" ? undefined : { label: `Back to “${name}”`, run };
  }

  #record(state: State): void {
    const before = this.#state;
    if (state === before) return;
    this.#state = state;
    const base = this.#revision;
    if (!isSameContent(before, state)) {
      this.#revision = newId();
      this.#isOwn = true;
      if (this.label.peek().isExample) this.label.value = { ...this.label.peek(), isExample: false };
      this.#writeBookmark();
    }
    this.#save(base, losesText(before, state));
  }

  #save(base: string, keepsBase: boolean): void {
    const write = { base, revision: this.#revision, writer: this.#writer, keepsBase, time: Date.now() };
    this.library.outbox.add({ ...this.label.peek(), ...write, state: this.#state });
  }

  /** Follows the open document to where the store put it. */
  #onStored(edit: Edit, header: Header): void {
    const label = this.label.peek();
    const isTwin = header.revision !== edit.revision;
    if (edit.id !== label.id || (isTwin && this.#revision !== edit.revision)) return;
    if (header.id === label.id && (header.name === label.name || edit.name !== label.name)) return;
    if (isTwin) this.#revision = header.revision;
    this.label.value = { ...label, id: header.id, name: header.name };
    this.#writeBookmark();
    if (header.id !== label.id && edit.base !== null && edit.base !== edit.revision) {
      this.playground.notice.value = {
        text: `Another tab has changed “${label.name}”. Your text goes on as “${header.name}”.`,
      };
    }
  }

  #writeBookmark(): void {
    const bookmark: Bookmark = { id: this.label.peek().id, revision: this.#revision, isOwn: this.#isOwn };
    withStorage(() => sessionStorage.setItem(BOOKMARK_KEY, JSON.stringify(bookmark)));
  }
}

function losesText(before: State, after: State): boolean {
  if (before.files === after.files) return false;
  const texts = new Map(after.files.map(({ name, text }) => [name, text]));
  return before.files.some(({ name, text, isFromDisk }) => {
    const now = texts.get(name) ?? "";
    if (now === text || (isFromDisk && !texts.has(name))) return false;
    const { from, to } = changeBetween(text, now);
    return to - from > SMALL_LOSS || (to > from && to - from === text.length);
  });
}
