// Says so for as long as the browser does not store the documents.

import { Link } from "../ui/controls";
import { exportDocument, type SessionProps } from "./dialog";

export function StorageAlert({ session }: SessionProps) {
  const { outbox } = session.library;
  const failure = outbox.failure.value;
  if (!failure) return null;
  const isFull = failure.name === "QuotaExceededError";
  return (
    <div class="notice is-alert" role="alert">
      <span>
        <strong>Not saved.</strong>{" "}
        {isFull
          ? "The browser’s storage is full. Delete documents for good to make room."
          : "The browser refuses to store documents."}{" "}
        Export your work before you close this tab.
      </span>
      <Link onClick={() => exportDocument(session, session.label.peek().id)}>Export this document</Link>
      <Link onClick={() => outbox.flush()}>Try again</Link>
    </div>
  );
}
