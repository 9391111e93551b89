// One variable in every lane of the thread's wave, at the present step.

import { useEffect, useState } from "preact/hooks";
import type { Wave } from "../api/types";
import { Choice } from "../run/choice";
import { RunError } from "../run/outputs";
import { Link } from "../ui/controls";
import { Empty } from "../ui/pane";
import { Table } from "../ui/table";
import type { DebugProps } from "./variables";

/** The wave is run again for each step, so dragging a slider waits for a pause. */
const PAUSE_MS = 60;

export function WaveView({ playground, debug }: DebugProps) {
  const [wave, setWave] = useState<Wave | Error | null>(null);
  const [chosen, setChosen] = useState<string>();
  const recording = debug.recording.value;
  const index = debug.index.value;
  useEffect(() => {
    let isCurrent = true;
    const keep = (answer: Wave | Error | null) => isCurrent && setWave(answer);
    const timer = setTimeout(() => recording && debug.wave(index).then(keep, keep), PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [recording, index]);

  if (!wave || wave instanceof Error) return <Empty>{wave?.message ?? "Running the wave…"}</Empty>;
  if (wave.error) return <RunError playground={playground} error={wave.error} />;
  const names = [...new Set(wave.lanes.flatMap(({ variables }) => variables.map(({ name }) => name)))];
  const name = names.find((name) => name === chosen) ?? names.at(-1);
  const tally = [...Map.groupBy(wave.lanes, ({ state }) => state)].map(([state, lanes]) => `${lanes.length} ${state}`);
  return (
    <div class="read">
      <p class="wave-choice">
        {name && <Choice label="Variable" options={names} value={name} onChange={setChosen} />}
        <span class="muted">{tally.join(", ")}</span>
      </p>
      <Table class="lanes mono" label="Lanes" columns={["Lane", "Thread", "State", name ?? "Value"]} first={128}>
        {wave.lanes.map(({ thread, state, variables }, lane) => (
          <tr class={`is-${state}`} aria-current={thread.join() === debug.thread.value?.join() || undefined}>
            <th scope="row">{lane}</th>
            <td>
              <Link title="Debug this thread" onClick={() => debug.start(thread)}>
                {thread.join(", ")}
              </Link>
            </td>
            <td>{state}</td>
            <td>{variables.findLast((variable) => variable.name === name)?.text}</td>
          </tr>
        ))}
      </Table>
    </div>
  );
}
