// Reads and sets one flag in a line of flags, for the menus that stand for a flag. The compiler does the parsing.

import type { EntrySuggestion } from "../api/types";

type Name = "T" | "E" | "x" | "start-after";

const pattern = (name: Name) => new RegExp(`(?<=^|\\s)[-/]${name}[\\s=]*([^\\s-]\\S*)\\s*`, "g");

export function flagValue(flags: string, name: Name): string | null {
  return [...flags.matchAll(pattern(name))].at(-1)?.[1] ?? null;
}

/** Sets the flag where it stands, or adds it at the end. A null value removes it. */
export function withFlag(flags: string, name: Name, value: string | null): string {
  const text = value === null ? "" : `-${name} ${value} `;
  const isPresent = flagValue(flags, name) !== null;
  return (isPresent ? flags.replace(pattern(name), () => text) : `${flags.trimEnd()} ${text}`).trim();
}

/** One argument as it is written in a line of flags. */
export function quoted(arg: string): string {
  if (/^[^\s"']+$/.test(arg)) return arg;
  return arg.includes('"') ? `'${arg.replaceAll("'", `'"'"'`)}'` : `"${arg}"`;
}

/** The flags that compile an entry point. */
export function withEntry(flags: string, { name, target }: EntrySuggestion): string {
  const isImplied = name === "main" || target.startsWith("lib");
  return withFlag(withFlag(flags, "T", target), "E", isImplied ? null : name);
}
