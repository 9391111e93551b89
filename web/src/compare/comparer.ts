// Compares the baseline with the present state whenever either changes. It has a worker of its own, so that typing never
// waits for two runs, and so that an outdated one can be ended.

import { computed, signal } from "@preact/signals";
import type { Comparison, Finding } from "../api/types";
import type { Playground } from "../model/playground";
import { baselineSource, toJob } from "../model/state";
import { watch } from "../model/watch";
import { inputsFor } from "../run/inputs";
import { Cancelled } from "../worker/channel";
import { Client, type RemoteTrace } from "../worker/client";

const TYPING_PAUSE_MS = 150;

export type Outcome =
  | { comparison: Comparison; hasRun: boolean }
  /** A side that does not compile, with its first error. */
  | { failed: "A" | "B"; error: Pick<Finding, "message" | "file" | "line"> };

export class Comparer {
  /** It stays until the next one comes. */
  readonly outcome = signal<Outcome | Error | null>(null);
  readonly isBusy = signal(false);

  readonly #playground: Playground;
  readonly #client = new Client({ hasWatchdog: false });
  readonly #stop: () => void;
  #pause: ReturnType<typeof setTimeout> | undefined;
  /** Counts the comparisons that were asked for. Only the latest may report. */
  #round = 0;
  #working = 0;

  constructor(playground: Playground) {
    this.#playground = playground;
    const baseline = computed(() => playground.state.value.baseline);
    const inputs = computed(() => playground.state.value.inputs);
    this.#stop = watch(
      () => [playground.result.value, baseline.value, inputs.value],
      () => {
        const round = ++this.#round;
        this.isBusy.value = true;
        clearTimeout(this.#pause);
        this.#pause = setTimeout(() => void this.#start(round), TYPING_PAUSE_MS);
      },
    );
  }

  dispose(): void {
    this.#stop();
    clearTimeout(this.#pause);
    this.#client.cancel();
  }

  async #start(round: number): Promise<void> {
    if (this.#working > 0) this.#client.cancel();
    const report = (outcome: Outcome | Error) => void (round === this.#round && (this.outcome.value = outcome));
    const traces: RemoteTrace[] = [];
    this.#working++;
    try {
      await this.#compare(traces, report);
    } catch (error) {
      if (!(error instanceof Cancelled)) report(error as Error);
    }
    this.#working--;
    for (const trace of traces) trace.close();
    if (round === this.#round) this.isBusy.value = false;
  }

  /** Adds what it compiles to `traces`, to be closed. */
  async #compare(traces: RemoteTrace[], report: (outcome: Outcome) => void): Promise<void> {
    const result = this.#playground.result.peek();
    const { baseline, inputs } = this.#playground.state.peek();
    if (!result || !baseline) return;
    const jobs = {
      A: toJob(baselineSource(result.source, baseline), baseline.files ? [] : result.paths),
      B: toJob(result.source, result.paths),
    };
    for (const side of ["A", "B"] as const) {
      const trace = await this.#client.compile(jobs[side]).catch((error: Error) => error);
      if (trace instanceof Cancelled) return;
      if (trace instanceof Error)
        return report({ failed: side, error: { message: trace.message, file: null, line: null } });
      traces.push(trace);
      // Other flags may include other files. Reading them brings another round.
      if (trace.files.wanted.length > 0) return this.#playground.readFromFolder(trace.files.wanted);
      const error = trace.summary.diagnostics.find(({ severity }) => severity === "error");
      if (error) return report({ failed: side, error });
    }
    const [a, b] = traces as [RemoteTrace, RemoteTrace];
    // A run can take long, so the rest is shown first. Without a picture, it compares a pixel shader's exact outputs.
    for (const run of [null, { ...inputsFor(b, inputs), picture: undefined, draw: undefined }]) {
      const comparison = await a.compare(b, run);
      if (comparison) report({ comparison, hasRun: run !== null });
    }
  }
}
