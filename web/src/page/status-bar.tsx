// The bar at the foot of the page: the presets, the panes that are out of view, the cost, and the page's own settings.

import { useComputed } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { CostSummary } from "../cost/summary";
import type { SessionProps } from "../documents/dialog";
import { isInView, PANE_IDS, type Preset, PRESETS, startOf } from "../model/layout";
import type { PaneProps } from "../panes/links";
import { Icon, IconButton } from "../ui/controls";
import { count } from "../ui/text";
import type { DialogName } from "./app";
import { PANE_LABELS, useHasFailed } from "./pane-tabs";
import { preference } from "./preferences";
import { TOOL_ROWS } from "./tools";
import { useHasTree } from "./workbench";

export function StatusBar({ session, openDialog }: SessionProps & { openDialog: (name: DialogName) => void }) {
  const { playground } = session;
  return (
    <footer class="status-bar">
      <Presets playground={playground} />
      <HiddenPanes session={session} />
      <span class="gap" />
      <HazardCount playground={playground} />
      <CostSummary playground={playground} />
      <div class="extras">
        <ThemeSwitch />
        <IconButton icon="keys" label="Keyboard shortcuts" onClick={() => openDialog("keys")} />
        {import.meta.env.PROD && <IconButton icon="manual" label="Manual" onClick={() => open("manual/")} />}
        <IconButton icon="about" label="About" onClick={() => openDialog("about")} />
      </div>
    </footer>
  );
}

const PRESET_LABELS: Record<Preset, [label: string, title: string]> = {
  overview: ["Overview", "Every pane side by side"],
  writing: ["Writing", "Room for the source, with its DXIL and its cost"],
  inspecting: ["Inspecting", "Room for the IR, pass by pass"],
  running: ["Running", "The Run pane at full height beside the source"],
};

function Presets({ playground }: PaneProps) {
  const chosen = playground.layout.value.preset;
  return (
    <div class="presets" role="radiogroup" aria-label="Layout">
      {PRESETS.map((preset) => (
        <label key={preset} title={PRESET_LABELS[preset][1]}>
          {/* A click on the chosen one, which is no change, sets it up again. */}
          <input
            type="radio"
            name="layout"
            checked={preset === chosen}
            onClick={() => playground.updateView(startOf(preset))}
          />
          {PRESET_LABELS[preset][0]}
        </label>
      ))}
    </div>
  );
}

function HiddenPanes({ session }: SessionProps) {
  const { playground } = session;
  const layout = playground.layout.value;
  const hasTree = useHasTree(session);
  const hasFailed = useHasFailed(playground);
  const labels = { ...PANE_LABELS, details: TOOL_ROWS[playground.tool.value].label };
  const hidden = PANE_IDS.filter((pane) => !isInView(layout, pane) && (pane !== "files" || hasTree));
  return (
    <div class="hidden-panes">
      {hidden.map((pane) => (
        <button
          key={pane}
          class={pane === "validation" && hasFailed ? "error" : "muted"}
          data-shows={pane}
          aria-label={`Show ${labels[pane]}`}
          onClick={() => playground.showPane(pane)}
        >
          <Icon name="up" />
          {labels[pane]}
        </button>
      ))}
    </div>
  );
}

function HazardCount({ playground }: PaneProps) {
  const hazards = useComputed(() => playground.result.value?.trace?.hazards.length ?? 0).value;
  if (hazards === 0) return null;
  return (
    <button class="quiet" onClick={() => playground.showPane("validation")}>
      <span class="hazard">{count(hazards, "hazard")}</span>
    </button>
  );
}

/** The system's theme serves until the user picks one. */
function ThemeSwitch() {
  const stored = preference("theme");
  const theme = stored.value;
  useLayoutEffect(() => void (document.documentElement.dataset.theme = theme ?? "auto"), [theme]);
  const isDark = () => (theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  return <IconButton icon="theme" label="Switch theme" onClick={() => (stored.value = isDark() ? "light" : "dark")} />;
}
