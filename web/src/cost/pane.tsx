// The Cost pane: what the shader, its lines and its functions cost, and how the last edit changed that.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Cost } from "../api/types";
import { type PaneProps, placeOfLine, PlaceLink } from "../panes/links";
import { IconButton } from "../ui/controls";
import { Empty, Pane } from "../ui/pane";
import { Tabs } from "../ui/tabs";
import { count } from "../ui/text";
import { Change } from "./change";
import { type Costed, earlierLines, lineReader } from "./history";
import { type CostRow, CostTable } from "./table";

const TABS = [{ label: "Lines" }, { label: "Functions" }];

export function CostPane({ playground }: PaneProps) {
  const [tab, setTab] = useState(0);
  const [hasCalls, setHasCalls] = useState(true);
  const latest = playground.costs.latest.value;
  const result = playground.result.value;

  const bar = (
    <>
      <Tabs label="Cost by" tabs={TABS} chosen={tab} onChoose={setTab} />
      <span class="gap" />
      <button
        class="quiet"
        title="Add what each inlined call costs to its caller"
        aria-pressed={hasCalls}
        onClick={() => setHasCalls(!hasCalls)}
      >
        With calls
      </button>
      <IconButton icon="close" label="Close the Cost pane" onClick={() => playground.closeTool()} />
    </>
  );

  const rowsOf = tab === 0 ? lineRows : functionRows;
  return (
    <Pane name="Cost" bar={bar} isStale={latest !== null && latest.now.cost !== result?.trace?.cost}>
      {latest ? (
        <div class="scroll" role="tabpanel" aria-label={TABS[tab]?.label} tabIndex={0}>
          <Facts playground={playground} now={latest.now.cost} before={latest.before?.cost} />
          <CostTable
            key={tab}
            playground={playground}
            subject={tab === 0 ? "Line" : "Function"}
            now={latest.now.cost}
            before={latest.before?.cost}
            rows={rowsOf(latest.now, latest.before, hasCalls ? "counts" : "own")}
          />
          <p class="caption">
            {latest.now.cost.note}
            {latest.before && " Signed figures are the change from the last edit."}
          </p>
        </div>
      ) : (
        result && <Empty>There is no DXIL to count until the input compiles.</Empty>
      )}
    </Pane>
  );
}

function lineRows(now: Costed, before: Costed | null, measure: "counts" | "own"): CostRow[] {
  const textOf = lineReader(now.files);
  const earlier = before && earlierLines(now, before);
  return now.cost.lines.map((cost) => {
    const { loopDepth, live } = cost;
    return {
      place: placeOfLine(cost),
      text: textOf(cost),
      counts: cost[measure],
      before: earlier ? (earlier.get(cost)?.[measure] ?? {}) : undefined,
      extras: { Loops: loopDepth, Live: live },
    };
  });
}

function functionRows(now: Costed, before: Costed | null, measure: "counts" | "own"): CostRow[] {
  const earlier = new Map(before?.cost.functions.map((cost) => [cost.name, cost[measure]]));
  // Overloads share a name, and so cannot be paired.
  const uses = new Map<string, number>();
  for (const { name } of now.cost.functions) uses.set(name, (uses.get(name) ?? 0) + 1);
  return now.cost.functions.map((cost) => ({
    place: cost.place,
    text: cost.name,
    counts: cost[measure],
    before: before && uses.get(cost.name) === 1 ? (earlier.get(cost.name) ?? {}) : undefined,
    extras: { Copies: cost.copies },
  }));
}

function Facts({ playground, now, before }: PaneProps & { now: Cost; before: Cost | undefined }) {
  const { peakLive, peakLiveAt, loopDepth, groupsharedBytes, indexedArrays } = now;
  return (
    <dl class="cost-facts">
      <Fact name="Peak of live values" now={peakLive} before={before?.peakLive}>
        <PlaceLink playground={playground} place={peakLiveAt} />
      </Fact>
      <Fact name="Loop depth" now={loopDepth} before={before?.loopDepth} />
      <Fact name="Groupshared bytes" now={groupsharedBytes} before={before?.groupsharedBytes} />
      <Fact name="Indexed local arrays" now={indexedArrays.length} before={before?.indexedArrays.length}>
        {indexedArrays.slice(0, MAX_ARRAYS).map(({ name, bytes, place }) => (
          <span class="muted">
            <PlaceLink playground={playground} place={place}>
              {name}
            </PlaceLink>{" "}
            ({count(bytes, "byte")}){" "}
          </span>
        ))}
        {indexedArrays.length > MAX_ARRAYS && "…"}
      </Fact>
    </dl>
  );
}

const MAX_ARRAYS = 8;

function Fact(props: { name: string; now: number; before: number | undefined; children?: ComponentChildren }) {
  return (
    <div>
      <dt>{props.name}</dt>
      <dd>
        <b>{props.now}</b>
        <Change now={props.now} before={props.before} /> {props.children}
      </dd>
    </div>
  );
}
