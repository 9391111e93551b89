// Lists the built manual's files, for the service worker to keep.

import { readdirSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";

export function listFiles(folder: string): void {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll(sep, "/"));
  writeFileSync(join(folder, "files.json"), JSON.stringify(files));
}
