// What a run gave: its faults, its pictures, its values and its printed lines.

import { useState } from "preact/hooks";
import type { Finding, Run } from "../api/types";
import type { Debugger } from "../debug/debugger";
import { WatchField } from "../debug/watch-field";
import { hasPlace } from "../panes/findings";
import { type PaneProps, PlaceLink } from "../panes/links";
import { Link } from "../ui/controls";
import { Empty } from "../ui/pane";
import { Printed, RunFindings } from "./findings";
import { Pictures } from "./picture";
import type { Runner } from "./runner";
import { ValueTables } from "./tables";

interface OutputsProps extends PaneProps {
  runner: Runner;
  debug: Debugger;
  /** Such as `cs`. */
  stage: string | undefined;
}

export function Outputs(props: OutputsProps) {
  const { playground, runner, debug } = props;
  const outcome = runner.outcome.value;
  return (
    <div class="scroll outputs" role="group" aria-label="Outputs" tabIndex={0}>
      {outcome instanceof Error ? (
        <Empty>
          {outcome.message} <Link onClick={() => runner.run()}>Run again</Link>
        </Empty>
      ) : outcome?.run.error ? (
        <RunError playground={playground} error={outcome.run.error} />
      ) : (
        outcome && <Results {...props} run={outcome.run} />
      )}
      {(debug.canDraw.value || debug.view.value.watch) && <WatchField playground={playground} debug={debug} />}
    </div>
  );
}

export function RunError({ playground, error }: PaneProps & { error: Finding }) {
  return (
    <div class="finding">
      <span class="label warning">stopped</span>
      <p class="message">
        <PlaceLink playground={playground} place={hasPlace(error) ? error : null} /> {error.message}
      </p>
    </div>
  );
}

function Results({ run, debug, stage }: OutputsProps & { run: Run }) {
  const [isMarked, setMarked] = useState(true);
  const [first, ...others] = run.pictures;
  // A texture's texels are in its picture.
  const tables = run.outputs.filter(
    (table) => table.rows.length <= 64 || !run.pictures.some(({ slot }) => slot === table.slot),
  );
  const noun = stage === "ps" ? "pixel" : "thread";
  return (
    <>
      <RunFindings run={run} noun={noun} debug={debug} isMarked={isMarked} onMark={setMarked} />
      {first && (
        <Pictures
          pictures={[first, ...others]}
          marks={isMarked ? run.nonFinite : null}
          thread={debug.thread.value}
          onPick={(thread) => debug.start(thread)}
        />
      )}
      {!first && tables.length === 0 && <Empty>No values were written.</Empty>}
      <div class="written">
        <ValueTables verb="written" tables={tables} />
        <Printed title="Printed" lines={run.printed} />
      </div>
    </>
  );
}
