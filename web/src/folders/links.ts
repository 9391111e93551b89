// Finds a document's folder again: in memory, or after a reload through its stored handle or zip.

import { type Label, newId, type Store } from "../documents/store";
import type { Folder } from "./folder";
import { fromOrigin } from "./sources";

type Link = NonNullable<Label["folder"]>;

export class FolderLinks {
  readonly #open = new Map<string, Folder>();

  constructor(private readonly store: Store) {}

  add(folder: Folder, id = newId()): Link {
    this.#open.set(id, folder);
    // If it cannot be stored, the document still has every file that was read, and the page asks for the folder.
    if (folder.origin) this.store.putFolder(id, folder.origin).catch(() => undefined);
    return { id, name: folder.name };
  }

  /** Null if it is out of reach. With `mayAsk`, which needs a click, the browser may ask the user for access. */
  async find({ id, name }: Link, mayAsk = false): Promise<Folder | null> {
    const known = this.#open.get(id);
    if (known) return known;
    try {
      const origin = await this.store.folder(id);
      if (!origin) return null;
      const access =
        origin instanceof Blob ? "granted" : await (mayAsk ? origin.requestPermission() : origin.queryPermission());
      if (access !== "granted") return null;
      const folder = await fromOrigin(name, origin);
      this.#open.set(id, folder);
      return folder;
    } catch {
      return null;
    }
  }
}
