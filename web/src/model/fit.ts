// Fits the flags to a text that they were not written for: one that was pasted, opened, or chosen from a folder.

import type { Language, Summary } from "../api/types";
import { flagValue, quoted, withEntry, withFlag } from "./flags";
import { baseName, findIncludeFolder, isSameFile, missingInclude, normalPath, withoutEnding } from "./paths";
import type { State } from "./state";

type Change = Partial<Pick<State, "files" | "flags">>;

/** Whether a compile shows a sign that its flags may not fit. */
export function isMisfit(summary: Summary): boolean {
  return !summary.ok || ignoresTarget(summary);
}

/**
 * The next change that brings a state nearer to compiling, or null. `language` is the one that the text alone
 * suggests, and `paths` are those of the open folder.
 */
export function nextFit(state: State, summary: Summary, language: Language, paths: string[]): Change | null {
  if (language !== summary.language) return withLanguage(state, language);
  const { flags } = state;
  const resumes = flagValue(flags, "start-after") !== null;
  const fromTheStart = { flags: withFlag(flags, "start-after", null) };
  if (language === "hlsl") {
    return resumes ? fromTheStart : (findInclude(state, summary, paths) ?? withLikelyEntry(state, summary));
  }
  if (ignoresTarget(summary) && flagValue(flags, "T"))
    return { flags: withFlag(withFlag(flags, "T", null), "E", null) };
  const isParsed = summary.stages.length > 1;
  return resumes && isParsed && !summary.ok ? fromTheStart : null;
}

/** The change that lets the compile find the include that it stopped at, if some file can be it. */
export function findInclude({ files, flags }: State, summary: Summary, paths: string[]): Change | null {
  const include = missingInclude(summary.diagnostics);
  if (include === null) return null;
  const [input, ...others] = files;
  const folder = findIncludeFolder(include, [...paths, ...others.map(({ name }) => name)], input.name);
  if (folder !== null) {
    const flag = `-I ${quoted(folder)}`;
    return ` ${flags} `.includes(` ${flag} `) ? null : { flags: `${flags} ${flag}`.trim() };
  }
  // A browser does not tell the folders of files that were opened one by one.
  const isUsed = (name: string) => summary.files.some((used) => isSameFile(used, name));
  const loose = others.find(({ name }) => isSameFile(name, baseName(include)) && !isUsed(name));
  if (!loose || paths.length > 0 || isSameFile(loose.name, include)) return null;
  return { files: [input, ...others.map((file) => (file === loose ? { ...file, name: normalPath(include) } : file))] };
}

function ignoresTarget({ diagnostics }: Summary): boolean {
  return diagnostics.some(({ code }) => code === "target-ignored");
}

/** `-x` decides the language, and after it the input's ending. */
function withLanguage({ files: [input, ...others], flags }: State, language: Language): Change | null {
  if (flagValue(flags, "x")) return { flags: withFlag(flags, "x", null) };
  const name = `${withoutEnding(input.name)}.${language === "ir" ? "ll" : "hlsl"}`;
  return name === input.name ? null : { files: [{ name, text: input.text }, ...others] };
}

function withLikelyEntry({ files, flags }: State, { entries }: Summary): Change | null {
  const stageOf = (profile: string | null) => profile?.split("_")[0];
  const wanted = flagValue(flags, "E") ?? "main";
  const namesake = entries.find(({ name }) => name === wanted);
  const entry = namesake ?? entries[0];
  const stage = stageOf(flagValue(flags, "T"));
  const isRightStage = namesake !== undefined && stageOf(namesake.target) === stage;
  if (!entry || isRightStage || stage === "lib" || stage === "rootsig") return null;
  // Not every entry point can be told from its syntax, so the flags may be right about a function that exists.
  if (stage && !namesake && files[0].text.split(/\W+/).includes(wanted)) return null;
  const fitted = withEntry(flags, entry);
  return fitted === flags ? null : { flags: fitted };
}
