// What a run did wrong, and what it printed.

import { useMemo } from "preact/hooks";
import type { Run } from "../api/types";
import type { Debugger } from "../debug/debugger";
import { LineLink } from "../debug/line-link";
import type { Thread } from "../model/run-inputs";
import { Link } from "../ui/controls";
import { Paged } from "../ui/paged";
import { count } from "../ui/text";
import { MADE_INFINITY, MADE_NAN } from "./pixels";

interface FindingsProps {
  run: Run;
  /** What the run has one of for each mark: `pixel` or `thread`. */
  noun: string;
  debug: Debugger;
  isMarked: boolean;
  onMark(isMarked: boolean): void;
}

export function RunFindings({ run: { nonFinite, faults, pictures }, noun, debug, isMarked, onMark }: FindingsProps) {
  const made = useMemo(() => [tally(nonFinite, MADE_NAN), tally(nonFinite, MADE_INFINITY)] as const, [nonFinite]);
  const [nans, infinities] = made;
  const first = nans.first ?? infinities.first;
  const words = [
    nans.total > 0 && `${count(nans.total, noun)} made a NaN.`,
    infinities.total > 0 && `${count(infinities.total, noun)} made an infinity.`,
  ];
  return (
    <div class="run-findings" role="group" aria-label="What the run found">
      {first && (
        <p>
          <span class={nans.first ? "error" : "warning"}>{words.filter(Boolean).join(" ")}</span>
          <Link onClick={() => debug.start(first, nans.first ? "firstNaN" : "firstInfinity")}>Go to the first</Link>
          {pictures.length > 0 && (
            <label>
              <input type="checkbox" checked={isMarked} onChange={() => onMark(!isMarked)} /> Mark them
            </label>
          )}
        </p>
      )}
      <Paged count={4}>
        {faults.map((fault) => (
          <p>
            <span>
              <span class="error">{fault.message}</span>
              {fault.count > 1 && <span class="muted"> ({count(fault.count, "time")})</span>}
            </span>
            <LineLink debug={debug} place={fault} onClick={() => debug.start(fault.thread, fault)}>
              Debug {noun} {fault.thread.join(", ")} at
            </LineLink>
          </p>
        ))}
      </Paged>
    </div>
  );
}

function tally(nonFinite: Run["nonFinite"], kind: number): { total: number; first: Thread | null } {
  const { marks, width } = nonFinite ?? { marks: [], width: 1 };
  const index = marks.findIndex((mark) => mark & kind);
  if (index < 0) return { total: 0, first: null };
  const total = marks.reduce((sum, mark) => sum + Number((mark & kind) !== 0), 0);
  return { total, first: [index % width, Math.floor(index / width), 0] };
}

export function Printed({ lines, title }: { lines: string[]; title: string }) {
  if (lines.length === 0) return null;
  return (
    <div class="printed-lines" role="group" aria-label={title}>
      <h3>{title}</h3>
      <Paged count={20}>
        {lines.map((line) => (
          <p class="mono">{line}</p>
        ))}
      </Paged>
    </div>
  );
}
