// The worker that runs tests and reductions.

import init, { answer } from "../../../pkg/llvm_utils";
import type { Reply } from "./client";

// The client gives the address of the wasm as the worker's name.
const ready = init({ module_or_path: self.name });

function send(reply: Reply): void {
  postMessage(reply);
}

async function serve(request: string): Promise<void> {
  try {
    await ready;
    send({ kind: "answer", json: answer(request, (json: string) => send({ kind: "progress", json })) });
  } catch (error) {
    // Rust gives its own errors as strings. After anything else, the wasm cannot be trusted.
    send({ kind: typeof error === "string" ? "error" : "crashed", message: String(error) });
  }
}

onmessage = ({ data }: MessageEvent<string>) => void serve(data);
