// The list of documents, to reopen, rename, duplicate, export and delete, beside the history of one.

import { useState } from "preact/hooks";
import { useLoaded } from "../model/answers";
import { newState } from "../model/state";
import { saveFile } from "../page/download";
import { IconButton, Link } from "../ui/controls";
import { Dialog } from "../ui/dialog";
import { NameField } from "../ui/name-field";
import { Empty } from "../ui/pane";
import { count, when } from "../ui/text";
import { writeArchive } from "./archive";
import { History } from "./history";
import type { Listed } from "./library";
import type { Session } from "./session";
import { openLatest } from "./start";
import { DAYS_IN_TRASH } from "./store";

export interface SessionProps {
  session: Session;
}

/** What was done, and how to take it back. */
interface Outcome {
  text: string;
  undo?(): Promise<unknown>;
}

type Perform = (action: () => Promise<Outcome | undefined>) => Promise<void>;

export function DocumentsDialog({ session, onClose }: SessionProps & { onClose(): void }) {
  const [search, setSearch] = useState("");
  const [outcome, setOutcome] = useState<Outcome>({ text: "" });
  const [inspected, setInspected] = useState<string | null>(null);
  const current = session.label.value.id;
  const loaded = useLoaded(() => session.library.list(), [outcome, current]);
  const all = loaded instanceof Error ? [] : (loaded ?? []);
  const needle = search.trim().toLowerCase();
  const matching = all.filter(({ name, preview }) => `${name} ${preview}`.toLowerCase().includes(needle));
  const listed = matching.filter(({ id, isExample, deleted }) => deleted === null && (!isExample || id === current));
  const trashed = matching.filter(({ deleted }) => deleted !== null);
  const subject = listed.find(({ id }) => id === inspected) ?? all.find(({ id }) => id === current);

  const perform: Perform = async (action) => {
    try {
      setOutcome((await action()) ?? { text: "" });
    } catch (error) {
      setOutcome({ text: `That failed: ${(error as Error).message}` });
    }
  };

  const open = (id: string) =>
    perform(async () => {
      if (id !== current && !(await session.open(id))) return { text: "Another tab has removed that document." };
      onClose();
    });

  function openFirstMatch(event: KeyboardEvent) {
    if (event.key !== "Enter" || !listed[0]) return;
    event.preventDefault();
    void open(listed[0].id);
  }

  function create() {
    openBlank(session);
    onClose();
  }

  return (
    <Dialog title="Documents" isWide onClose={onClose}>
      <div class="library">
        <div class="documents">
          <div class="library-bar">
            <input
              type="search"
              class="gap"
              aria-label="Search documents"
              placeholder="Search"
              autofocus
              value={search}
              onInput={({ currentTarget }) => setSearch(currentTarget.value)}
              onKeyDown={openFirstMatch}
            />
            <button onClick={create}>New document</button>
          </div>
          <div class="scroll">
            <ul aria-label="Documents">
              {listed.map((header) => (
                <Row
                  key={header.id}
                  {...{ session, header, perform }}
                  isInspected={header === subject}
                  onOpen={open}
                  onInspect={setInspected}
                />
              ))}
            </ul>
            {needle && matching.length === 0 && <Empty>No document’s name or first lines have that.</Empty>}
            {trashed.length > 0 && <Trash session={session} headers={trashed} perform={perform} />}
          </div>
          <p class="library-bar" role="status">
            {outcome.text || <Persistence />}
            {outcome.undo && <Link onClick={() => perform(async () => void (await outcome.undo?.()))}>Undo</Link>}
          </p>
        </div>
        {subject && <History key={subject.id} session={session} header={subject} onDone={onClose} />}
      </div>
    </Dialog>
  );
}

function openBlank(session: Session): void {
  session.create(newState(""), "Untitled");
}

export async function exportDocument(session: Session, id: string): Promise<undefined> {
  const loaded = await session.library.read(id);
  if (loaded) saveFile(`${loaded.label.name}.zip`, await writeArchive(loaded.state));
}

interface RowProps extends SessionProps {
  header: Listed;
  isInspected: boolean;
  perform: Perform;
  onOpen(id: string): void;
  onInspect(id: string): void;
}

function Row({ session, header, isInspected, perform, onOpen, onInspect }: RowProps) {
  const { id, name, preview, changed, folder, isUnsaved } = header;
  const { library } = session;
  const [isNaming, setNaming] = useState(false);
  const isCurrent = id === session.label.value.id;

  async function rename(to: string): Promise<Outcome> {
    await session.rename(id, to);
    return { text: `Renamed “${name}”.`, undo: () => session.rename(id, name) };
  }

  async function duplicate(): Promise<Outcome | undefined> {
    const copy = await library.duplicate(id);
    return copy === null ? undefined : { text: `Duplicated “${name}”.`, undo: () => library.trash(copy) };
  }

  async function remove(): Promise<Outcome> {
    await library.trash(id);
    if (isCurrent && !(await openLatest(session))) openBlank(session);
    const undo = async () => {
      await library.restore(id);
      if (isCurrent) await session.open(id);
    };
    return { text: `Deleted “${name}”.`, undo };
  }

  return (
    <li aria-label={name} aria-current={isCurrent}>
      {isNaming ? (
        <NameField
          label="Document name"
          initial={name}
          onName={(to) => perform(() => rename(to))}
          onDone={() => setNaming(false)}
        />
      ) : (
        <button class="opener" aria-label={`Open ${name}`} onClick={() => onOpen(id)}>
          <span class="title">
            <strong class="clipped">{name}</strong>
            {folder && <span class="badge">folder</span>}
            {isUnsaved && <span class="badge error">not saved</span>}
            <span class="gap" />
            <span class="muted">{when(changed)}</span>
          </span>
          <span class="mono muted clipped">{preview || "Empty"}</span>
        </button>
      )}
      <span class="actions">
        <IconButton icon="history" label={`History of ${name}`} isPressed={isInspected} onClick={() => onInspect(id)} />
        <IconButton icon="edit" label={`Rename ${name}`} onClick={() => setNaming(true)} />
        <IconButton icon="copy" label={`Duplicate ${name}`} onClick={() => perform(duplicate)} />
        <IconButton icon="export" label={`Export ${name}`} onClick={() => perform(() => exportDocument(session, id))} />
        <IconButton icon="delete" label={`Delete ${name}`} onClick={() => perform(remove)} />
      </span>
    </li>
  );
}

function Trash({ session: { library }, headers, perform }: SessionProps & { headers: Listed[]; perform: Perform }) {
  const empty = async () => void (confirm("Remove all deleted documents for good?") && (await library.emptyTrash()));
  return (
    <details class="trash">
      <summary>
        {count(headers.length, "deleted document")}, kept for {DAYS_IN_TRASH} days
      </summary>
      <ul aria-label="Deleted documents">
        {headers.map(({ id, name }) => (
          <li key={id}>
            <span class="gap clipped">{name}</span>
            <IconButton
              icon="undo"
              label={`Restore ${name}`}
              onClick={() => perform(async () => void (await library.restore(id)))}
            />
          </li>
        ))}
      </ul>
      <Link onClick={() => perform(empty)}>Remove them for good</Link>
    </details>
  );
}

/** A browser that runs short of space clears the storage of sites, unless it has agreed to keep it. */
function Persistence() {
  const [answer, setAnswer] = useState<boolean | null>(null);
  const isKept = useLoaded(() => navigator.storage?.persisted() ?? Promise.reject(new Error()), [answer]);
  const ask = async () => setAnswer(await navigator.storage.persist());
  return (
    <span class="muted">
      Documents are kept in this browser alone.{" "}
      {isKept === false && answer === null && <Link onClick={ask}>Ask it never to clear them</Link>}
      {isKept === false && answer === false && "It may clear them when space runs short, so export those that matter."}
    </span>
  );
}
