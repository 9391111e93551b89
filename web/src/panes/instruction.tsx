// The Instruction pane: the chosen line of IR in words, and its history through the passes.

import { useComputed } from "@preact/signals";
import type { History, HistoryEventKind } from "../api/types";
import { UniformityNote } from "../hazards/list";
import { useAnswer } from "../model/answers";
import type { Shown } from "../model/playground";
import { Link } from "../ui/controls";
import { Empty, Pane } from "../ui/pane";
import { Table } from "../ui/table";
import { Decoding } from "./decoding";
import { type PaneProps, PlaceLink } from "./links";

export function InstructionPane({ playground }: PaneProps) {
  const shown = playground.shown.value;
  return shown ? <Details playground={playground} shown={shown} /> : <Pane name="Instruction">{null}</Pane>;
}

function Details({ playground, shown: { trace, index } }: PaneProps & { shown: Shown }) {
  const line = playground.irLine.value;
  const instruction = useComputed(() => playground.followed.value?.instruction ?? null).value;
  const decoded = useAnswer(trace, line === null ? null : { kind: "decode", stage: index, line });
  const history = useAnswer(trace, instruction === null ? null : { kind: "history", instruction });
  const uniformity = useAnswer(trace, instruction === null ? null : { kind: "uniformity", stage: index, instruction });
  const message = (error: unknown) => (
    <Pane name="Instruction">
      <Empty>{error instanceof Error ? error.message : HINT}</Empty>
    </Pane>
  );
  if (decoded instanceof Error || (!decoded && !history)) return message(decoded);
  if (history instanceof Error) return message(history);

  const isStale = playground.isStale.value;
  const origin = history?.place && !isStale && (
    <span class="muted">
      from <PlaceLink playground={playground} place={history.place} />
    </span>
  );
  return (
    <Pane name="Instruction" bar={origin} isStale={isStale}>
      <div class="scroll padded" tabIndex={0}>
        {decoded && <Decoding decoded={decoded} />}
        {uniformity && !(uniformity instanceof Error) && (
          <UniformityNote playground={playground} uniformity={uniformity} />
        )}
        {history && <InstructionHistory playground={playground} history={history} />}
      </div>
    </Pane>
  );
}

const HINT = "Select a line of IR to see what it means, which pass made it, and which pass removes it.";

const VERBS: Record<HistoryEventKind, string> = {
  ancestor: "ancestor from",
  made: "made by",
  changed: "changed by",
  removed: "removed by",
  replaced: "replaced by",
};

function InstructionHistory({ playground, history: { place, events } }: PaneProps & { history: History }) {
  return (
    <Table class="history" label="History">
      {events.map(({ kind, stage, instruction, text }) => (
        <tr>
          <th scope="row">{VERBS[kind]}</th>
          <td>
            <Link
              title="Follow it in this pass"
              onClick={() =>
                instruction === null
                  ? playground.update({ stage })
                  : playground.showInstruction(instruction, place, stage)
              }
            >
              {stage}
            </Link>
          </td>
          <td class="mono clipped" title={text}>
            {text}
          </td>
        </tr>
      ))}
    </Table>
  );
}
