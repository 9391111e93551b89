// The Run pane: the shader run at the chosen pass, on generated inputs that can be edited.

import { useComputed } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Finding, Run } from "../api/types";
import type { RunInputs } from "../model/state";
import { hasPlace } from "../panes/findings";
import { type PaneProps, PlaceLink, StageLink } from "../panes/links";
import { IconButton, Link } from "../ui/controls";
import { Empty, Pane } from "../ui/pane";
import { count } from "../ui/text";
import { PixelPicture } from "./picture";
import { Runner, stageOf } from "./runner";
import { Settings } from "./settings";
import { ValueTables } from "./tables";

export function RunPane({ playground }: PaneProps) {
  const [runner] = useState(() => new Runner(playground));
  useLayoutEffect(() => () => runner.dispose(), [runner]);
  const inputs = useComputed(() => playground.state.value.inputs).value;
  const stage = useComputed(() => stageOf(playground.shown.value?.trace)).value;
  const outcome = runner.outcome.value;
  const change = (change: Partial<RunInputs>) => playground.update({ inputs: { ...inputs, ...change } });

  const bar = (
    <>
      <span class="gap clipped">
        {outcome && "run" in outcome && (
          <>
            <span class="muted">after</span> {outcome.stage}
          </>
        )}
      </span>
      <Activity runner={runner} />
      <IconButton icon="close" label="Close the Run pane" onClick={() => playground.closeTool()} />
    </>
  );

  return (
    <Pane name="Run" bar={bar} isStale={playground.isStale.value}>
      <Settings stage={stage} inputs={inputs} onChange={change} />
      <CheckSummary playground={playground} />
      {outcome instanceof Error ? (
        <Empty>
          {outcome.message} <Link onClick={() => runner.run()}>Run again</Link>
        </Empty>
      ) : outcome?.run.error ? (
        <RunError playground={playground} error={outcome.run.error} />
      ) : (
        outcome && <Results run={outcome.run} values={inputs.values} onEdit={(values) => change({ values })} />
      )}
    </Pane>
  );
}

function Activity({ runner }: { runner: Runner }) {
  const activity = runner.activity.value;
  return (
    <>
      {activity && (
        <span class="activity">
          <progress aria-label="Progress" max={100} value={activity.percent} />
          <button class="quiet" onClick={() => runner.cancel()}>
            Cancel
          </button>
        </span>
      )}
      <button title="Run every stage on these inputs, and compare the results" onClick={() => runner.checkEveryPass()}>
        Check every pass
      </button>
    </>
  );
}

function CheckSummary({ playground }: PaneProps) {
  const checks = playground.checks.value;
  const stages = playground.shown.value?.trace.summary.stages ?? [];
  const culprit = checks.findIndex(({ verdict }) => verdict === "different");
  const ran = checks.filter(({ verdict }) => verdict === "same").length;
  // `preprocess` has no instructions, so it does not count as a stage that failed to run.
  const failed = checks.filter(({ verdict }, index) => verdict === "notRun" && stages[index]?.instructions).length;
  const name = stages[culprit]?.name;
  return (
    <p class="check-summary" role="status">
      {name ? (
        <span class="error">
          <StageLink playground={playground} stage={name} /> changes the results: {checks[culprit]?.detail}
        </span>
      ) : (
        checks.length > 0 && (
          <>
            <span class={ran > 0 ? "ok" : undefined}>The results are the same at {count(ran, "stage")}.</span>
            {failed > 0 && ` ${failed} could not be run.`}
            {checks.length < stages.length && ` ${stages.length - checks.length} not checked yet.`}
          </>
        )
      )}
    </p>
  );
}

function RunError({ playground, error }: PaneProps & { error: Finding }) {
  return (
    <div class="finding">
      <span class="label warning">stopped</span>
      <p class="message">
        <PlaceLink playground={playground} place={hasPlace(error) ? error : null} /> {error.message}
      </p>
    </div>
  );
}

interface ResultsProps {
  run: Run;
  values: RunInputs["values"];
  onEdit(values: RunInputs["values"]): void;
}

function Results({ run, values, onEdit }: ResultsProps) {
  const { inputs, outputs } = run;
  const picture = run.picture?.output ? run.picture : null;
  return (
    <div class="results">
      {(!picture || inputs.length > 0) && (
        <div class="scroll padded" role="group" aria-label="Inputs" tabIndex={0}>
          <ValueTables verb="read" tables={inputs} editing={{ values, onEdit }} />
        </div>
      )}
      <div class="scroll padded" role="group" aria-label="Outputs" tabIndex={0}>
        {picture && <PixelPicture picture={picture} />}
        {(!picture || outputs.length > 0) && <ValueTables verb="written" tables={outputs} />}
      </div>
    </div>
  );
}
