// A worker for runs. Compiling never waits for it, and work can be cancelled by ending it.

import { Client, type RemoteTrace } from "../worker/client";

export class RunWorker {
  readonly #client = new Client({ hasWatchdog: false });
  #copy: { of: RemoteTrace; trace: Promise<RemoteTrace> } | null = null;

  /** The page's trace, compiled again in this worker. */
  copyOf(original: RemoteTrace): Promise<RemoteTrace> {
    if (this.#copy?.of === original) return this.#copy.trace;
    const earlier = this.#copy?.trace;
    const copy = { of: original, trace: this.#client.compile(original.job) };
    // The earlier one is closed afterwards, so that the new one takes over its decoded textures.
    earlier?.then(
      (trace) => trace.close(),
      () => undefined,
    );
    copy.trace.catch(() => this.#copy === copy && (this.#copy = null));
    this.#copy = copy;
    return copy.trace;
  }

  cancel(): void {
    this.#copy = null;
    this.#client.cancel();
  }
}
