// The Run pane: the shader run at the chosen pass, with its inputs, its outputs and the debugger.

import { useComputed } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import type { ValueTable } from "../api/types";
import { DebugBar } from "../debug/bar";
import { Debugger } from "../debug/debugger";
import { Variables } from "../debug/variables";
import { WaveView } from "../debug/wave";
import type { RunInputs } from "../model/run-inputs";
import { saveFile } from "../page/download";
import { type PaneProps, StageLink } from "../panes/links";
import "../styles/run.css";
import { IconButton } from "../ui/controls";
import { Pane } from "../ui/pane";
import { Tabs } from "../ui/tabs";
import { count } from "../ui/text";
import { Binder } from "./binder";
import { inputsFor, stageOf } from "./inputs";
import { Outputs } from "./outputs";
import { ResourceList } from "./resources";
import { Runner } from "./runner";
import { Settings } from "./settings";
import { type Editing, withEdits } from "./value-field";

const DEBUG_TABS = ["Variables", "Wave", "Inputs"] as const;

/** What lives as long as the pane is open. */
interface Parts extends PaneProps {
  runner: Runner;
  binder: Binder;
  debug: Debugger;
}

export function RunPane({ playground }: PaneProps) {
  const [parts] = useState((): Parts => {
    const runner = new Runner(playground);
    return {
      playground,
      runner,
      binder: new Binder(playground),
      debug: new Debugger(playground, () => runner.stopClock()),
    };
  });
  const { runner, binder, debug } = parts;
  useLayoutEffect(() => () => [runner, binder, debug].forEach((part) => part.dispose()), [parts]);
  const inputs = useComputed(() => playground.state.value.inputs).value;
  const trace = useComputed(() => playground.shown.value?.trace).value;
  const ranAt = useComputed(() => (runner.outcome.value instanceof Error ? undefined : runner.outcome.value?.stage));
  const stage = stageOf(trace);
  const isDebugging = debug.thread.value !== null;

  function saveInputs() {
    if (!trace) return;
    const json = JSON.stringify({ ...inputsFor(trace, inputs), files: inputs.files }, null, 2);
    saveFile("inputs.json", new TextEncoder().encode(json));
  }

  const bar = (
    <>
      <span class="gap clipped">
        {ranAt.value && (
          <>
            <span class="muted">after</span> {ranAt.value}
          </>
        )}
      </span>
      <Activity runner={runner} />
      <button aria-pressed={isDebugging} title="Step through one thread" onClick={() => debug.toggle()}>
        Debug
      </button>
      <IconButton icon="export" label="Save the inputs for dxilc run" onClick={saveInputs} />
      <IconButton icon="close" label="Close the Run pane" onClick={() => playground.closeTool()} />
    </>
  );

  return (
    <Pane name="Run" bar={bar} isStale={playground.isStale.value}>
      {isDebugging && <DebugBar debug={debug} stage={stage} />}
      <CheckSummary playground={playground} />
      <div class="results">
        <Side {...parts} stage={stage} isDebugging={isDebugging} />
        <Outputs {...parts} stage={stage} />
      </div>
    </Pane>
  );
}

interface SideProps extends Parts {
  stage: string | undefined;
  isDebugging: boolean;
}

function Side(props: SideProps) {
  const { playground, debug, isDebugging } = props;
  const [chosen, setChosen] = useState(0);
  const tab = isDebugging ? DEBUG_TABS[chosen] : "Inputs";
  return (
    <div class="side">
      {isDebugging && (
        <Tabs label="Debugger" tabs={DEBUG_TABS.map((label) => ({ label }))} chosen={chosen} onChoose={setChosen} />
      )}
      <div class="scroll" role={isDebugging ? "tabpanel" : "group"} aria-label={tab} tabIndex={0}>
        {tab === "Variables" && <Variables playground={playground} debug={debug} />}
        {tab === "Wave" && <WaveView playground={playground} debug={debug} />}
        {tab === "Inputs" && <Inputs {...props} />}
      </div>
    </div>
  );
}

function Inputs({ playground, runner, binder, stage }: SideProps) {
  const inputs = useComputed(() => playground.state.value.inputs).value;
  const entries = useComputed(() => playground.shown.value?.trace.summary.entries).value ?? [];
  const outcome = runner.outcome.value;
  const latest = () => playground.state.peek().inputs;
  const change = (change: Partial<RunInputs>) => playground.update({ inputs: { ...latest(), ...change } });
  // A run that stops lists nothing, and the value that stopped it must stay at hand.
  const [known] = useState<{ read: ValueTable[] }>({ read: [] });
  if (outcome && !(outcome instanceof Error) && !outcome.run.error) known.read = outcome.run.inputs;
  const editing: Editing = {
    values: inputs.values,
    onEdit: (edits) => change({ values: withEdits(latest().values, edits) }),
    clock: inputs.clock,
    onClock(clock) {
      runner.stopClock();
      change({ clock });
    },
  };
  return (
    <>
      <Settings playground={playground} stage={stage} inputs={inputs} entries={entries} onChange={change} />
      <div class="read">
        <ResourceList
          resources={runner.resources.value}
          read={known.read}
          inputs={inputs}
          binder={binder}
          editing={editing}
        />
      </div>
    </>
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
