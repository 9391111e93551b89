// Reads and sets one flag in a line of flags, for the menus that stand for a flag. The compiler does the parsing.

import type { EntrySuggestion } from "../api/types";

type Name = "T" | "E" | "x" | "start-after" | "passes";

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

/** Whether the text is one of LLVM's tests. */
export function hasRunLines(text: string): boolean {
  return /^;+[ \t]*RUN:/m.test(text);
}

/** The flags with another list of passes, or with the usual pipeline for null. */
export function withPassList(flags: string, names: string[] | null): string {
  const others = flags.replace(/(?<=^|\s)--?passes(=|\s+)\S*\s*/g, "").trim();
  return names ? `${withFlag(others, "start-after", null)} -passes=${names.join(",")}`.trim() : others;
}

/** The flags for a stage's IR, which is a whole file and has its language and its triple in it. */
export function forStageText(flags: string): string {
  return withFlag(flags, "x", null)
    .replace(/(?<=^|\s)-(part|mtriple)=('[^']*'|\S*)\s*/g, "")
    .trim();
}
