// Tells which files of a folder are shaders, and searches those for entry points. Headers are never read for this.

import type { Playground } from "../model/playground";
import { sharedClient } from "../worker/client";
import type { Folder } from "./folder";

export const SHADER = /\.(hlsl|fx|usf|compute|[vpcghd]sh|[vpgh]s|sf|ll)$/i;
export const HEADER = /\.(hlsli|hlslh|h|hh|hpp|inc|inl|ush|fxh|cginc)$/i;

/** How many files are searched for a shader to open with, before the first of them is taken. */
const MAX_TRIED = 64;

/** Those at the top of the folder first. */
function shadersOf(folder: Folder): string[] {
  const depth = (path: string) => path.split("/").length;
  return folder.paths
    .peek()
    .filter((path) => SHADER.test(path))
    .sort((a, b) => depth(a) - depth(b));
}

async function stagesOf(folder: Folder, path: string): Promise<string[]> {
  try {
    const bytes = new Uint8Array(await (await folder.file(path)).arrayBuffer());
    const { language, entries } = await sharedClient.identify(path, bytes);
    return language === "ir" ? ["ir"] : [...new Set(entries.map(({ target }) => target.replace(/_.*/, "")))];
  } catch {
    return [];
  }
}

/** The file to open a folder with. */
export async function firstShader(folder: Folder): Promise<string | undefined> {
  const shaders = shadersOf(folder);
  for (const path of shaders.slice(0, MAX_TRIED)) if ((await stagesOf(folder, path)).length > 0) return path;
  return shaders[0] ?? folder.paths.peek().find((path) => HEADER.test(path));
}

/** How many files are searched between two redraws of the tree. */
const BATCH = 16;

/** Fills in `folder.stages`, giving way to every compile, until `signal` is aborted. */
export async function findEntries(folder: Folder, playground: Playground, signal: AbortSignal): Promise<void> {
  const waiting = shadersOf(folder).filter((path) => !folder.stages.peek().has(path));
  while (waiting.length > 0 && !signal.aborted) {
    const found: [string, string[]][] = [];
    for (const path of waiting.splice(0, BATCH)) {
      await playground.settled();
      found.push([path, await stagesOf(folder, path)]);
    }
    folder.stages.value = new Map([...folder.stages.peek(), ...found]);
  }
}
