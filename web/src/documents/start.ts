// Decides what a tab opens with: the link in its address, else what it had before a reload, else the latest document.

import { baseName } from "../model/paths";
import { INPUT_NAME, type State } from "../model/state";
import { watch } from "../model/watch";
import { readDocument } from "../share/document";
import { readFragment } from "../share/link";
import { adoptDraft } from "./draft";
import { type Bookmark, readBookmark, Session } from "./session";

/** `openFirst` opens what a first visit shows. */
export async function startSession(openFirst: (session: Session) => void): Promise<Session> {
  const session = new Session();
  const { library, playground } = session;
  const problems: string[] = [];
  const attempt = async (what: string, open: () => unknown) => {
    try {
      return await open();
    } catch (error) {
      problems.push(`${what} could not be opened: ${(error as Error).message}.`);
      return false;
    }
  };

  library.outbox.adoptJournals();
  await attempt("Your draft", () => adoptDraft(library.outbox));
  await library.outbox.flush();
  const isOpen =
    (await attempt("The link", () => openLink(session))) ||
    (await attempt("Your document", () => reopen(session, readBookmark()))) ||
    (await attempt("Your latest document", () => openLatest(session)));
  if (!isOpen) openFirst(session);
  if (problems.length > 0) playground.notice.value = { text: [...new Set(problems)].join(" ") };

  followAddress(session);
  // Storing the first state shows at once whether the browser allows it, before there is work to lose.
  void library.outbox.flush();
  library.expireTrash().catch(() => undefined);
  return session;
}

export async function openLatest(session: Session): Promise<boolean> {
  const documents = (await session.library.list()).filter(({ deleted }) => deleted === null);
  const [latest] = documents.sort((a, b) => b.shown - a.shown);
  return latest !== undefined && session.open(latest.id);
}

/** A tab gets back what it wrote, even if another tab has written on top of that since. */
async function reopen(session: Session, bookmark: Bookmark | null): Promise<boolean> {
  if (!bookmark) return false;
  const { library } = session;
  const version = await library.store.version(bookmark.revision).catch(() => undefined);
  const id = version?.document ?? bookmark.id;
  const loaded = await library.read(id);
  if (!loaded) return false;
  const isLatest = loaded.revision === bookmark.revision;
  if (isLatest || !version || !bookmark.isOwn) {
    await session.resume(loaded, isLatest && bookmark.isOwn);
    return true;
  }
  const { name, folder } = loaded.label;
  const copy = library.add(readDocument(version.json), { name, folder, isExample: false });
  await session.resume({ label: copy, revision: copy.revision, state: copy.state }, true);
  session.playground.notice.value = { text: `Another tab has changed “${name}”. This tab’s text goes on as a copy.` };
  return true;
}

async function openLink(session: Session): Promise<boolean> {
  const { hash } = location;
  if (!hash) return false;
  const state = await readFragment(hash);
  const action = session.wayBack();
  session.create(state, nameOf(state));
  // Opening the link counted as a change of state, which took it out of the address.
  history.replaceState(null, "", hash);
  if (action) session.playground.notice.value = { text: "The link is open as a document of its own.", action };
  return true;
}

function nameOf({ binary, files }: State): string {
  const { name } = binary ?? files[0];
  return name === INPUT_NAME ? "From a link" : baseName(name);
}

/** A link stays in the address only for as long as it tells what the page shows. */
function followAddress(session: Session): void {
  const { playground } = session;
  const opened = playground.state.peek();
  watch(
    () => playground.state.value,
    (state) => state !== opened && location.hash && history.replaceState(null, "", location.pathname + location.search),
  );
  addEventListener("hashchange", () => {
    openLink(session).catch(({ message }: Error) => {
      playground.notice.value = { text: `The link could not be opened: ${message}.` };
    });
  });
}
