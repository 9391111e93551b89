// The ways to choose side A of a comparison.

import { checkSize } from "../folders/folder";
import { readText } from "../model/decode";
import { baseName } from "../model/paths";
import type { Playground } from "../model/playground";
import { type Baseline, toBase64 } from "../model/state";
import { sharedClient } from "../worker/client";

/** Replaces A, with a way back if that loses a text. */
export function setBaseline(playground: Playground, baseline: Baseline | null): void {
  const before = playground.state.peek().baseline;
  playground.update({ baseline });
  if (!before?.files) return;
  const undo = () => {
    playground.update({ baseline: before });
    playground.notice.value = null;
  };
  playground.notice.value = {
    text: `A was ${baseline ? "replaced" : "cleared"}.`,
    action: { label: "Undo", run: undo },
  };
}

export function pin(playground: Playground): void {
  const { files, binary, flags } = playground.state.peek();
  setBaseline(playground, { files: binary ? null : files, binary, flags });
}

/** A source file stands in for the input, with the same includes and flags. Throws if it is neither that nor a shader. */
export async function takeAsBaseline(playground: Playground, file: File): Promise<void> {
  const { name } = file;
  checkSize(name, file.size);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { language } = await sharedClient.identify(name, bytes);
  if (language === "container")
    return setBaseline(playground, { files: null, binary: { name, base64: toBase64(bytes) }, flags: "" });
  const text = await readText(name, file);
  const { files, flags } = playground.state.peek();
  const [input, ...includes] = files;
  const folder = input.name.slice(0, -baseName(input.name).length);
  setBaseline(playground, {
    files: [{ name: folder + name, text }, ...includes],
    binary: null,
    flags: language === "ir" ? "" : flags,
  });
}
