// The documents in IndexedDB. A document is a header and a list of versions, of which the header names the latest.
// Every write says which revision it builds on, so that one tab can never overwrite the work of another.

import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import type { FolderOrigin } from "../folders/folder";
import { DEFAULT_VIEW } from "../model/state";
import { readDocument, writeDocument } from "../share/document";

/** How long continuous typing is folded into one version. */
const VERSION_MS = 60_000;
export const MAX_VERSIONS = 200;
export const DAYS_IN_TRASH = 30;

export interface Label {
  id: string;
  name: string;
  folder: { id: string; name: string } | null;
  /** An example that is as it came. The list leaves it out. */
  isExample: boolean;
}

export interface Header extends Label {
  revision: string;
  /** The name that it was opened under, until it is edited or renamed. Opening the same again then reuses it. */
  openedAs: string | null;
  /** Its flags and the start of its text, to tell it by. */
  preview: string;
  changed: number;
  /** When a tab last showed it. */
  shown: number;
  deleted: number | null;
}

export interface Version {
  revision: string;
  document: string;
  /** In the stored format of `share/document.ts`. */
  json: string;
  /** Who may still fold further typing into it: one opening of the document in one tab. */
  writer: string | null;
  began: number;
  time: number;
}

/** A state to store. With `base` equal to `revision`, only the view has changed. */
export interface Write extends Label {
  /** The revision that it was made from; null for a new document. */
  base: string | null;
  revision: string;
  writer: string;
  /** Whether it loses text, so that its base must stay in the history. */
  keepsBase: boolean;
  json: string;
  preview: string;
  time: number;
}

interface Schema extends DBSchema {
  headers: { key: string; value: Header; indexes: { revision: string } };
  versions: { key: string; value: Version; indexes: { document: [string, number] } };
  folders: { key: string; value: FolderOrigin };
}

const STORES = ["headers", "versions", "folders"] as const;

type Transaction = IDBPTransaction<Schema, typeof STORES, "readwrite">;

/** `crypto.randomUUID` needs HTTPS. */
export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(2)).reduce((id, part) => id + part.toString(36), "");
}

export class Store {
  #database: Promise<IDBPDatabase<Schema>> | null = null;

  async headers(): Promise<Header[]> {
    return (await this.#open()).getAll("headers");
  }

  async header(id: string): Promise<Header | undefined> {
    return (await this.#open()).get("headers", id);
  }

  async version(revision: string): Promise<Version | undefined> {
    return (await this.#open()).get("versions", revision);
  }

  /** The newest first. */
  async versions(id: string): Promise<Version[]> {
    return (await (await this.#open()).getAllFromIndex("versions", "document", versionsOf(id))).reverse();
  }

  async folder(id: string): Promise<FolderOrigin | undefined> {
    return (await this.#open()).get("folders", id);
  }

  putFolder(id: string, origin: FolderOrigin): Promise<unknown> {
    return this.#transact((transaction) => transaction.objectStore("folders").put(origin, id));
  }

  /**
   * Gives the header of the document that took the write: a new one if the base is no longer the latest of any.
   * Writing the same twice does no harm.
   */
  write(write: Write): Promise<Header | undefined> {
    return this.#transact(async (transaction) => {
      const latest = (revision: string) => transaction.objectStore("headers").index("revision").get(revision);
      const same = await latest(write.revision);
      if (same) return updateView(transaction, same, write);
      if (write.base === write.revision || (await transaction.objectStore("versions").getKey(write.revision))) return;
      const header = write.base === null ? undefined : await latest(write.base);
      return header ? addVersion(transaction, header, write) : addDocument(transaction, write);
    });
  }

  change(id: string, change: Partial<Header>): Promise<void> {
    return this.#transact(async (transaction) => {
      const headers = transaction.objectStore("headers");
      const header = await headers.get(id);
      if (header) await headers.put({ ...header, ...change });
    });
  }

  /** Removes for good the documents in the trash that `isDue` picks, and the folders that only they had. */
  erase(isDue: (header: Header) => boolean): Promise<void> {
    return this.#transact(async (transaction) => {
      const headers = await transaction.objectStore("headers").getAll();
      const due = headers.filter((header) => header.deleted !== null && isDue(header));
      const keptFolders = new Set(headers.filter((header) => !due.includes(header)).map(({ folder }) => folder?.id));
      for (const { id, folder } of due) {
        await transaction.objectStore("headers").delete(id);
        await dropOldVersions(transaction, id, 0);
        if (folder && !keptFolders.has(folder.id)) await transaction.objectStore("folders").delete(folder.id);
      }
    });
  }

  async #transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    const transaction = (await this.#open()).transaction(STORES, "readwrite");
    const abort = (error: unknown) => {
      // A request that fails aborts its transaction, but one that throws does not.
      if (!transaction.error) transaction.abort();
      throw error;
    };
    const [result] = await Promise.all([work(transaction).catch(abort), transaction.done]);
    return result;
  }

  /** After a failure, or once the browser has closed the connection, the next call tries again. */
  async #open(): Promise<IDBPDatabase<Schema>> {
    const forget = () => void (this.#database = null);
    try {
      return await (this.#database ??= openDB<Schema>("dxil-playground", 1, {
        upgrade(database) {
          database.createObjectStore("headers", { keyPath: "id" }).createIndex("revision", "revision");
          database.createObjectStore("versions", { keyPath: "revision" }).createIndex("document", ["document", "time"]);
          database.createObjectStore("folders");
        },
        blocking(_current, _wanted, event) {
          (event.target as IDBDatabase).close();
          forget();
        },
        terminated: forget,
      }));
    } catch (error) {
      forget();
      throw error;
    }
  }
}

function versionsOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id, -Infinity], [id, Infinity]);
}

async function updateView(transaction: Transaction, header: Header, { json, time }: Write): Promise<Header> {
  const versions = transaction.objectStore("versions");
  const version = await versions.get(header.revision);
  if (version && version.json !== json) await versions.put({ ...version, json });
  const updated = { ...header, shown: time };
  await transaction.objectStore("headers").put(updated);
  return updated;
}

async function addVersion(transaction: Transaction, header: Header, write: Write): Promise<Header> {
  const { revision, json, writer, preview, folder } = write;
  const versions = transaction.objectStore("versions");
  const base = await versions.get(header.revision);
  // Versions are ordered by their time, so it must rise even if the clock is set back.
  const time = Math.max(write.time, header.changed + 1);
  const isFolded = base?.writer === writer && !write.keepsBase && time - base.began < VERSION_MS;
  await versions.put({ revision, document: header.id, json, writer, began: isFolded ? base.began : time, time });
  if (isFolded) await versions.delete(base.revision);
  else await dropOldVersions(transaction, header.id, MAX_VERSIONS);
  const updated = { ...header, revision, preview, folder, changed: time, shown: time, ...EDITED };
  await transaction.objectStore("headers").put(updated);
  return updated;
}

const EDITED = { isExample: false, openedAs: null, deleted: null };

async function addDocument(transaction: Transaction, write: Write): Promise<Header> {
  const { base, revision, json, preview, folder, isExample, time } = write;
  const headers = await transaction.objectStore("headers").getAll();
  const live = headers.filter(({ deleted }) => deleted === null);
  const openedAs = base === null && !folder ? write.name : null;
  for (const twin of live.filter((header) => openedAs !== null && header.openedAs === openedAs)) {
    const version = await transaction.objectStore("versions").get(twin.revision);
    if (version && contentOf(version.json) === contentOf(json)) return updateView(transaction, twin, write);
  }
  const id = headers.some((header) => header.id === write.id) ? newId() : write.id;
  const name = freeName(write.name, new Set(live.filter((header) => !header.isExample).map(({ name }) => name)));
  const header = {
    id,
    name,
    folder,
    isExample,
    revision,
    openedAs,
    preview,
    changed: time,
    shown: time,
    deleted: null,
  };
  await transaction.objectStore("versions").put({ revision, document: id, json, writer: null, began: time, time });
  await transaction.objectStore("headers").put(header);
  return header;
}

function contentOf(json: string): string {
  return writeDocument({ ...readDocument(json), stage: null, view: DEFAULT_VIEW });
}

function freeName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted.replace(/ \(\d+\)$/, "")} (${number})`;
  return name;
}

async function dropOldVersions(transaction: Transaction, id: string, kept: number): Promise<void> {
  const versions = transaction.objectStore("versions");
  const revisions = await versions.index("document").getAllKeys(versionsOf(id));
  for (const revision of revisions.slice(0, Math.max(0, revisions.length - kept))) await versions.delete(revision);
}
