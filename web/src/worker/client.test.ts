// The worker's client through crashes, hangs and the change to the whole wasm.

import { afterEach, expect, test, vi } from "vitest";
import { newState, toJob } from "../model/state";
import { Crash, WATCHDOG_MS } from "./channel";
import { Client } from "./client";
import type { Reply, Request } from "./protocol";

vi.mock("./worker?worker&url", () => ({ default: "" }));
afterEach(() => vi.useRealTimers());

/** Answers a query with the source of its trace. The sources "panic" and "hang" do as they say. */
class FakeWorker {
  onmessage: ((event: { data: Reply }) => void) | null = null;
  readonly #sources = new Map<number, string>();

  constructor(greeting: Reply) {
    this.#reply(greeting);
  }

  postMessage(request: Request): void {
    if ("Compile" in request) {
      const source = new TextDecoder().decode(request.Compile.job.bytes);
      this.#sources.set(request.Compile.trace, source);
      if (source === "hang") return;
      this.#reply(source === "panic" ? { kind: "crashed", message: "oops" } : { kind: "done", value: {} });
    } else if ("Ask" in request) {
      const value = this.#sources.get(request.Ask.trace);
      this.#reply(
        value ? { kind: "done", value: JSON.stringify(value) } : { kind: "refused", message: "the trace is closed" },
      );
    }
  }

  terminate(): void {
    this.#sources.clear();
  }

  #reply(data: Reply): void {
    queueMicrotask(() => this.onmessage?.({ data }));
  }
}

const newClient = (greeting: Reply = { kind: "ready" }) =>
  new Client({ createWorker: () => new FakeWorker(greeting) as unknown as Worker });
const job = (source: string) => toJob(newState(source));

test("one view's crash does not cost another its trace", async () => {
  const client = newClient();
  const trace = await client.compile(job("fine"));
  const crashing = client.compile(job("panic"));
  const waiting = trace.ask({ kind: "container" });
  await expect(crashing).rejects.toThrow("The compiler stopped: oops");
  expect(await waiting).toBe("fine");
});

test("a hang is ended, and the next request gets a new worker", async () => {
  vi.useFakeTimers();
  const client = newClient();
  const hanging = expect(client.compile(job("hang"))).rejects.toBeInstanceOf(Crash);
  const waiting = client.compile(job("fine"));
  await vi.advanceTimersByTimeAsync(WATCHDOG_MS);
  await hanging;
  expect(await (await waiting).ask({ kind: "container" })).toBe("fine");
});

test("a worker that cannot start says so", async () => {
  const client = newClient({ kind: "crashed", message: "no wasm" });
  await expect(client.compile(job("fine"))).rejects.toThrow("The compiler could not be loaded: no wasm");
});

test("a trace from the first part of the wasm still answers once the rest has come", async () => {
  const workers: boolean[] = [];
  const createWorker = (isWhole: boolean) => {
    workers.push(isWhole);
    return new FakeWorker({ kind: "ready" }) as unknown as Worker;
  };
  const client = new Client({ createWorker, loadRest: () => Promise.resolve() });
  const trace = await client.compile(job("first"));
  await vi.waitFor(() => expect(workers).toEqual([false, true]));
  expect(await trace.ask({ kind: "container" })).toBe("first");
});

test("a request waits until a worker that was started early is ready", async () => {
  const early = { onmessage: null as FakeWorker["onmessage"], postMessage: vi.fn(), terminate() {} };
  const createWorker = vi.fn(
    (isWhole: boolean) => (isWhole ? early : new FakeWorker({ kind: "ready" })) as unknown as Worker,
  );
  const client = new Client({ createWorker, loadRest: () => Promise.resolve(), hasWatchdog: false });
  await client.compile(job("first"));
  await vi.waitFor(() => expect(createWorker).toHaveBeenCalledTimes(2));
  void client.compile(job("second"));
  early.onmessage?.({ data: { kind: "ready" } });
  expect(early.postMessage).toHaveBeenCalledOnce();
});
