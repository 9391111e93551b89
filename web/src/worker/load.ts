// In a worker: instantiates the wasm that the page sends.

import init from "../../../pkg/dxil";
import type { Greeting } from "./modules";

export async function load(): Promise<void> {
  const wasm = await new Promise<Greeting["wasm"]>((resolve) =>
    addEventListener("message", ({ data }: MessageEvent<Partial<Greeting>>) => data.wasm && resolve(data.wasm)),
  );
  if (typeof wasm === "string") throw new Error(wasm);
  await init({ module_or_path: wasm });
}
