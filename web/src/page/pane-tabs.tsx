// The tabs by which a narrow screen reaches the panes. A wide one hides them.

import { useComputed } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { PaneId } from "../model/playground";
import type { PaneProps } from "../panes/links";
import { Tabs } from "../ui/tabs";

export function PaneTabs({ playground, hasTree, details }: PaneProps & { hasTree: boolean; details: string }) {
  const pane = playground.pane.value;
  const hasFailed = useComputed(
    () => playground.result.value !== null && !playground.result.value.trace?.summary.ok,
  ).value;
  const tabs: { id: PaneId; label: string; isFlagged?: boolean }[] = [
    ...(hasTree ? [{ id: "files" as const, label: "Files" }] : []),
    { id: "input", label: "Input" },
    { id: "ir", label: "IR" },
    { id: "metadata", label: "Metadata" },
    { id: "validation", label: "Validation", isFlagged: hasFailed },
    { id: "details", label: details },
  ];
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
