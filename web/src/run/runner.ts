// Runs the shown stage whenever it or the inputs change. It has a worker of its own, so that compiling never waits
// for a run, and so that a run can be cancelled by ending that worker.

import { batch, computed, signal } from "@preact/signals";
import type { Inputs, Run } from "../api/types";
import type { Playground, Shown } from "../model/playground";
import type { RunInputs } from "../model/state";
import { watch } from "../model/watch";
import { Cancelled } from "../worker/channel";
import { Client, type RemoteTrace } from "../worker/client";

/**
 * How long an outdated run may go on before its worker is ended. Most finish sooner, which saves starting a new one.
 */
const GRACE_MS = 200;

/** The delay between an edit and its run, so that typing does not start a run for every key. */
const TYPING_PAUSE_MS = 120;

/** The side of the picture in "Check every pass". It is small, since every stage is drawn. */
const CHECKED_PIXELS = 16;

interface Task {
  kind: "run" | "check";
  shown: Shown;
  inputs: RunInputs;
}

export class Runner {
  /** The latest result, which stays until the next one comes. */
  readonly outcome = signal<{ stage: string; run: Run } | Error | null>(null);
  readonly activity = signal<{ kind: Task["kind"]; percent: number } | null>(null);

  readonly #playground: Playground;
  readonly #client = new Client({ hasWatchdog: false });
  readonly #stops: (() => void)[];
  /** The shown trace, compiled again in our worker. */
  #copy: { of: RemoteTrace; trace: RemoteTrace } | null = null;
  #current: Task | null = null;
  #waiting: Task[] = [];
  #grace: ReturnType<typeof setTimeout> | undefined;
  #pause: ReturnType<typeof setTimeout> | undefined;

  constructor(playground: Playground) {
    this.#playground = playground;
    const trace = computed(() => playground.shown.value?.trace);
    const index = computed(() => playground.shown.value?.index);
    const inputs = computed(() => playground.state.value.inputs);
    let latest = trace.peek();
    this.#stops = [
      watch(
        () => [trace.value, inputs.value],
        () => (playground.checks.value = []),
      ),
      watch(
        () => [trace.value, index.value, inputs.value] as const,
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
    this.#request("run");
  }

  checkEveryPass(): void {
    this.#request("check");
  }

  cancel(): void {
    if (this.#current?.kind === "run") this.outcome.value = new Cancelled("The run was cancelled.");
    clearTimeout(this.#pause);
    this.#waiting = [];
    this.#client.cancel();
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    this.cancel();
    this.#playground.checks.value = [];
  }

  #runAfterPause(): void {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.run(), TYPING_PAUSE_MS);
  }

  #request(kind: Task["kind"]): void {
    const shown = this.#playground.shown.peek();
    if (!shown) {
      this.cancel();
      this.outcome.value = new Error("There is nothing to run until the input compiles.");
      return;
    }
    const task = { kind, shown, inputs: this.#playground.state.peek().inputs };
    this.#waiting = [...this.#waiting.filter((other) => other.kind !== kind && this.#isUpToDate(other)), task];
    if (!this.#current) void this.#work();
    else if (!this.#isUpToDate(this.#current)) this.#grace ??= setTimeout(() => this.#client.cancel(), GRACE_MS);
  }

  /** A check covers all stages, so it goes on while the user steps through them. */
  #isUpToDate({ kind, shown, inputs }: Task): boolean {
    const now = this.#playground.shown.peek();
    const isSameWork = shown.trace === now?.trace && inputs === this.#playground.state.peek().inputs;
    return isSameWork && (kind === "check" || shown.index === now.index);
  }

  async #work(): Promise<void> {
    while ((this.#current = this.#waiting.shift() ?? null)) {
      const task = this.#current;
      this.activity.value = { kind: task.kind, percent: 0 };
      try {
        const trace = await this.#copyOf(task.shown.trace);
        await (task.kind === "run" ? this.#run(trace, task) : this.#check(trace, task));
      } catch (error) {
        if (!(error instanceof Cancelled)) this.outcome.value = error as Error;
      }
      clearTimeout(this.#grace);
      this.#grace = undefined;
    }
    this.activity.value = null;
  }

  async #copyOf(original: RemoteTrace): Promise<RemoteTrace> {
    if (this.#copy?.of !== original) {
      const trace = await this.#client.compile(original.job);
      this.#copy?.trace.close();
      this.#copy = { of: original, trace };
    }
    return this.#copy.trace;
  }

  async #run(trace: RemoteTrace, { shown, inputs }: Task): Promise<void> {
    const onProgress = (percent: number) => (this.activity.value = { kind: "run", percent });
    const run = await trace.run(shown.index, inputsFor(trace, inputs, inputs.pixels), onProgress);
    this.outcome.value = run && { stage: shown.stage.name, run };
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

/** The first letters of the target, such as `ps`. */
export function stageOf(trace: RemoteTrace | undefined): string | undefined {
  return trace?.summary.target?.split("_")[0];
}

export function inputsFor(trace: RemoteTrace, inputs: RunInputs, pixels: number): Inputs {
  const { seed, groupsX, groupsY, groupsZ, vertices, waveSize, millionSteps, values } = inputs;
  const picture: Inputs["picture"] = stageOf(trace) === "ps" ? [pixels, pixels] : undefined;
  return {
    seed,
    dispatch: [groupsX, groupsY, groupsZ],
    vertices,
    picture,
    waveSize,
    steps: millionSteps * 1e6,
    values,
  };
}
