// One view of the compiler: its state, and the results that follow from it. Panes read these signals.

import { batch, computed, signal } from "@preact/signals";
import type { Place, Reference, StageCheck, Summary } from "../api/types";
import { CostHistory } from "../cost/history";
import type { Folder } from "../folders/folder";
import { Crash } from "../worker/channel";
import { type Client, type RemoteTrace, sharedClient } from "../worker/client";
import type { Selection, StageView } from "../worker/protocol";
import { Extensions } from "./extensions";
import { isMisfit, nextFit } from "./fit";
import { flagValue, forStageText, hasRunLines, withFlag, withPassList } from "./flags";
import { isInView, type PaneId, type Tool, withShown } from "./layout";
import { lineColours } from "./origins";
import { baseName, isSameFile, withoutEnding } from "./paths";
import { followedBy } from "./pointer";
import { INPUT_NAME, isSameSource, newState, type SourceFile, type State, toJob, type View } from "./state";

/** The outcome of compiling a state. */
export interface CompileResult {
  source: State;
  /** The paths that the folder had for this compile. */
  paths: string[];
  /** Null if the flags were refused or the compiler crashed. */
  trace: RemoteTrace | null;
  error: Error | null;
}

/** The stage that the panes show. */
export interface Shown extends StageView {
  trace: RemoteTrace;
  /** The text that it was compiled from. */
  files: State["files"];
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
  action?: { label: string; run(): unknown };
}

/** Why the flags may not fit the text: it was opened, or pasted, or is being typed into an empty editor. */
type FitReason = "opened" | "pasted" | "typed";

const NO_PATHS: string[] = [];

export class Playground {
  readonly state = signal(newState(""));
  /** Where the files come from that the state does not hold yet. */
  readonly folder = signal<Folder | null>(null);
  /** Counts the documents that were loaded, so that an editor does not carry its undo history from one to the next. */
  readonly loads = signal(0);
  /** The file in the editor. */
  readonly file = computed(() => this.state.value.files[this.state.value.view.file] ?? this.state.value.files[0]);
  readonly fileName = computed(() => this.file.value.name);
  readonly layout = computed(() => this.state.value.view.layout);
  /** The pane that was last asked for, which is the one that a narrow screen shows. */
  readonly pane = signal<PaneId>("input");
  /** The open tool. One of LLVM's tests opens its own. */
  readonly tool = computed((): Tool => {
    const { view, files } = this.state.value;
    return view.tool ?? (hasRunLines(files[0].text) ? "llvm" : "instruction");
  });
  readonly extensions = { input: new Extensions(), ir: new Extensions() };
  /** The result of the latest compile. */
  readonly result = signal<CompileResult | null>(null);
  readonly shown = signal<Shown | null>(null);
  /** The shown stage in the readable form, if that is the one to show. */
  readonly readable = computed(() => (this.state.value.view.exact ? null : (this.shown.value?.readable ?? null)));
  /** Of the text that the IR pane shows. */
  readonly listing = computed(() => (this.readable.value ?? this.shown.value)?.listing ?? null);
  /** Whether `shown` is of earlier text. It stays while half-typed text gives no module, so that nothing flickers. */
  readonly isStale = computed(() => this.shown.value !== null && this.shown.value.trace !== this.result.value?.trace);
  /** Whether the lines of `shown` are those of the input as it now stands. */
  readonly isAligned = computed(() => this.shown.value?.files === this.state.value.files);
  /** Whether the results lag behind the state. */
  readonly isBusy = signal(false);
  /** The input's language. Flags that are refused do not change it. */
  readonly language = computed(() => (this.result.value?.trace ?? this.shown.value?.trace)?.summary.language ?? "hlsl");
  /** The colour of each line of the open file, which its instructions share. */
  readonly colours = computed(() => lineColours(this.shown.value, this.listing.value, this.fileName.value));
  readonly costs = new CostHistory();
  readonly reference = signal<Reference | null>(null);
  readonly followed = signal<Followed | null>(null);
  /** The line of the shown stage's IR that the cursor is on. */
  readonly irLine = signal<number | null>(null);
  /** Requests to the editors to go somewhere. The editor clears each once it has moved. */
  readonly inputJump = signal<{ place: Place } | null>(null);
  readonly irJump = signal<{ line: number } | null>(null);
  /** What the check of every pass has found so far, by stage. */
  readonly checks = signal<StageCheck[]>([]);
  readonly notice = signal<Notice | null>(null);
  /** Lines of the input that the LLVM pane marks, each with a class. */
  readonly lineMarks = signal<{ line: number; name: string }[]>([]);
  /** The text that last replaced the input at once. */
  pasted: string | null = null;

  /** Opens a document that was made from this one. The page keeps both, and an embed only the new one. */
  derive: (state: State, how: string) => void = (state) => this.load(state);

  readonly #client: Client;
  #fitReason: FitReason | null = null;
  #isDirty = false;
  #refreshing = Promise.resolve();
  /** Whether `shown` is of another document, and so must go whatever comes next. */
  #isReplaced = false;
  /** Whether the state's pointer is still to be followed, which needs its stage. */
  #isPointing = false;
  #isDisposed = false;

  /** Without a state, nothing is compiled until one is loaded. */
  constructor(state: State | null, client = sharedClient) {
    this.#client = client;
    if (state) this.load(state);
  }

  update(change: Partial<State>): void {
    if (change.flags !== undefined) this.#fitReason = null;
    this.#apply(change);
  }

  updateView(change: Partial<View>): void {
    if (change.tab) this.showPane("metadata");
    this.update({ view: { ...this.state.peek().view, ...change } });
  }

  /** Brings a pane into view, if it is collapsed or behind another. */
  showPane(pane: PaneId): void {
    const layout = this.layout.peek();
    if (!isInView(layout, pane)) this.updateView({ layout: withShown(layout, pane) });
    if (pane !== "passes") this.pane.value = pane;
  }

  openTool(tool: Tool): void {
    this.updateView({ tool });
    this.showPane("details");
  }

  closeTool(): void {
    if (this.pane.peek() === "details") this.pane.value = "input";
    const layout = this.layout.peek();
    this.updateView({
      tool: this.tool.peek() === "llvm" ? "instruction" : null,
      layout: layout.maximised === "details" ? { ...layout, maximised: null } : layout,
    });
  }

  toggleTool(tool: Tool): void {
    if (this.tool.peek() === tool && isInView(this.layout.peek(), "details")) this.closeTool();
    else this.openTool(tool);
  }

  /** `isRewrite` tells that most of the text was inserted at once. */
  editFile(index: number, text: string, isRewrite = false): void {
    const { files } = this.state.peek();
    const file = files[index];
    if (!file) return;
    if (index === 0 && isRewrite) {
      this.pasted = text;
      if (this.state.peek().view.tool === "instruction") this.updateView({ tool: null });
      // The flags of a RUN line go with their test.
      if (hasRunLines(file.text) && flagValue(this.state.peek().flags, "passes")) this.update({ flags: "" });
    }
    if (index === 0 && isRewrite) this.#fitReason = "pasted";
    else if (index === 0 && file.text.trim() === "") this.#fitReason = "typed";
    this.update({ files: files.with(index, { name: file.name, text }) as State["files"] });
  }

  /** Shows another document. */
  load(state: State, folder: Folder | null = null): void {
    this.#isReplaced = true;
    this.#fitReason = null;
    this.#isPointing = true;
    batch(() => {
      const wanted = state.view.layout.maximised ?? (state.pointer?.instruction ? "ir" : null);
      if (wanted && wanted !== "passes") this.pane.value = wanted;
      this.followed.value = null;
      this.notice.value = null;
      this.folder.value = folder;
      this.loads.value++;
      this.state.value = state;
    });
    this.#invalidate();
  }

  /** Lets the compile of the current text choose its entry point and its include folders. */
  fitFlags(): void {
    this.#fitReason = "opened";
    this.#invalidate();
  }

  /** Compiles again if the folder has changed, or the compiler had crashed. */
  recompile(): void {
    this.#invalidate();
  }

  /** Resolves once the results are those of the current state. */
  settled(): Promise<void> {
    return this.#refreshing;
  }

  /** Makes the shown stage's IR the input of a new document, to be run through the remaining passes. */
  editFromHere(): void {
    const shown = this.shown.peek();
    if (!shown) return;
    const { files, flags, view, binary, inputs } = this.state.peek();
    const { name, ir } = shown.stage;
    const stem = withoutEnding(baseName((binary ?? files[0]).name));
    const remaining = shown.trace.summary.stages.slice(shown.index + 1).flatMap(({ pass }) => pass ?? []);
    const resumed = flagValue(flags, "passes")
      ? withPassList(forStageText(flags), remaining)
      : withFlag(forStageText(flags), "start-after", name);
    const state = newState(ir, {
      files: [{ name: `${stem}.${name === "preprocess" ? "hlsl" : "ll"}`, text: ir }],
      flags: binary ? "" : resumed,
      view: { ...view, file: 0, base: null },
      inputs,
    });
    this.derive(state, binary ? "disassembled" : `after ${name}`);
  }

  /** Opens a file of the document in the editor, and tells whether there is one. */
  showFile(path: string): boolean {
    const { files, view } = this.state.peek();
    const file = files.findIndex(({ name }) => isSameFile(name, path));
    if (file >= 0 && file !== view.file) this.updateView({ file });
    return file >= 0;
  }

  /** Takes files of the folder into the document. One that cannot be read is reported, and left out from then on. */
  async readFromFolder(paths: string[]): Promise<void> {
    const folder = this.folder.peek();
    if (!folder) return;
    const loads = this.loads.peek();
    const results = await Promise.allSettled(paths.map((path) => folder.read(path)));
    if (loads !== this.loads.peek()) return;
    const { files } = this.state.peek();
    const added: SourceFile[] = [];
    for (const result of results) {
      if (result.status === "rejected") this.notice.value = { text: (result.reason as Error).message };
      else if (!files.some(({ name }) => name === result.value.name)) added.push(result.value);
    }
    this.#apply(added.length > 0 ? { files: [...files, ...added] } : {});
  }

  /** Makes a file of the document its input. What is unchanged from the folder is read again as it is needed. */
  compileFile(path: string): void {
    const { files, flags, view } = this.state.peek();
    const input = files.find(({ name }) => name === path);
    if (!input) return;
    const others = files.filter((file) => file !== input && !(file.isFromDisk && this.folder.peek()));
    this.#isReplaced = true;
    this.followed.value = null;
    // Any source compiles as a library, so nothing would show that this target does not fit.
    const isLibrary = flagValue(flags, "T")?.startsWith("lib");
    this.update({
      files: [input, ...others],
      flags: isLibrary ? withFlag(flags, "T", null) : flags,
      view: { ...view, file: 0 },
    });
    this.fitFlags();
  }

  /** Puts the cursor at a place in the input, and so follows it. */
  showPlace(place: Place): void {
    if (!this.showFile(place.file)) return;
    this.showPane("input");
    this.inputJump.value = { place };
  }

  showIrLine(line: number): void {
    this.showPane("ir");
    this.irJump.value = { line };
  }

  /** Follows an instruction, in the given stage or else in the shown one. */
  showInstruction(instruction: number, place: Place | null, stage?: string): void {
    const source = place && this.isAligned.peek() ? { file: place.file, from: place.line, to: place.line } : null;
    batch(() => {
      this.showPane("ir");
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

  #apply(change: Partial<State>): void {
    const before = this.state.peek();
    const after = { ...before, ...change };
    if (after.pointer !== before.pointer) this.#isPointing = true;
    // In another text, file or stage it would point at something else.
    else if (after.files !== before.files || after.view.file !== before.view.file || after.stage !== before.stage)
      after.pointer = null;
    // The request goes out before anything reacts to the state, so that the worker and the page work side by side.
    batch(() => {
      this.state.value = after;
      this.#invalidate();
    });
  }

  #invalidate(): void {
    this.#isDirty = true;
    if (!this.isBusy.peek() && !this.#isDisposed) this.#refreshing = this.#refresh();
  }

  /** Catches up with the state. Changes made meanwhile are coalesced into one more round. */
  async #refresh(): Promise<void> {
    this.isBusy.value = true;
    while (this.#isDirty && !this.#isDisposed) {
      this.#isDirty = false;
      await this.#show(this.state.peek());
    }
    this.isBusy.value = false;
    if (this.#isDisposed) this.#publish(null, null);
    else if (this.result.peek()?.trace && !this.reference.peek()) this.#loadReference();
  }

  async #show(state: State): Promise<void> {
    const earlier = this.#isReplaced ? null : this.shown.peek();
    const wasReplaced = this.#isReplaced;
    this.#isReplaced = false;
    const result = await this.#compile(state);
    try {
      if (await this.#amend(result)) {
        if (result !== this.result.peek()) result.trace?.close();
        this.#isReplaced ||= wasReplaced;
        return;
      }
      const fresh = result.trace && (await fetchStage(result.trace, state.files, state, earlier));
      const isUseful = fresh && (hasResult(fresh.trace.summary) || fresh.stage.name === state.stage);
      const isKept = !isUseful && earlier && hasResult(earlier.trace.summary);
      this.#publish(
        result,
        isKept ? await fetchStage(earlier.trace, earlier.files, state, earlier) : fresh,
        wasReplaced,
      );
    } catch (error) {
      result.trace?.close();
      this.#publish({ ...result, trace: null, error: error as Error }, null, wasReplaced);
    }
  }

  async #compile(source: State): Promise<CompileResult> {
    const last = this.result.peek();
    const paths = this.folder.peek()?.paths.peek() ?? NO_PATHS;
    if (last && isSameSource(last.source, source) && last.paths === paths && !(last.error instanceof Crash))
      return last;
    try {
      return {
        source,
        paths,
        trace: await this.#client.compile(toJob(source, paths), selectionOf(source)),
        error: null,
      };
    } catch (error) {
      return { source, paths, trace: null, error: error as Error };
    }
  }

  /** Reads the files that a compile wanted, or fits its flags. Tells whether that calls for another in its place. */
  async #amend({ source, paths, trace }: CompileResult): Promise<boolean> {
    if (!trace) return false;
    const isCurrent = () => isSameSource(source, this.state.peek());
    if (trace.files.wanted.length > 0) {
      if (isCurrent()) await this.readFromFolder(trace.files.wanted);
      return true;
    }
    if (!this.#fitReason || !isCurrent()) return false;
    const { summary, job } = trace;
    const language =
      isMisfit(summary) && !source.binary && (await this.#client.identify(INPUT_NAME, job.bytes)).language;
    if (!isCurrent()) return false;
    const change = language && nextFit(source, summary, language, paths);
    if (!change) {
      if (this.#fitReason !== "typed" || summary.ok) this.#fitReason = null;
      return false;
    }
    if (change.flags !== undefined && source.flags !== "" && this.#fitReason !== "opened") {
      const action = { label: "Undo", run: () => this.update({ flags: source.flags }) };
      this.notice.value = { text: `The flags “${source.flags}” did not fit this text, and were changed.`, action };
    }
    this.#apply(change);
    return true;
  }

  #publish(result: CompileResult | null, shown: Shown | null, isOtherShader = false): void {
    for (const trace of new Set([this.result.peek()?.trace, this.shown.peek()?.trace])) {
      if (trace !== result?.trace && trace !== shown?.trace) trace?.close();
    }
    batch(() => {
      if (isOtherShader) this.costs.clear();
      const cost = result?.trace?.cost;
      if (isOtherShader || result !== this.result.peek())
        this.costs.record(cost ? { cost, files: result.source.files } : null, Date.now());
      this.result.value = result;
      this.shown.value = shown;
      const state = this.state.peek();
      if (!this.#isPointing || !result || !isSameSource(result.source, state)) return;
      this.#isPointing = false;
      if (state.pointer) this.followed.value = followedBy(state.pointer, shown, this.file.peek().name);
    });
  }

  #loadReference(): void {
    // Without it there is no list of targets, and the next compile tries again.
    this.#client.reference().then(
      (reference) => (this.reference.value = reference),
      () => undefined,
    );
  }
}

function hasResult({ ok, stages }: Summary): boolean {
  return ok || stages.some(({ instructions }) => instructions > 0);
}

function selectionOf({ stage, view: { base, diff } }: State): Selection {
  return { stage, base, diff, readable: true };
}

/**
 * What the panes need of the state's stage. It is `known` itself if nothing changed, so that nothing is drawn again.
 */
async function fetchStage(
  trace: RemoteTrace,
  files: State["files"],
  state: State,
  known: Shown | null,
): Promise<Shown | null> {
  const view = await trace.view(selectionOf(state));
  const isKnown =
    known?.trace === trace && known.index === view?.index && known.base === view.base && known.exact === view.exact;
  return isKnown ? known : view && { ...view, trace, files };
}
