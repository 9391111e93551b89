// The ways in which a folder reaches the page: as a handle, a list of files, a dropped entry or a zip.

import { normalPath, withoutEnding } from "../model/paths";
import { checkSize, Folder, type FolderOrigin, type Listing } from "./folder";

const MAX_FILES = 100_000;
const MAX_ZIP_MEGABYTES = 512;

/** Paths that are not listed, such as `.git`. They are large, and hold no shaders. */
const SKIPPED = /(^|\/)(\.[^/]*|node_modules|__MACOSX)(\/|$)/;

function add(listing: Listing, path: string, open: () => Promise<Blob> | Blob): void {
  if (SKIPPED.test(path) || /[\r\n]/.test(path)) return;
  if (listing.size >= MAX_FILES)
    throw new Error(`The folder is past the limit of ${MAX_FILES} files. Open a part of it.`);
  listing.set(path, open);
}

/** Asks the user for a folder. Where the browser gives a handle, changes on disk can be followed. */
export async function pickFolder(): Promise<Folder | null> {
  if ("showDirectoryPicker" in window) {
    const isCancel = (error: Error) => (error.name === "AbortError" ? null : Promise.reject(error));
    const handle = await showDirectoryPicker({ id: "shaders" }).catch(isCancel);
    return handle && fromOrigin(handle.name, handle);
  }
  const files = await pickFiles({ webkitdirectory: true });
  const listing: Listing = new Map();
  for (const file of files) add(listing, file.webkitRelativePath.replace(/^.*?\//, ""), () => file);
  return files[0] ? new Folder(files[0].webkitRelativePath.replace(/\/.*/, ""), listing) : null;
}

export function pickFiles(options: { multiple: boolean } | { webkitdirectory: true }): Promise<File[]> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement("input"), { type: "file" }, options);
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

export async function fromOrigin(name: string, origin: FolderOrigin): Promise<Folder> {
  return new Folder(name, await (origin instanceof Blob ? listZip(name, origin) : listHandle(origin)), origin);
}

export async function fromZip(zip: File): Promise<Folder> {
  checkSize(zip.name, zip.size, MAX_ZIP_MEGABYTES);
  // A copy stays as it is when the file on disk changes.
  return fromOrigin(withoutEnding(zip.name), new Blob([await zip.arrayBuffer()]));
}

export async function listHandle(
  folder: FileSystemDirectoryHandle,
  prefix = "",
  listing: Listing = new Map(),
): Promise<Listing> {
  for await (const [name, handle] of folder.entries()) {
    if (handle.kind === "file") add(listing, prefix + name, () => handle.getFile());
    else if (!SKIPPED.test(name)) await listHandle(handle, `${prefix}${name}/`, listing);
  }
  return listing;
}

/**
 * The folder that a drop holds, or null if it has only files. Call it during the event, after which the items are gone.
 */
export async function fromDrop({ items }: DataTransfer): Promise<Folder | null> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const first = entries.find(({ isDirectory }) => isDirectory);
  if (!first) return null;
  const isAlone = entries.length === 1;
  const handle = isAlone ? await items[0]?.getAsFileSystemHandle?.() : null;
  if (handle?.kind === "directory") return fromOrigin(handle.name, handle as FileSystemDirectoryHandle);
  const listing: Listing = new Map();
  for (const entry of entries) await listEntry(entry, isAlone ? "" : entry.name, listing);
  return new Folder(isAlone ? first.name : `${first.name} and others`, listing);
}

async function listEntry(entry: FileSystemEntry, path: string, listing: Listing): Promise<void> {
  if (SKIPPED.test(path)) return;
  if (entry.isFile)
    return add(listing, path, () => new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)));
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const nextBatch = () => new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    for (const child of batch) await listEntry(child, path ? `${path}/${child.name}` : child.name, listing);
  }
}

async function listZip(name: string, zip: Blob): Promise<Listing> {
  const { unzipSync } = await import("fflate");
  const bytes = new Uint8Array(await zip.arrayBuffer());
  const unzip = (filter: (entry: { name: string; originalSize: number }) => boolean) => {
    try {
      return unzipSync(bytes, { filter });
    } catch (cause) {
      throw new Error(`The zip ${name} is damaged, encrypted or packed in a way that cannot be read.`, { cause });
    }
  };
  const entries: { path: string; entry: string; size: number }[] = [];
  unzip(({ name: entry, originalSize: size }) => {
    const path = normalPath(entry).replace(/^\//, "");
    if (!/[\\/]$/.test(entry) && !SKIPPED.test(path)) entries.push({ path, entry, size });
    return false;
  });
  // Zipping a folder puts everything under its name.
  const top = /^[^/]*\//.exec(entries[0]?.path ?? "")?.[0] ?? "";
  const start = entries.every(({ path }) => path.startsWith(top)) ? top.length : 0;
  const listing: Listing = new Map();
  for (const { path, entry, size } of entries) {
    add(listing, path.slice(start), () => {
      checkSize(path, size);
      return new Blob(Object.values(unzip(({ name }) => name === entry)) as BlobPart[]);
    });
  }
  return listing;
}
