// The worker that runs tests and reductions.

import { askLlvmUtils } from "../../../pkg/dxil";
import { load } from "../worker/load";
import type { Reply } from "./client";

const ready = load();

function send(reply: Reply): void {
  postMessage(reply);
}

async function serve(request: string): Promise<void> {
  try {
    await ready;
    send({ kind: "answer", json: askLlvmUtils(request, (json: string) => send({ kind: "progress", json })) });
  } catch (error) {
    // Rust gives its own errors as strings. After anything else, the wasm cannot be trusted.
    send({ kind: typeof error === "string" ? "error" : "crashed", message: String(error) });
  }
}

addEventListener("message", ({ data }: MessageEvent<{ request?: string }>) => data.request && void serve(data.request));
