// One view of the compiler: its state, and the results that follow from it. Panes read these signals.

import { batch, computed, signal } from "@preact/signals";
import type { Place, Reference, StageCheck, Summary } from "../api/types";
import { Crash } from "../worker/channel";
import { type Client, type RemoteTrace, sharedClient } from "../worker/client";
import type { Selection, StageView } from "../worker/protocol";
import { withFlag } from "./flags";
import { INPUT_NAME, isSameSource, type State, toJob, type View } from "./state";

/** The outcome of compiling a state. */
export interface Verdict {
  source: State;
  /** Null if the flags were refused or the compiler crashed. */
  trace: RemoteTrace | null;
  error: Error | null;
}

/** The stage that the panes show. */
export interface Shown extends StageView {
  trace: RemoteTrace;
}

/** What is followed through the passes: lines of source, and perhaps one instruction that came from them. */
export interface Followed {
  source: { file: string; from: number; to: number } | null;
  instruction: number | null;
  /** The pane in which it was chosen, which therefore must not scroll. */
  origin: "input" | "ir" | null;
}

export interface Notice {
  text: string;
  action?: { label: string; run(): void };
}

export class Playground {
  readonly state;
  /** Of the latest compile. */
  readonly verdict = signal<Verdict | null>(null);
  readonly shown = signal<Shown | null>(null);
  /** Whether `shown` is of earlier text. It stays while half-typed text gives no module, so that nothing flickers. */
  readonly isStale = computed(() => this.shown.value !== null && this.shown.value.trace !== this.verdict.value?.trace);
  /** Whether the results lag behind the state. */
  readonly isBusy = signal(false);
  /** Of the input. Flags that are refused do not change it. */
  readonly language = computed(
    () => (this.verdict.value?.trace ?? this.shown.value?.trace)?.summary.language ?? "hlsl",
  );
  readonly reference = signal<Reference | null>(null);
  readonly followed = signal<Followed | null>(null);
  /** The line of the shown stage's IR that the cursor is on. */
  readonly irLine = signal<number | null>(null);
  /** Requests to the editors to go somewhere. The editor takes each away as it obeys. */
  readonly inputJump = signal<{ place: Place } | null>(null);
  readonly irJump = signal<{ line: number } | null>(null);
  /** What the check of every pass has found so far, by stage. */
  readonly checks = signal<StageCheck[]>([]);
  readonly notice = signal<Notice | null>(null);

  readonly #client: Client;
  /** Whether `shown` is of another document, and so must go whatever comes next. */
  #isReplaced = false;
  #isDisposed = false;

  constructor(state: State, client = sharedClient) {
    this.state = signal(state);
    this.#client = client;
    void this.#refresh();
  }

  update(change: Partial<State>): void {
    this.state.value = { ...this.state.peek(), ...change };
    void this.#refresh();
  }

  updateView(change: Partial<View>): void {
    this.update({ view: { ...this.state.peek().view, ...change } });
  }

  editFile(index: number, text: string): void {
    const { files } = this.state.peek();
    const file = files[index];
    if (file) this.update({ files: files.with(index, { ...file, text }) as State["files"] });
  }

  /** Opens another document. With a message, it offers the way back. */
  load(change: Partial<State>, message?: string): void {
    const before = this.state.peek();
    this.#isReplaced = true;
    batch(() => {
      this.followed.value = null;
      this.notice.value = message
        ? { text: message, action: { label: "Go back", run: () => this.load(before) } }
        : null;
      this.update(change);
    });
  }

  /** Makes the shown stage's IR the input, to be run through the remaining passes. */
  editFromHere(): void {
    const shown = this.shown.peek();
    if (!shown) return;
    const { flags, view, binary } = this.state.peek();
    const { name, ir } = shown.stage;
    this.load(
      {
        files: [{ name: INPUT_NAME, text: ir }],
        binary: null,
        flags: binary ? "" : withFlag(withFlag(flags, "x", null), "start-after", name),
        stage: null,
        view: { ...view, file: 0, base: null },
      },
      binary ? `The input is the disassembly of ${binary.name}.` : `The input is the result of ${name}.`,
    );
  }

  /** Opens a file's tab, and tells whether there is one. */
  showFile(path: string): boolean {
    const { files, view } = this.state.peek();
    const file = files.findIndex(({ name }) => isSameFile(name, path));
    if (file >= 0 && file !== view.file) this.updateView({ file });
    return file >= 0;
  }

  /** Puts the cursor at a place in the input, and so follows it. */
  showPlace(place: Place): void {
    if (this.showFile(place.file)) this.inputJump.value = { place };
  }

  /** Follows an instruction, in the given stage or else in the shown one. */
  showInstruction(instruction: number, place: Place | null, stage?: string): void {
    const source = place && { file: place.file, from: place.line, to: place.line };
    batch(() => {
      this.followed.value = { source, instruction, origin: null };
      if (stage) this.update({ stage });
    });
  }

  /** Chooses the next or the previous stage that changed something or found an error. */
  step(direction: 1 | -1): void {
    const shown = this.shown.peek();
    if (!shown) return;
    const { stages } = shown.trace.summary;
    const chosen = stages.findIndex(({ name }) => name === this.state.peek().stage);
    const from = chosen < 0 ? shown.index : chosen;
    const ahead = direction === 1 ? stages.slice(from + 1) : stages.slice(0, from).reverse();
    const next = ahead.find(({ changed, firstError }) => changed || firstError) ?? ahead.at(-1);
    if (next) this.update({ stage: next.name });
  }

  /** Frees what the worker holds for this view. */
  dispose(): void {
    this.#isDisposed = true;
    if (!this.isBusy.peek()) this.#publish(null, null);
  }

  /** Catches up with the state. Changes made meanwhile are coalesced into one more round. */
  async #refresh(): Promise<void> {
    if (this.isBusy.peek() || this.#isDisposed) return;
    this.isBusy.value = true;
    let state;
    do {
      state = this.state.peek();
      await this.#show(state);
    } while (state !== this.state.peek() && !this.#isDisposed);
    this.isBusy.value = false;
    if (this.#isDisposed) this.#publish(null, null);
    else if (this.verdict.peek()?.trace && !this.reference.peek()) this.#loadReference();
  }

  async #show(state: State): Promise<void> {
    const earlier = this.#isReplaced ? null : this.shown.peek();
    this.#isReplaced = false;
    const verdict = await this.#compile(state);
    try {
      const fresh = verdict.trace && (await fetchStage(verdict.trace, state, earlier));
      const isUseful = fresh && (hasResult(fresh.trace.summary) || fresh.stage.name === state.stage);
      const isKept = !isUseful && earlier && hasResult(earlier.trace.summary);
      this.#publish(verdict, isKept ? await fetchStage(earlier.trace, state, earlier) : fresh);
    } catch (error) {
      verdict.trace?.close();
      this.#publish({ source: state, trace: null, error: error as Error }, null);
    }
  }

  async #compile(source: State): Promise<Verdict> {
    const last = this.verdict.peek();
    if (last && isSameSource(last.source, source) && !(last.error instanceof Crash)) return last;
    try {
      return { source, trace: await this.#client.compile(toJob(source), selectionOf(source)), error: null };
    } catch (error) {
      return { source, trace: null, error: error as Error };
    }
  }

  #publish(verdict: Verdict | null, shown: Shown | null): void {
    for (const trace of new Set([this.verdict.peek()?.trace, this.shown.peek()?.trace])) {
      if (trace !== verdict?.trace && trace !== shown?.trace) trace?.close();
    }
    batch(() => {
      this.verdict.value = verdict;
      this.shown.value = shown;
    });
  }

  #loadReference(): void {
    // Without it there is no completion or list of targets, and the next compile tries again.
    this.#client.reference().then(
      (reference) => (this.reference.value = reference),
      () => undefined,
    );
  }
}

/** Whether a tab's name is that of a file in the compiler's messages, which spell paths as `#include` did. */
export function isSameFile(a: string, b: string): boolean {
  const normal = (path: string) => path.replaceAll("\\", "/").replace(/^\.\//, "").toLowerCase();
  return normal(a) === normal(b);
}

function hasResult({ ok, stages }: Summary): boolean {
  return ok || stages.some(({ instructions }) => instructions > 0);
}

function selectionOf({ stage, view: { base, diff } }: State): Selection {
  return { stage, base, diff };
}

/** What the panes need of the state's stage. It is `known` itself if nothing changed, so that nothing is drawn again. */
async function fetchStage(trace: RemoteTrace, state: State, known: Shown | null): Promise<Shown | null> {
  const view = await trace.view(selectionOf(state));
  const isKnown =
    known?.trace === trace && known.index === view?.index && known.base === view.base && known.exact === view.exact;
  return isKnown ? known : view && { ...view, trace };
}
