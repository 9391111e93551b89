// Which panes are in view, and in what arrangement.

/** `details` holds the open tool. */
export const PANE_IDS = ["files", "passes", "input", "ir", "metadata", "validation", "details"] as const;

export type PaneId = (typeof PANE_IDS)[number];

/** What can be open in the `details` pane. */
export const TOOLS = ["instruction", "cost", "compare", "run", "llvm"] as const;

export type Tool = (typeof TOOLS)[number];

export const PRESETS = ["overview", "writing", "inspecting", "running"] as const;

export type Preset = (typeof PRESETS)[number];

export interface Layout {
  preset: Preset;
  collapsed: PaneId[];
  maximised: PaneId | null;
}

/** How each preset starts. */
const STARTS: Record<Preset, { collapsed: PaneId[]; tool: Tool | null }> = {
  overview: { collapsed: [], tool: null },
  writing: { collapsed: ["passes", "metadata"], tool: "cost" },
  inspecting: { collapsed: ["metadata", "validation"], tool: "instruction" },
  running: { collapsed: ["passes", "metadata", "validation"], tool: "run" },
};

export function startOf(preset: Preset): { layout: Layout; tool: Tool | null } {
  const { collapsed, tool } = STARTS[preset];
  return { layout: { preset, collapsed, maximised: null }, tool };
}

export function isInView({ collapsed, maximised }: Layout, pane: PaneId): boolean {
  return maximised ? maximised === pane : !collapsed.includes(pane);
}

export function withShown(layout: Layout, pane: PaneId): Layout {
  return { ...layout, collapsed: layout.collapsed.filter((other) => other !== pane), maximised: null };
}

export function withCollapsed(layout: Layout, pane: PaneId): Layout {
  return { ...layout, collapsed: [...withShown(layout, pane).collapsed, pane], maximised: null };
}

/** Maximises a pane, or restores the others if it is maximised. */
export function withMaximised(layout: Layout, pane: PaneId): Layout {
  return { ...layout, maximised: layout.maximised === pane ? null : pane };
}
