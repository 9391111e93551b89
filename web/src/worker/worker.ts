// The worker's entry point. The message loop is in Rust.

import { serve } from "../../../pkg/dxil";
import { load } from "./load";
import type { Reply } from "./protocol";

load().then(serve, (error: Error) => postMessage({ kind: "crashed", message: error.message } satisfies Reply));
