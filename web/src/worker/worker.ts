// The worker's entry point. The message loop is in Rust.

import init, { serve } from "../../../pkg/dxil";
import type { Reply } from "./protocol";

init().then(serve, (error: unknown) => postMessage({ kind: "crashed", message: String(error) } satisfies Reply));
