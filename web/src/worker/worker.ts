// The worker's entry point. The message loop is in Rust.

import init, { serve } from "../../../pkg/dxil";
import type { Reply } from "./protocol";

// The client gives the address of the wasm as the worker's name.
init({ module_or_path: self.name }).then(serve, (error: unknown) =>
  postMessage({ kind: "crashed", message: String(error) } satisfies Reply),
);
