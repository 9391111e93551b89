// The paths of files, compared as the compiler finds includes: with either slash, in any letter case.

import type { Finding } from "../api/types";

/** With forward slashes, and without the `.` and `..` that can be resolved. */
export function normalPath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[\\/]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return (/^[\\/]/.test(path) ? "/" : "") + parts.join("/");
}

/** Equal for all spellings of one file's path. */
export function pathKey(path: string): string {
  return normalPath(path).toLowerCase();
}

export function isSameFile(a: string, b: string): boolean {
  return a === b || pathKey(a) === pathKey(b);
}

export function baseName(path: string): string {
  return path.replace(/^.*[\\/]/, "");
}

export function withoutEnding(path: string): string {
  return path.replace(/(?<=[^\\/])\.\w+$/, "");
}

/** The name in the `#include` that a compile stopped at. */
export function missingInclude(findings: Finding[]): string | null {
  const message = findings.find(({ code }) => code === "include-not-found")?.message;
  return /'(.+)'/.exec(message ?? "")?.[1] ?? null;
}

/** The folder to give to `-I` so that an include is found among `paths`. Of several, the nearest to the input. */
export function findIncludeFolder(include: string, paths: string[], input: string): string | null {
  const ending = `/${pathKey(include)}`;
  const folders = paths
    .filter((path) => `/${path.toLowerCase()}`.endsWith(ending))
    .map((path) => path.slice(0, Math.max(0, path.length - ending.length)));
  const shared = (folder: string) => [...`${folder}/\0`].findIndex((character, at) => character !== input[at]);
  const [nearest] = folders.sort((a, b) => shared(b) - shared(a) || a.length - b.length);
  return nearest === "" ? "." : (nearest ?? null);
}
