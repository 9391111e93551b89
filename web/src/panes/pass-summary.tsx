// What the chosen pass does, with the buttons that step to its neighbours.

import { IconButton } from "../ui/controls";
import type { PaneProps } from "./links";

export function PassSummary({ playground }: PaneProps) {
  const shown = playground.shown.value;
  const stages = shown?.trace.summary.stages ?? [];
  const index = shown?.index ?? 0;
  return (
    <div class="pass-summary" role="group" aria-label="About this pass">
      <p>
        <strong>{shown?.stage.name}</strong> <span class="warning">{caveat({ playground })}</span>{" "}
        {stages[index]?.summary}
      </p>
      <IconButton icon="left" label="Previous pass" disabled={index === 0} onClick={() => playground.step(-1)} />
      <IconButton
        icon="right"
        label="Next pass"
        disabled={index >= stages.length - 1}
        onClick={() => playground.step(1)}
      />
    </div>
  );
}

/** Why what is shown is not quite what was asked for. */
function caveat({ playground }: PaneProps): string | null {
  const shown = playground.shown.value;
  if (playground.isStale.value) return "From the last text that compiled.";
  if (!shown || shown.exact) return null;
  const wanted = playground.state.peek().stage;
  return shown.trace.summary.ok
    ? `There is no stage ${wanted}; this is the nearest.`
    : `The compile stops before ${wanted}.`;
}
