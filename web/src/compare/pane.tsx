// The Compare pane: side A against the present state, in results, interface, cost and code.

import { useComputed } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Comparison, Cost } from "../api/types";
import { Change } from "../cost/change";
import { KIND_LABELS, kindsIn } from "../cost/counts";
import { pickFiles } from "../folders/sources";
import { baseName } from "../model/paths";
import type { Playground } from "../model/playground";
import type { Baseline } from "../model/state";
import type { PaneProps } from "../panes/links";
import { IconButton } from "../ui/controls";
import { Paged } from "../ui/paged";
import { Empty, Pane } from "../ui/pane";
import { Table } from "../ui/table";
import { pin, setBaseline, takeAsBaseline } from "./baseline";
import { CodeDifferences } from "./code";
import { Comparer } from "./comparer";

export function ComparePane({ playground }: PaneProps) {
  const baseline = useComputed(() => playground.state.value.baseline).value;
  const bar = (
    <>
      <span class="gap" />
      {baseline && (
        <>
          <button class="quiet" title="Make the present text and flags A" onClick={() => pin(playground)}>
            Pin as A
          </button>
          <button class="quiet" onClick={() => setBaseline(playground, null)}>
            Clear A
          </button>
        </>
      )}
      <IconButton icon="close" label="Close the Compare pane" onClick={() => playground.closeTool()} />
    </>
  );
  return (
    <Pane name="Compare" bar={bar}>
      {baseline ? (
        <Sides key={playground.loads.value} playground={playground} baseline={baseline} />
      ) : (
        <Choices playground={playground} />
      )}
    </Pane>
  );
}

function Choices({ playground }: PaneProps) {
  const isBinary = useComputed(() => playground.state.value.binary !== null).value;
  const withOtherFlags = () =>
    setBaseline(playground, { files: null, binary: null, flags: playground.state.peek().flags });
  return (
    <div class="scroll padded" tabIndex={0}>
      <p>Choose what to compare with. That is A, and what you edit is B.</p>
      <div class="baselines">
        <button onClick={() => pin(playground)}>Pin as A</button>
        <span>Keep the text and flags as they are now, and go on editing.</span>
        <button disabled={isBinary} onClick={withOtherFlags}>
          Other flags as A
        </button>
        <span>The same source as you edit it, under other flags or defines.</span>
        <button onClick={() => chooseFile(playground)}>A file as A</button>
        <span>A container from DXC, or another source. You can also drop one here.</span>
      </div>
    </div>
  );
}

async function chooseFile(playground: Playground): Promise<void> {
  try {
    const [file] = await pickFiles({ multiple: false });
    if (file) await takeAsBaseline(playground, file);
  } catch (error) {
    playground.notice.value = { text: `Nothing was opened. ${(error as Error).message}` };
  }
}

function Sides({ playground, baseline }: PaneProps & { baseline: Baseline }) {
  const [comparer] = useState(() => new Comparer(playground));
  useLayoutEffect(() => () => comparer.dispose(), [comparer]);
  const { files, binary, flags } = baseline;
  return (
    <>
      <div class="baseline">
        <strong>A</strong>
        <span class="clipped">{binary?.name ?? (files ? `${baseName(files[0].name)}, pinned` : "This source")}</span>
        {!binary && (
          <input
            class="mono gap"
            aria-label="A’s arguments"
            placeholder="A’s flags"
            spellcheck={false}
            autocapitalize="off"
            value={flags}
            onInput={({ currentTarget }) =>
              playground.update({ baseline: { ...baseline, flags: currentTarget.value } })
            }
          />
        )}
      </div>
      <Differences playground={playground} comparer={comparer} />
    </>
  );
}

function Differences({ playground, comparer }: PaneProps & { comparer: Comparer }) {
  const outcome = comparer.outcome.value;
  if (!outcome) return <Empty>Comparing…</Empty>;
  if (outcome instanceof Error) return <Empty>{outcome.message}</Empty>;
  if ("failed" in outcome) {
    const { file, line, message } = outcome.error;
    return (
      <Empty>
        <span class="error">{outcome.failed} does not compile.</span> {file !== null && `${file}:${line}: `}
        {message}
      </Empty>
    );
  }
  const { comparison, hasRun } = outcome;
  return (
    <div class="scroll differences" aria-busy={comparer.isBusy} tabIndex={0}>
      <div class="verdicts">
        <h3>Results</h3>
        <p role="status">{hasRun ? <Results comparison={comparison} /> : <span class="muted">Running both…</span>}</p>
        <h3>Interface</h3>
        {comparison.interface.length === 0 ? (
          <p class="ok">The interfaces are the same.</p>
        ) : (
          <ul aria-label="Differences of the interface">
            <Paged count={20}>
              {comparison.interface.map((line) => (
                <li>{line}</li>
              ))}
            </Paged>
          </ul>
        )}
        {comparison.renamed.length > 0 && (
          <ul class="muted" aria-label="Renamed">
            <Paged count={5}>
              {comparison.renamed.map((line) => (
                <li>{line}</li>
              ))}
            </Paged>
          </ul>
        )}
        <Costs a={comparison.cost[0]} b={comparison.cost[1]} />
      </div>
      <CodeDifferences playground={playground} sections={comparison.code} />
    </div>
  );
}

function Results({ comparison: { results, resultsDetail } }: { comparison: Comparison }) {
  const [words, tone] = {
    same: ["The results agree.", "ok"],
    different: ["The results differ.", "error"],
    notRun: ["They were not run.", "warning"],
  }[results];
  return (
    <>
      <span class={tone}>{words}</span> <span class="detail">{resultsDetail}</span>
    </>
  );
}

function Costs({ a, b }: { a: Cost | null; b: Cost | null }) {
  if (!a || !b) return null;
  const counted = kindsIn(a.total, b.total).map(
    (kind) => [KIND_LABELS[kind][0], a.total[kind], b.total[kind]] as const,
  );
  const others = [
    ["peak of live values", a.peakLive, b.peakLive],
    ["loop depth", a.loopDepth, b.loopDepth],
    ["groupshared bytes", a.groupsharedBytes, b.groupsharedBytes],
    ["indexed local arrays", a.indexedArrays.length, b.indexedArrays.length],
  ] as const;
  return (
    <>
      <Table label="Cost of A and B" columns={["Cost", "A", "B", "Change"]}>
        {[...counted, ...others.filter(([, a, b]) => a + b > 0)].map(([name, a, b]) => (
          <tr>
            <th scope="row">{name}</th>
            <td>{a}</td>
            <td>{b}</td>
            <td>
              <Change now={b} before={a} />
            </td>
          </tr>
        ))}
      </Table>
      <p class="caption">{b.note}</p>
    </>
  );
}
