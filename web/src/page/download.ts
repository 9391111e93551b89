// Files out of the page.

import { baseName, withoutEnding } from "../model/paths";
import type { Playground } from "../model/playground";

/** Long enough for any browser to have read the file. */
const URL_LIFE_MS = 60_000;

export function saveFile(name: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes as BlobPart], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}

/** Waits for the compile of the current text. */
export async function downloadContainer(playground: Playground): Promise<void> {
  await playground.settled();
  const result = playground.result.peek();
  const bytes = await result?.trace?.container().catch(() => null);
  if (playground.isBusy.peek() && !bytes) return downloadContainer(playground);
  if (!result || !bytes) {
    playground.notice.value = { text: "This text gives no container, so nothing was downloaded." };
    return;
  }
  const { binary, files } = result.source;
  saveFile(binary?.name ?? `${withoutEnding(baseName(files[0].name))}.dxil`, bytes);
}
