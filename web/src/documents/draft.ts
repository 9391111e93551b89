// The one draft that release 0.1.0 kept in local storage. It becomes a document.

import { withStorage } from "../model/web-storage";
import { readDocument } from "../share/document";
import { firstEdit, type Outbox } from "./outbox";

export const DRAFT_KEY = "dxil-playground draft";

/** Where a draft that cannot be read is kept. */
export const UNREADABLE_KEY = `${DRAFT_KEY} (unreadable)`;

/** Throws `FormatError`. */
export function adoptDraft(outbox: Outbox): void {
  const json = withStorage(() => localStorage.getItem(DRAFT_KEY));
  if (json === null) return;
  try {
    outbox.adopt(DRAFT_KEY, [firstEdit(readDocument(json), { name: "Draft", folder: null, isExample: false })]);
  } catch (error) {
    withStorage(() => {
      localStorage.setItem(UNREADABLE_KEY, json);
      localStorage.removeItem(DRAFT_KEY);
    });
    throw error;
  }
}
