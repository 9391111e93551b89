// A folder of shaders: the paths of its files, which are read only when they are asked for.

import { signal } from "@preact/signals";
import { readText } from "../model/decode";
import type { SourceFile } from "../model/state";

/**
 * The limit on one file. No shader comes near it, and the page itself must hold the file before the compiler can refuse
 * it.
 */
export const MAX_MEGABYTES = 64;

/** What a browser can store, to reach a folder again after a reload: its handle, or the zip. */
export type FolderOrigin = FileSystemDirectoryHandle | Blob;

/** By path, with forward slashes. */
export type Listing = Map<string, () => Promise<Blob> | Blob>;

export function checkSize(name: string, size: number, megabytes = MAX_MEGABYTES): void {
  if (size > megabytes * 2 ** 20) throw new Error(`${name} is past the limit of ${megabytes} MB.`);
}

export class Folder {
  /** Sorted. */
  readonly paths = signal<string[]>([]);
  /** The shader stages, such as `ps`, of each file that has been searched for entry points. */
  readonly stages = signal(new Map<string, string[]>());
  /** When each file that was read had last been changed. */
  readonly stamps = new Map<string, number>();
  #listing: Listing = new Map();

  constructor(
    readonly name: string,
    listing: Listing,
    readonly origin: FolderOrigin | null = null,
  ) {
    this.relist(listing);
  }

  relist(listing: Listing): void {
    this.#listing = listing;
    const paths = [...listing.keys()].sort();
    if (paths.join("\n") !== this.paths.peek().join("\n")) this.paths.value = paths;
  }

  has(path: string): boolean {
    return this.#listing.has(path);
  }

  async file(path: string): Promise<Blob> {
    const open = this.#listing.get(path);
    if (!open) throw new Error(`${this.name} has no file ${path}.`);
    const file = await open();
    checkSize(path, file.size);
    return file;
  }

  /** A file that cannot be read leaves the list, so that a compile does not ask for it again. */
  async read(path: string): Promise<SourceFile> {
    try {
      const file = await this.file(path);
      const text = await readText(path, file);
      if (file instanceof File) this.stamps.set(path, file.lastModified);
      return { name: path, text, isFromDisk: true };
    } catch (error) {
      this.#listing.delete(path);
      this.relist(this.#listing);
      throw error instanceof DOMException ? new Error(`${path} could not be read.`) : error;
    }
  }
}
