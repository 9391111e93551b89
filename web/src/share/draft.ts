// The draft: the state that the page opens with, kept in local storage.

import type { State } from "../model/state";
import { readDocument, writeDocument } from "./document";

export const DRAFT_KEY = "dxil-playground draft";

/** Where a draft that could not be read is kept, as the next edit replaces it. */
export const UNREADABLE_KEY = `${DRAFT_KEY} (unreadable)`;

/** Null if there is none. Throws `Unreadable`. */
export function readDraft(): State | null {
  const json = attempt(() => localStorage.getItem(DRAFT_KEY));
  if (json === null) return null;
  try {
    return readDocument(json);
  } catch (error) {
    attempt(() => localStorage.setItem(UNREADABLE_KEY, json));
    throw error;
  }
}

/** Tells whether the browser took it. */
export function writeDraft(state: State): boolean {
  return attempt(() => localStorage.setItem(DRAFT_KEY, writeDocument(state))) !== null;
}

/** Null where storage is full or forbidden. */
function attempt<T>(use: () => T): T | null {
  try {
    return use();
  } catch {
    return null;
  }
}
