// Debugs one thread. Its whole way is recorded, once through the source and once through the shown stage, so that
// stepping in either direction only moves an index.

import { batch, computed, type Signal, signal } from "@preact/signals";
import type { DebugStep, Recording, Wave } from "../api/types";
import type { Playground } from "../model/playground";
import type { DebugView, SourceLine, Thread } from "../model/run-inputs";
import { watch } from "../model/watch";
import { inputsFor, stageOf } from "../run/inputs";
import { RunWorker } from "../run/run-worker";
import { Cancelled } from "../worker/channel";
import { irValues, sourceMarks } from "./editor-marks";
import { counterpart, destination, isOn, type Move } from "./steps";

/** How long an outdated recording may go on before its worker is ended. */
const GRACE_MS = 1000;

/** Where to stand once a thread is recorded. */
type Goal = "firstNaN" | "firstInfinity" | SourceLine | DebugStep;

const KEYS: Record<string, Move> = { F10: "over", F11: "into", "Shift+F11": "out", F7: "resume" };

export class Debugger {
  readonly view;
  readonly thread = computed(() => this.view.value.thread);
  readonly breakpoints = computed(() => this.view.value.breakpoints);
  /** Whether an expression can be drawn as a picture. */
  readonly canDraw = computed(() => {
    const stage = stageOf(this.playground.shown.value?.trace);
    return this.playground.language.value === "hlsl" && (stage === "ps" || stage === "cs");
  });
  /** Through the source as it is written. */
  readonly recording = signal<Recording | null>(null);
  /** Through the shown stage. */
  readonly lowered = signal<{ stage: string; recording: Recording } | null>(null);
  readonly failure = signal<Error | null>(null);
  readonly index = computed(() =>
    Math.max(0, Math.min(this.view.value.step, (this.recording.value?.steps.length ?? 0) - 1)),
  );
  readonly step = computed(() => this.recording.value?.steps[this.index.value]);
  /** The index of the present step in `lowered`, or -1 if the stage has no code for it. */
  readonly loweredIndex = computed(() => {
    const steps = this.lowered.value?.recording.steps;
    return steps && this.step.value ? counterpart(steps, this.step.value) : -1;
  });
  /** The step of the call stack whose variables are shown; null for the innermost. */
  readonly frame: Signal<number | null> = signal(null);

  readonly #worker = new RunWorker();
  readonly #stops: (() => void)[];
  #goal: Goal | null = null;
  #isRecording = false;
  #isOutdated = false;
  #grace: ReturnType<typeof setTimeout> | undefined;
  /** What `recording` was made from. */
  #recorded: unknown[] = [];

  /** `onStart` is told before a thread is recorded, whose inputs must then hold still. */
  constructor(
    readonly playground: Playground,
    private readonly onStart: () => void,
  ) {
    this.view = computed(() => playground.state.value.view.debug);
    const trace = computed(() => playground.shown.value?.trace);
    const stage = computed(() => playground.shown.value?.index);
    const inputs = computed(() => playground.state.value.inputs);
    const isActive = computed(() => this.thread.value !== null);
    let detach = () => {};
    this.#stops = [
      watch(
        () => playground.loads.value,
        () => (this.recording.value = this.lowered.value = this.#goal = null),
      ),
      watch(
        () => [trace.value, stage.value, inputs.value, this.thread.value],
        () => this.#invalidate(),
      ),
      watch(
        () => isActive.value,
        (isActive) => {
          detach();
          detach = isActive ? this.#attach() : () => {};
        },
      ),
      () => detach(),
    ];
  }

  /** Without a goal, it stays at the same statement if the thread reaches it. */
  start(thread: Thread, goal?: Goal): void {
    this.#goal = goal ?? null;
    batch(() => {
      this.onStart();
      this.update({ thread: [...thread] });
    });
  }

  /** A picture starts in its middle. */
  toggle(): void {
    if (this.thread.peek()) return this.update({ thread: null, step: 0 });
    const { pixels, pixelsDown } = this.playground.state.peek().inputs;
    const isPicture = stageOf(this.playground.shown.peek()?.trace) === "ps";
    this.start(isPicture ? [pixels >> 1, (pixelsDown || pixels) >> 1, 0] : [0, 0, 0]);
  }

  move(move: Move, direction: 1 | -1): void {
    const steps = this.recording.peek()?.steps ?? [];
    this.goTo(destination(steps, this.index.peek(), move, direction, this.breakpoints.peek()));
  }

  goTo(step: number): void {
    batch(() => {
      this.update({ step });
      this.showFrame(null);
    });
  }

  /** Brings the line of a step on the call stack into view, in the source and in the IR. */
  showFrame(frame: number | null): void {
    this.frame.value = frame;
    const step = this.recording.peek()?.steps[frame ?? this.index.peek()];
    if (!step) return;
    const { file, line } = step;
    const lowered = this.lowered.peek()?.recording;
    const first = frame === null ? lowered?.steps[this.loweredIndex.peek()]?.firstInstruction : undefined;
    const instruction = lowered?.instructions[first ?? -1]?.instruction ?? null;
    this.playground.showFile(file);
    this.playground.followed.value = { source: { file, from: line, to: line }, instruction, origin: null };
  }

  toggleBreakpoint(line: SourceLine): void {
    const all = this.breakpoints.peek();
    const others = all.filter((other) => !isOn(other, line));
    this.update({ breakpoints: others.length < all.length ? others : [...all, line] });
  }

  update(change: Partial<DebugView>): void {
    this.playground.updateView({ debug: { ...this.view.peek(), ...change } });
  }

  /** All the lanes of the thread's wave, before a step. */
  async wave(step: number): Promise<Wave | null> {
    const original = this.playground.shown.peek()?.trace;
    const thread = this.thread.peek();
    if (!original || !thread) return null;
    const inputs = inputsFor(original, this.playground.state.peek().inputs);
    return (await this.#worker.copyOf(original)).ask({ kind: "wave", stage: null, inputs, thread, step });
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    clearTimeout(this.#grace);
    this.#isOutdated = false;
    this.#worker.cancel();
  }

  /** Adds the keys and the editors' marks, and gives the function that removes them. */
  #attach(): () => void {
    const { input, ir } = this.playground.extensions;
    const onKeyDown = (event: KeyboardEvent) => {
      const move = KEYS[(event.shiftKey ? "Shift+" : "") + event.key];
      if (!move || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      this.move(move, event.altKey ? -1 : 1);
    };
    addEventListener("keydown", onKeyDown);
    const removers = [
      input.add(sourceMarks(this, this.playground.fileName)),
      ir.add(irValues(this)),
      () => removeEventListener("keydown", onKeyDown),
    ];
    return () => removers.forEach((remove) => remove());
  }

  #invalidate(): void {
    this.#isOutdated = true;
    if (!this.#isRecording) void this.#catchUp();
    else this.#grace ??= setTimeout(() => this.#worker.cancel(), GRACE_MS);
  }

  async #catchUp(): Promise<void> {
    this.#isRecording = true;
    while (this.#isOutdated) {
      this.#isOutdated = false;
      try {
        await this.#record();
        this.failure.value = null;
      } catch (error) {
        if (!(error instanceof Cancelled)) this.failure.value = error as Error;
      }
      clearTimeout(this.#grace);
      this.#grace = undefined;
    }
    this.#isRecording = false;
  }

  async #record(): Promise<void> {
    const shown = this.playground.shown.peek();
    const thread = this.thread.peek();
    const given = this.playground.state.peek().inputs;
    if (!shown || !thread) {
      this.recording.value = this.lowered.value = null;
      return;
    }
    const trace = await this.#worker.copyOf(shown.trace);
    const query = { kind: "debug", inputs: inputsFor(trace, given), thread } as const;
    const sources = [shown.trace, given, thread];
    const isAnotherThread = thread !== this.#recorded[2];
    if (!this.recording.peek() || sources.some((source, index) => source !== this.#recorded[index])) {
      const recording = await trace.ask({ ...query, stage: null });
      if (!recording || thread !== this.thread.peek()) return;
      this.#recorded = sources;
      batch(() => {
        const step = this.#stepIn(recording);
        this.recording.value = recording;
        this.lowered.value = this.frame.value = null;
        if (step !== this.view.peek().step) this.update({ step });
        // While the user types, the editor's place is theirs.
        if (isAnotherThread) this.showFrame(null);
      });
    }
    if (this.#isOutdated) return;
    const recording = await trace.ask({ ...query, stage: shown.index });
    if (!this.#isOutdated) this.lowered.value = recording && { stage: shown.stage.name, recording };
  }

  #stepIn(recording: Recording): number {
    const goal = this.#goal ?? this.step.peek();
    this.#goal = null;
    const { steps } = recording;
    if (typeof goal === "string") return recording[goal]?.step ?? 0;
    if (!goal) return this.view.peek().step;
    const same = "visit" in goal ? counterpart(steps, goal as DebugStep) : -1;
    const onLine = steps.findIndex((step) => isOn(step, goal));
    return [same, onLine].find((index) => index >= 0) ?? this.view.peek().step;
  }
}
