// Where each preset puts the panes. They are all siblings, placed by their edges, so that a change of layout keeps
// every editor's history and every tool's state.

import { isInView, type Layout, type PaneId, type Preset } from "../model/layout";

/** `summary` is the line about the chosen pass. */
export type SlotId = PaneId | "summary";

export interface Split {
  /** What its first part is. */
  name: string;
  /** The first part's usual share, in percent. */
  share: number;
  isStacked: boolean;
  parts: [Tree, Tree];
}

type Tree = PaneId | Split | { underSummary: Tree };

/** Distances from the top left corner of the workbench, as CSS lengths. */
export interface Box {
  left: string;
  top: string;
  right: string;
  bottom: string;
}

export interface Arrangement {
  /** Of the slots that are in view. */
  boxes: Map<SlotId, Box>;
  splits: { split: Split; box: Box }[];
}

export interface Contents {
  hasTree: boolean;
  /** Whether the open tool needs more room than the Instruction pane. */
  hasLargeTool: boolean;
}

const WHOLE: Box = { left: "0%", top: "0%", right: "100%", bottom: "100%" };

function beside(name: string, share: number, ...parts: Split["parts"]): Split {
  return { name, share, isStacked: false, parts };
}

function above(name: string, share: number, ...parts: Split["parts"]): Split {
  return { name, share, isStacked: true, parts };
}

function treeOf(preset: Preset, { hasTree, hasLargeTool }: Contents): Tree {
  const stage = { underSummary: beside("IR pane", 59, "ir", "metadata") };
  const upper = beside("Input pane", 33, "input", stage);
  const input = (share: number, below: Tree) => above("Input pane above the others", share, "input", below);
  const rest: Record<Preset, Tree> = {
    overview: hasLargeTool
      ? above("panes above the run", 54, upper, beside("Validation pane beside the run", 33, "validation", "details"))
      : above("upper panes", 75, upper, beside("Validation pane", 50, "validation", "details")),
    writing: beside("source side", 54, input(76, "validation"), above("stage above the tool", 56, stage, "details")),
    inspecting: beside(
      "panes beside the stage",
      40,
      input(60, above("Validation pane above the tool", 40, "validation", "details")),
      stage,
    ),
    running: beside(
      "panes beside the tool",
      42,
      input(62, above("stage above the Validation pane", 60, stage, "validation")),
      "details",
    ),
  };
  return hasTree
    ? beside("files and passes", 19, above("Files pane", 50, "files", "passes"), rest[preset])
    : beside("pass list", 15, "passes", rest[preset]);
}

/** `shareOf` gives a split's share as the user has set it. */
export function arrange(layout: Layout, contents: Contents, shareOf: (split: Split) => number): Arrangement {
  const { boxes, splits }: Arrangement = { boxes: new Map(), splits: [] };

  function isShown(tree: Tree): boolean {
    if (typeof tree === "string") return isInView(layout, tree);
    return "parts" in tree ? tree.parts.some(isShown) : isShown(tree.underSummary);
  }

  function place(tree: Tree, box: Box): void {
    if (!isShown(tree)) return;
    if (typeof tree === "string") return void boxes.set(tree, box);
    if ("underSummary" in tree) {
      // Whoever has put the passes away has no use for their explanation.
      if (layout.collapsed.includes("passes")) return place(tree.underSummary, box);
      const edge = `calc(${box.top} + var(--summary-height))`;
      boxes.set("summary", { ...box, bottom: edge });
      return place(tree.underSummary, { ...box, top: edge });
    }
    const [first, second] = tree.parts;
    if (!isShown(first) || !isShown(second)) return place(isShown(first) ? first : second, box);
    const [start, end] = tree.isStacked ? (["top", "bottom"] as const) : (["left", "right"] as const);
    const edge = `calc(${box[start]} + (${box[end]} - ${box[start]}) * ${shareOf(tree) / 100})`;
    splits.push({ split: tree, box });
    place(first, { ...box, [end]: edge });
    place(second, { ...box, [start]: edge });
  }

  place(treeOf(layout.preset, contents), WHOLE);
  return { boxes, splits };
}

/** A box as the value of the CSS property `inset`. */
export function insetOf({ top, right, bottom, left }: Box = WHOLE): string {
  return `${top} calc(100% - ${right}) calc(100% - ${bottom}) ${left}`;
}
