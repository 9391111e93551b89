// Runs the shown stage whenever it or the inputs change, and again and again while the clock runs.

import { batch, computed, signal } from "@preact/signals";
import type { BoundResource, Inputs, Run, Watch } from "../api/types";
import type { Playground, Shown } from "../model/playground";
import type { RunInputs } from "../model/run-inputs";
import { watch } from "../model/watch";
import { Cancelled } from "../worker/channel";
import type { RemoteTrace } from "../worker/client";
import { inputsFor } from "./inputs";
import { Painter } from "./painter";
import { RunWorker } from "./run-worker";

/**
 * How long an outdated run may go on before its worker is ended. Most finish sooner, which saves starting a new one.
 */
const GRACE_MS = 600;

/** The delay between an edit and its run, so that typing does not start a run for every key. */
const TYPING_PAUSE_MS = 120;

/** The side of the picture in "Check every pass". It is small, since every stage is drawn. */
const CHECKED_PIXELS = 16;

interface Task {
  kind: "run" | "check";
  shown: Shown;
  inputs: RunInputs;
  watch: Watch | null;
}

export class Runner {
  /** The latest result, which stays until the next one comes. */
  readonly outcome = signal<{ stage: string; run: Run } | Error | null>(null);
  readonly resources = signal<BoundResource[]>([]);
  readonly activity = signal<{ kind: Task["kind"]; percent: number } | null>(null);
  /** What the clock said in the latest run. */
  seconds = 0;

  readonly #playground: Playground;
  readonly #worker = new RunWorker();
  readonly #painter = new Painter(this.#worker);
  readonly #stops: (() => void)[];
  /** What `resources` are of. */
  #bound: { trace: RemoteTrace; inputs: RunInputs } | null = null;
  #current: Task | null = null;
  #waiting: Task[] = [];
  #clockStart = 0;
  #grace: ReturnType<typeof setTimeout> | undefined;
  #pause: ReturnType<typeof setTimeout> | undefined;
  #frame = 0;

  constructor(playground: Playground) {
    this.#playground = playground;
    const trace = computed(() => playground.shown.value?.trace);
    const index = computed(() => playground.shown.value?.index);
    const inputs = computed(() => playground.state.value.inputs);
    const clock = computed(() => inputs.value.clock);
    const watched = computed(() => playground.state.value.view.debug.watch);
    let latest = trace.peek();
    this.#stops = [
      watch(
        () => [trace.value, inputs.value],
        () => (playground.checks.value = []),
      ),
      watch(
        () => clock.value,
        (key) => (this.#clockStart = performance.now() - 1000 * (Number(inputs.value.values[key ?? ""]) || 0)),
      ),
      watch(
        () => [trace.value, index.value, inputs.value, watched.value] as const,
        ([next]) => {
          if (latest && next && next !== latest) this.#runAfterPause();
          else this.run();
          latest = next;
        },
      ),
    ];
  }

  run(): void {
    clearTimeout(this.#pause);
    cancelAnimationFrame(this.#frame);
    this.#request("run");
  }

  checkEveryPass(): void {
    this.#request("check");
  }

  /** Leaves the constant at the time that the picture shows. */
  stopClock(): void {
    const { inputs } = this.#playground.state.peek();
    if (inputs.clock === null) return;
    const values = { ...inputs.values, [inputs.clock]: this.seconds };
    this.#playground.update({ inputs: { ...inputs, values, clock: null } });
  }

  cancel(): void {
    if (this.#current?.kind === "run") this.outcome.value = new Cancelled("The run was cancelled.");
    clearTimeout(this.#pause);
    cancelAnimationFrame(this.#frame);
    this.#waiting = [];
    this.#painter.cancel();
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    this.cancel();
    this.#playground.checks.value = [];
  }

  #runAfterPause(): void {
    clearTimeout(this.#pause);
    cancelAnimationFrame(this.#frame);
    this.#pause = setTimeout(() => this.run(), TYPING_PAUSE_MS);
  }

  #request(kind: Task["kind"]): void {
    const shown = this.#playground.shown.peek();
    if (!shown) {
      this.cancel();
      this.outcome.value = new Error("There is nothing to run until the input compiles.");
      return;
    }
    const { inputs, view } = this.#playground.state.peek();
    const task = { kind, shown, inputs, watch: view.debug.watch };
    this.#waiting = [...this.#waiting.filter((other) => other.kind !== kind && this.#isUpToDate(other)), task];
    if (!this.#current) void this.#work();
    else if (!this.#isUpToDate(this.#current)) this.#grace ??= setTimeout(() => this.#painter.cancel(), GRACE_MS);
  }

  /** A check covers all stages, so it goes on while the user steps through them. */
  #isUpToDate({ kind, shown, inputs, watch }: Task): boolean {
    const now = this.#playground.shown.peek();
    const state = this.#playground.state.peek();
    const isSameWork = shown.trace === now?.trace && inputs === state.inputs;
    return isSameWork && (kind === "check" || (shown.index === now.index && watch === state.view.debug.watch));
  }

  async #work(): Promise<void> {
    while ((this.#current = this.#waiting.shift() ?? null)) {
      const task = this.#current;
      this.activity.value = { kind: task.kind, percent: 0 };
      try {
        const trace = await this.#worker.copyOf(task.shown.trace);
        await (task.kind === "run" ? this.#run(trace, task) : this.#check(trace, task));
        const { value: outcome } = this.outcome;
        const goesOn = task.inputs.clock !== null && !(outcome instanceof Error || outcome?.run.error);
        cancelAnimationFrame(this.#frame);
        if (goesOn && this.#isUpToDate(task)) this.#frame = requestAnimationFrame(() => this.run());
      } catch (error) {
        if (!(error instanceof Cancelled)) this.outcome.value = error as Error;
      }
      clearTimeout(this.#grace);
      this.#grace = undefined;
    }
    this.activity.value = null;
  }

  async #run(trace: RemoteTrace, task: Task): Promise<void> {
    const { shown } = task;
    const inputs = this.#inputsOf(trace, task);
    if (this.#bound?.trace !== trace || this.#bound.inputs !== task.inputs) {
      this.resources.value = (await trace.boundResources(inputs))?.resources ?? [];
      this.#bound = { trace, inputs: task.inputs };
    }
    const onProgress = (percent: number) => (this.activity.value = { kind: "run", percent });
    const show = (run: Run, percent: number) =>
      batch(() => {
        this.outcome.value = { stage: shown.stage.name, run };
        onProgress(percent);
      });
    // What a shader writes to its resources depends on all of its pixels.
    if (inputs.picture && !this.resources.value.some(({ isWritable }) => isWritable)) {
      const isWanted = () => this.#isUpToDate(task);
      const isFrame = task.inputs.clock !== null;
      const painting = { trace: shown.trace, stage: shown.index, inputs, size: inputs.picture };
      return this.#painter.paint({ ...painting, isFrame, isWanted, show });
    }
    const run = await trace.run(shown.index, inputs, onProgress);
    if (run) show(run, 100);
  }

  #inputsOf(trace: RemoteTrace, { inputs, watch }: Task): Inputs {
    const given = { ...inputsFor(trace, inputs), brief: true, watch: watch ?? undefined };
    if (inputs.clock === null) return { ...given, markNonFinite: true };
    this.seconds = Math.round(performance.now() - this.#clockStart) / 1000;
    return { ...given, values: { ...inputs.values, [inputs.clock]: this.seconds } };
  }

  async #check(trace: RemoteTrace, task: Task): Promise<void> {
    const { checks } = this.#playground;
    checks.value = [];
    await trace.checkEveryPass(inputsFor(trace, task.inputs, CHECKED_PIXELS), (check) => {
      if (!this.#isUpToDate(task)) return;
      batch(() => {
        checks.value = [...checks.peek(), check];
        this.activity.value = { kind: "check", percent: (100 * checks.peek().length) / trace.summary.stages.length };
      });
    });
  }
}
