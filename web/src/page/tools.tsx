// The tools, which take turns in one place of the layout. Each is a pane, and most are loaded when first opened.

import type { ComponentType } from "preact";
import type { Tool } from "../model/layout";
import { InstructionPane } from "../panes/instruction";
import type { PaneProps } from "../panes/links";
import { lazyPane } from "../ui/lazy-pane";

interface ToolRow {
  label: string;
  /** The tooltip of its button in the toolbar. Without one, it has no button. */
  title?: string;
  Pane: ComponentType<PaneProps>;
}

function tool(label: string, title: string, load: () => Promise<ComponentType<PaneProps>>): ToolRow {
  return { label, title, Pane: lazyPane(label, load) };
}

export const TOOL_ROWS: Record<Tool, ToolRow> = {
  instruction: { label: "Instruction", Pane: InstructionPane },
  cost: tool("Cost", "What the shader and each of its lines cost", async () => (await import("../cost/pane")).CostPane),
  compare: tool(
    "Compare",
    "Compare with an earlier text, other flags or a container",
    async () => (await import("../compare/pane")).ComparePane,
  ),
  run: tool("Run", "Run the shader at the chosen pass", async () => (await import("../run/pane")).RunPane),
  llvm: tool(
    "LLVM",
    "LLVM's tests, any list of passes, and a reducer",
    async () => (await import("../llvm/llvm-pane")).LlvmPane,
  ),
};
