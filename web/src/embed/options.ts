// What an author can choose about an embed, and its spelling as attributes. The element, a marked code block and the
// frame's query all use these names, and pages depend on them: add to them, but never change one.

import { toPointer } from "../model/pointer";
import { DEFAULT_VIEW, MAX_NOTE, type State, TABS } from "../model/state";

/** Gives an attribute's value, or null if it is absent. */
export type Attributes = (name: string) => string | null;

export const PANES = ["passes", "input", "ir", "metadata", "validation", "cost", "compare"] as const;

export type PaneName = (typeof PANES)[number];

/** Without a theme of its own, an embed takes the colour scheme of the page around it. */
export const THEMES = ["page", "system", "light", "dark"] as const;

export interface Appearance {
  panes: PaneName[];
  theme: (typeof THEMES)[number];
  isReadOnly: boolean;
  /** The height past which a pane scrolls, in lines of code. */
  maxLines: number;
}

export const DEFAULT_APPEARANCE: Appearance = {
  panes: ["input", "ir"],
  theme: "page",
  isReadOnly: false,
  maxLines: 20,
};

const MIN_LINES = 3;

/** As in HTML, a value that is not understood stands for the default. */
export function readAppearance(attributes: Attributes): Appearance {
  const named =
    attributes("panes")
      ?.toLowerCase()
      .split(/[\s,]+/) ?? [];
  const panes = PANES.filter((pane) => named.includes(pane));
  return {
    panes: panes.length > 0 ? panes : DEFAULT_APPEARANCE.panes,
    theme: THEMES.find((theme) => theme === attributes("theme")) ?? DEFAULT_APPEARANCE.theme,
    isReadOnly: attributes("readonly") !== null,
    maxLines: Math.max(MIN_LINES, parseInt(attributes("max-lines") ?? "") || DEFAULT_APPEARANCE.maxLines),
  };
}

/** The attributes that differ from their defaults. */
export function writeAppearance({ panes, theme, isReadOnly, maxLines }: Appearance): Record<string, string> {
  return {
    ...(panes.join() !== DEFAULT_APPEARANCE.panes.join() && { panes: panes.join(" ") }),
    ...(theme !== DEFAULT_APPEARANCE.theme && { theme }),
    ...(isReadOnly && { readonly: "" }),
    ...(maxLines !== DEFAULT_APPEARANCE.maxLines && { "max-lines": String(maxLines) }),
  };
}

type Setting = (state: State, value: string | null) => Partial<State>;

/** The attributes that set a part of the state. */
const SETTINGS: Record<string, Setting> = {
  args: (_, value) => ({ flags: value ?? "" }),
  pass: (_, value) => ({ stage: value || null }),
  compare: ({ view }, value) => ({
    view: { ...view, diff: value !== "none", base: value && value !== "none" && value !== "previous" ? value : null },
  }),
  tab: ({ view }, value) => ({ view: { ...view, tab: TABS.find((tab) => dashed(tab) === value) ?? DEFAULT_VIEW.tab } }),
  exact: ({ view }, value) => ({ view: { ...view, exact: value !== null } }),
  file: ({ view, files }, value) => ({
    view: {
      ...view,
      file: Math.max(
        0,
        files.findIndex(({ name }) => name === value),
      ),
    },
  }),
  line: ({ pointer }, value) => {
    const [first, last] = (value ?? "").split("-").map(Number);
    return { pointer: toPointer(first, last, pointer?.instruction) };
  },
  instruction: ({ pointer }, value) => ({
    pointer: toPointer(pointer?.lines?.[0], pointer?.lines?.[1], Number(value)),
  }),
  note: (_, value) => ({ note: value?.slice(0, MAX_NOTE) ?? "" }),
  "args-a": ({ baseline }, value) => {
    const { files = null, binary = null } = baseline ?? {};
    return { baseline: files || binary || value !== null ? { files, binary, flags: value ?? "" } : null };
  },
};

/** Applies the named attributes, or all, to a state. */
export function withSettings(state: State, attributes: Attributes, names = Object.keys(SETTINGS)): State {
  const settings = Object.entries(SETTINGS).filter(([name]) => names.includes(name));
  return settings.reduce((state, [name, set]) => ({ ...state, ...set(state, attributes(name)) }), state);
}

/** The attributes that differ from their defaults. */
export function writeSettings({
  files,
  flags,
  binary,
  stage,
  view,
  pointer,
  note,
  baseline,
}: State): Record<string, string> {
  const compare = view.diff ? view.base : "none";
  return {
    ...(flags && !binary && { args: flags }),
    ...(stage && { pass: stage }),
    ...(compare && { compare }),
    ...(view.tab !== DEFAULT_VIEW.tab && { tab: dashed(view.tab) }),
    ...(view.exact && { exact: "" }),
    ...(view.file > 0 && { file: files[view.file]?.name ?? "" }),
    ...(pointer?.lines && { line: [...new Set(pointer.lines)].join("-") }),
    ...(pointer?.instruction && { instruction: String(pointer.instruction) }),
    ...(note && { note }),
    ...(baseline && !baseline.binary && { "args-a": baseline.flags }),
  };
}

function dashed(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}
