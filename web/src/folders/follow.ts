// Follows changes on disk, in a folder that the browser gave a handle to. Nothing is ever written there.

import type { Playground } from "../model/playground";
import type { SourceFile, State } from "../model/state";
import type { Folder } from "./folder";
import { listHandle } from "./sources";

const POLL_MS = 1000;

/** Looks at the document's files while the page is in view, and for new files when the user comes back to it. */
export async function followDisk(folder: Folder, playground: Playground, signal: AbortSignal): Promise<void> {
  const handle = folder.origin;
  if (!handle || handle instanceof Blob) return;
  let shouldList = false;
  addEventListener("focus", () => (shouldList = true), { signal });
  while (!signal.aborted) {
    if (!document.hidden) {
      const changed = await changedFiles(folder, playground.state.peek().files);
      if (shouldList || changed.length > 0) {
        shouldList = false;
        await listHandle(handle).then(
          (listing) => folder.relist(listing),
          () => undefined,
        );
        if (signal.aborted) return;
        for (const file of changed) takeChange(playground, file);
        playground.recompile();
      }
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

async function changedFiles(folder: Folder, files: SourceFile[]): Promise<SourceFile[]> {
  const check = async ({ name, isFromDisk }: SourceFile) => {
    const known = folder.stamps.get(name);
    const { lastModified } = (await folder.file(name)) as File;
    folder.stamps.set(name, lastModified);
    // After a reload, nothing tells whether the disk has changed under a file that was edited here.
    return lastModified === known || (known === undefined && !isFromDisk) ? [] : [await folder.read(name)];
  };
  // An editor that saves by renaming leaves no file for a moment.
  const results = await Promise.all(
    files.filter(({ name }) => folder.has(name)).map((file) => check(file).catch(() => [])),
  );
  return results.flat();
}

/** A file that was edited here is replaced only if the user says so. */
function takeChange(playground: Playground, onDisk: SourceFile): void {
  const replace = () => {
    const files = playground.state.peek().files.map((file) => (file.name === onDisk.name ? onDisk : file));
    playground.update({ files: files as State["files"] });
    playground.notice.value = null;
  };
  const held = playground.state.peek().files.find(({ name }) => name === onDisk.name);
  if (!held || held.text === onDisk.text) return;
  if (held.isFromDisk) return replace();
  const text = `${onDisk.name} has changed on disk. Your edits to it are kept.`;
  playground.notice.value = { text, action: { label: "Take the text from disk", run: replace } };
}
