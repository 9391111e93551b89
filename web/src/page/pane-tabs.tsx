// The tabs by which a narrow screen reaches the panes. A wide one hides them.

import { useComputed } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { PANE_IDS } from "../model/layout";
import type { Playground } from "../model/playground";
import type { PaneProps } from "../panes/links";
import { Tabs } from "../ui/tabs";

export const PANE_LABELS = {
  files: "Files",
  passes: "Passes",
  input: "Input",
  ir: "IR",
  metadata: "Metadata",
  validation: "Validation",
};

export function useHasFailed(playground: Playground): boolean {
  return useComputed(() => playground.result.value !== null && !playground.result.value.trace?.summary.ok).value;
}

export function PaneTabs({ playground, hasTree, details }: PaneProps & { hasTree: boolean; details: string }) {
  const pane = playground.pane.value;
  const hasFailed = useHasFailed(playground);
  const labels = { ...PANE_LABELS, details };
  const tabs = PANE_IDS.filter((id) => id !== "passes" && (id !== "files" || hasTree)).map((id) => ({
    id,
    label: labels[id],
    isFlagged: id === "validation" && hasFailed,
  }));
  const chosen = tabs.findIndex(({ id }) => id === pane);
  useLayoutEffect(() => {
    if (chosen < 0) playground.pane.value = "input";
  }, [chosen]);
  return (
    <div class="pane-tabs">
      <Tabs
        label="Panes"
        tabs={tabs}
        chosen={chosen}
        onChoose={(index) => (playground.pane.value = tabs[index]?.id ?? pane)}
      />
    </div>
  );
}
