// The shader's cost in one line, which opens the Cost pane.

import type { PaneProps } from "../panes/links";
import { Change } from "./change";
import { KIND_LABELS, kindsIn } from "./counts";

export function CostSummary({ playground }: PaneProps) {
  const latest = playground.costs.latest.value;
  if (!latest) return null;
  const now = latest.now.cost;
  const before = latest.before?.cost;
  return (
    <button
      class="quiet cost-summary"
      title={`${now.note} Click for each line’s.`}
      onClick={() => playground.openTool("cost")}
    >
      {kindsIn(now.total, before?.total).map((kind) => (
        <span key={kind}>
          {KIND_LABELS[kind][0]} <b>{now.total[kind]}</b>
          <Change now={now.total[kind]} before={before?.total[kind]} />{" "}
        </span>
      ))}
      <span>
        peak live <b>{now.peakLive}</b>
        <Change now={now.peakLive} before={before?.peakLive} />
      </span>
    </button>
  );
}
