// Decides what the page opens with, and keeps the user's edits. They go where the state came from: to the address if
// it came from a link, and else to the draft. So a link never touches the draft, and a reload loses neither.

import { type Notice, Playground } from "../model/playground";
import type { State } from "../model/state";
import { watch } from "../model/watch";
import { readDraft, writeDraft } from "./draft";
import { readFragment, writeFragment } from "./link";

/** Browsers limit how often a page may change its address. */
const SAVE_DELAY_MS = 300;

interface Opening {
  state: State;
  isLink: boolean;
  /** What could not be read, in sentences. */
  problems: string[];
}

/** Opens the address's link, else the draft, else `fallback`. */
export async function openSession(fallback: State): Promise<Playground> {
  return new Session(await choose(fallback), fallback).playground;
}

class Session {
  readonly playground: Playground;
  #isLink = false;
  /** The state that needs no saving. */
  #saved: State;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #hasWarned = false;

  constructor(
    opening: Opening,
    private readonly fallback: State,
  ) {
    this.playground = new Playground(opening.state);
    this.#saved = opening.state;
    this.#begin(opening);
    watch(
      () => this.playground.state.value,
      () => {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#save(), SAVE_DELAY_MS);
      },
    );
    addEventListener("pagehide", () => this.#save());
    document.addEventListener("visibilitychange", () => this.#save());
    addEventListener("hashchange", () => this.#reopen());
  }

  #begin({ isLink, problems }: Opening): void {
    this.#isLink = isLink;
    this.#saved = this.playground.state.peek();
    if (problems.length > 0) this.playground.notice.value = { text: problems.join(" ") };
    else if (isLink && hasDraft()) this.playground.notice.value = this.#wayBack();
  }

  #wayBack(): Notice {
    const run = async () => {
      await this.#save();
      history.pushState(null, "", location.pathname + location.search);
      await this.#reopen();
    };
    return { text: "This is from a link. Your draft is kept as it was.", action: { label: "Open my draft", run } };
  }

  async #reopen(): Promise<void> {
    // The address is already the next one, so only the draft can take the last edits.
    if (!this.#isLink) await this.#save();
    clearTimeout(this.#timer);
    const opening = await choose(this.fallback);
    this.playground.load(opening.state);
    this.#begin(opening);
  }

  async #save(): Promise<void> {
    const state = this.playground.state.peek();
    if (state === this.#saved) return;
    this.#saved = state;
    if (this.#isLink) {
      const before = location.hash;
      const fragment = await writeFragment(state);
      if (state === this.#saved && location.hash === before) history.replaceState(null, "", fragment);
    } else if (!writeDraft(state) && !this.#hasWarned) {
      this.#hasWarned = true;
      this.playground.notice.value = { text: "The browser would not store your draft. To keep it, use Share." };
    }
  }
}

async function choose(fallback: State): Promise<Opening> {
  const problems = [];
  try {
    if (location.hash) return { state: await readFragment(location.hash), isLink: true, problems: [] };
  } catch (error) {
    problems.push(`The link could not be opened: ${(error as Error).message}.`);
  }
  try {
    return { state: readDraft() ?? fallback, isLink: false, problems };
  } catch (error) {
    problems.push(`Your draft could not be opened: ${(error as Error).message}.`);
    return { state: fallback, isLink: false, problems };
  }
}

function hasDraft(): boolean {
  try {
    return readDraft() !== null;
  } catch {
    return false;
  }
}
