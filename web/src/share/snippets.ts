// The text that embeds a state in another page: as the element, as a marked code block, or as an iframe.

import { TAG } from "../embed/marker";
import { type Appearance, writeAppearance, writeSettings } from "../embed/options";
import type { SourceFile, State } from "../model/state";

export function elementSnippet(state: State, appearance: Appearance, site: URL): string {
  const { binary, files, baseline } = forPanes(state, appearance);
  const attributes = {
    ...(binary && { src: encodeURIComponent(binary.name) }),
    ...(baseline?.binary && { "src-a": encodeURIComponent(baseline.binary.name) }),
    ...attributesOf(state, appearance),
  };
  const blocks = [...blocksOf(binary ? [] : files, {}), ...blocksOf(baseline?.files ?? [], { "data-side": "a" })];
  // Markdown leaves a `div` alone up to the first blank line, and would put an unknown element in a paragraph.
  const lines = ["<div>", scriptTag(site), startTag(TAG, attributes), ...blocks, `</${TAG}>`, "</div>"];
  return lines.join("\n").replace(/\n(?= *\n)/g, "&#10;");
}

function blocksOf(files: SourceFile[], side: Record<string, string>): string[] {
  return files.map(({ name, text }, index) => {
    // Includes are looked for beside the input, so its path matters where it has a folder.
    const path = files.length > 1 && /[\\/]/.test(name) && { "data-path": name };
    // Unlike a script, a `pre` can hold any text, and shows without JavaScript. Its first line break is not content.
    return `${startTag("pre", { ...side, ...(index > 0 ? { "data-name": name } : path) })}\n${escape(text)}\n</pre>`;
  });
}

/** A state without the comparison, if no pane would show it. */
export function forPanes(state: State, { panes }: Appearance): State {
  return panes.includes("compare") ? state : { ...state, baseline: null };
}

/** Null for what one block cannot hold: several files, a compiled shader, or flags with both kinds of quotes. */
export function markdownSnippet(state: State, appearance: Appearance, isIr: boolean): string | null {
  const [{ text }, ...includes] = state.files;
  const attributes = Object.entries(attributesOf(state, appearance));
  const isUnquotable = (value: string) => value.includes("\n") || (value.includes('"') && value.includes("'"));
  const { baseline } = forPanes(state, appearance);
  if (baseline?.files || baseline?.binary) return null;
  if (state.binary || includes.length > 0 || attributes.some(([, value]) => isUnquotable(value))) return null;
  const quoted = (value: string) => (value.includes('"') ? `'${value}'` : `"${value}"`);
  const words = attributes.map(([name, value]) => (value ? `${name}=${quoted(value)}` : name));
  const code = `${[isIr ? ";" : "//", TAG, ...words].join(" ")}\n${text.trimEnd()}`;
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${isIr ? "llvm" : "hlsl"}\n${code}\n${fence}`;
}

/** Room for a pane's title and a dozen lines. */
const FRAME_PANE_HEIGHT = 280;

export function frameSnippet(fragment: string, appearance: Appearance, site: URL): string {
  const src = new URL(`embed.html${fragment}`, site);
  src.search = new URLSearchParams(writeAppearance(appearance)).toString();
  const stacked = appearance.panes.filter((pane) => pane !== "passes").length;
  const height = String(FRAME_PANE_HEIGHT * Math.max(1, stacked));
  const frame = { title: "DXIL Playground", width: "100%", height, frameborder: "0", loading: "lazy" };
  return `${startTag("iframe", { ...frame, allow: "clipboard-write", src: src.href })}</iframe>`;
}

export function scriptTag(site: URL): string {
  return `${startTag("script", { type: "module", src: new URL("embed.js", site).href })}</script>`;
}

export function attributesOf(state: State, appearance: Appearance): Record<string, string> {
  const { tab, ...settings } = writeSettings(forPanes(state, appearance));
  return { ...settings, ...writeAppearance(appearance), ...(tab && appearance.panes.includes("metadata") && { tab }) };
}

function startTag(name: string, attributes: Record<string, string>): string {
  const attribute = ([name, value]: [string, string]) =>
    value ? ` ${name}="${escape(value).replaceAll('"', "&quot;")}"` : ` ${name}`;
  return `<${name}${Object.entries(attributes).map(attribute).join("")}>`;
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/**
 * Also hides what a page may pass through on its way: `{{`, `{%` and `{#` from template engines, and tabs and the
 * fences of code blocks from Markdown.
 */
function escape(text: string): string {
  return text.replace(
    /[&<>\t\r`]|\{(?=[{%#])|~(?=~~)|:(?=::)/g,
    (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`,
  );
}
