// The Instruction pane: the chosen line of IR in words, and its life through the passes.

import { useComputed } from "@preact/signals";
import type { History, HistoryEventKind } from "../api/types";
import { useAnswer } from "../model/answers";
import type { Shown } from "../model/playground";
import { Link } from "../ui/controls";
import { Empty, Pane } from "../ui/pane";
import { Decoding } from "./decoding";
import { type PaneProps, PlaceLink } from "./links";

export function InstructionPane({ playground }: PaneProps) {
  const shown = playground.shown.value;
  return <Pane name="Instruction">{shown && <Details playground={playground} shown={shown} />}</Pane>;
}

function Details({ playground, shown: { trace, index } }: PaneProps & { shown: Shown }) {
  const line = playground.irLine.value;
  const instruction = useComputed(() => playground.followed.value?.instruction ?? null).value;
  const decoded = useAnswer(trace, line === null ? null : { kind: "decode", stage: index, line });
  const history = useAnswer(trace, instruction === null ? null : { kind: "history", instruction });
  if (decoded instanceof Error) return <Empty>{decoded.message}</Empty>;
  if (history instanceof Error) return <Empty>{history.message}</Empty>;
  if (!decoded && !history) {
    return <Empty>Select a line of IR to see what it means, which pass made it, and which pass removes it.</Empty>;
  }
  return (
    <div class="scroll padded" tabIndex={0}>
      {decoded && <Decoding decoded={decoded} />}
      {history && <Life playground={playground} history={history} />}
    </div>
  );
}

const VERBS: Record<HistoryEventKind, string> = {
  ancestor: "begun by",
  made: "made by",
  removed: "removed by",
  replaced: "replaced by",
};

function Life({ playground, history: { place, events } }: PaneProps & { history: History }) {
  return (
    <table class="history" aria-label="History">
      <tbody>
        {place && (
          <tr>
            <th scope="row">written at</th>
            <td colSpan={2}>
              <PlaceLink playground={playground} place={place} />
            </td>
          </tr>
        )}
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
      </tbody>
    </table>
  );
}
