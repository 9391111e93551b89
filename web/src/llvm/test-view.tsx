// A test's RUN lines, and what became of the chosen one's checks.

import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Playground } from "../model/playground";
import type { State } from "../model/state";
import type { PaneProps } from "../panes/links";
import { Link } from "../ui/controls";
import { Empty } from "../ui/pane";
import { count } from "../ui/text";
import { jobOf, type UtilsClient } from "./client";
import type { Check, RunLine, TestResult } from "./types";

/** How many lines of output are drawn, around the one that is followed. */
const SHOWN_LINES = 2000;

const VERDICTS = {
  passed: ["✓", "ok"],
  failed: ["✗", "error"],
  unsupported: ["?", "warning"],
} as const;

interface Tested {
  files: State["files"];
  result: TestResult | Error;
}

export function TestView({ playground, client }: PaneProps & { client: UtilsClient }) {
  const tested = useTested(playground, client);
  const flags = useComputed(() => playground.state.value.flags).value;
  const [picked, setPicked] = useState<number | null>(null);
  const runs = !tested || tested.result instanceof Error ? [] : tested.result.runs;
  // A link holds only the flags, which tell the RUN line.
  const traced = runs.findIndex((run) => run.flags === flags);
  const index = picked ?? Math.max(0, traced < 0 ? runs.findIndex((run) => run.flags !== null) : traced);
  const chosen = runs[index] ?? runs[0];

  // The pass list follows a test that is pasted, and edits to the RUN line that it came from.
  const followed = useRef<string | null>(null);
  useLayoutEffect(() => {
    const isPasted = tested !== null && playground.pasted === tested.files[0].text;
    if (chosen?.flags && chosen.flags !== flags && (isPasted || followed.current === flags)) {
      playground.update({ flags: chosen.flags, stage: null });
    }
    if (isPasted) playground.pasted = null;
    if (traced >= 0) setPicked(index);
  }, [tested]);
  useLayoutEffect(() => void (followed.current = chosen?.flags ?? followed.current));

  useLayoutEffect(() => {
    // Marks for earlier text would land on the wrong lines. Those that exist move with the edits.
    if (tested?.files !== playground.state.peek().files) return;
    playground.lineMarks.value = (chosen?.checks ?? []).map(({ line, status }) => ({ line, name: `check-${status}` }));
  }, [chosen]);
  useLayoutEffect(() => () => void (playground.lineMarks.value = []), [playground]);

  if (!tested) return <Empty>Running the test…</Empty>;
  if (tested.result instanceof Error) return <Empty>{tested.result.message}</Empty>;

  function choose(index: number): void {
    const flags = runs[index]?.flags;
    setPicked(index);
    if (flags) playground.update({ flags, stage: null });
  }

  return (
    <>
      <div class="run-lines" role="radiogroup" aria-label="RUN lines">
        {runs.map((run, at) => (
          <label title={run.command}>
            <input type="radio" name="run-line" checked={run === chosen} onClick={() => choose(at)} />
            <span class={VERDICTS[run.verdict][1]} role="img" aria-label={run.verdict}>
              {VERDICTS[run.verdict][0]}
            </span>
            <span class="mono clipped">{run.command}</span>
          </label>
        ))}
      </div>
      {chosen && (
        <>
          <p class="test-status" role="status">
            <span class={VERDICTS[chosen.verdict][1]}>{summarize(chosen)}</span> {tested.result.message}{" "}
            {chosen.flags && chosen.flags !== flags && <Link onClick={() => choose(index)}>Show its passes</Link>}
          </p>
          <Output playground={playground} run={chosen} />
        </>
      )}
    </>
  );
}

/** Runs the test as its text changes. Changes made during a run are coalesced into one more. */
function useTested(playground: Playground, client: UtilsClient): Tested | null {
  const files = useComputed(() => playground.state.value.files).value;
  const [tested, setTested] = useState<Tested | null>(null);
  const isBusy = useRef(false);
  useLayoutEffect(() => {
    if (isBusy.current || tested?.files === files) return;
    isBusy.current = true;
    const keep = (result: TestResult | Error) => {
      isBusy.current = false;
      setTested({ files, result });
    };
    client.ask({ kind: "runTest", job: jobOf(playground.state.peek()) }).then(keep, keep);
  }, [files, tested]);
  return tested;
}

function summarize({ verdict, message, checks }: RunLine): string {
  if (verdict === "unsupported") return `Not run: ${message}.`;
  const failed = checks.find(({ status }) => status === "failed");
  if (verdict === "failed") return failed?.line ? `Line ${failed.line}: ${failed.message}` : `Failed: ${message}`;
  return checks.length > 0 ? `Passed, with ${count(checks.length, "check")}.` : "Passed.";
}

function Output({ playground, run }: PaneProps & { run: RunLine }) {
  const cursor = useComputed(() => playground.followed.value?.source?.from).value;
  const list = useRef<HTMLDivElement>(null);
  const failure = run.checks.find(({ status }) => status === "failed");
  const current = (run.checks.find(({ line }) => line === cursor) ?? failure)?.outputLine ?? null;
  const lines = run.output.split("\n");
  const first = Math.max(0, (current ?? 0) - SHOWN_LINES / 2);
  const byLine = Map.groupBy(run.checks, ({ outputLine }) => outputLine);

  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("[aria-current]");
    if (row && list.current) list.current.scrollTop = row.offsetTop - list.current.clientHeight / 2;
  }, [current]);

  function showCheck({ line }: Check): void {
    playground.showPlace({ file: playground.state.peek().files[0].name, line, column: 1, endLine: line, endColumn: 1 });
  }

  return (
    <div ref={list} class="scroll test-output mono" role="group" aria-label="Output" tabIndex={0}>
      {lines.slice(first, first + SHOWN_LINES).map((text, offset) => (
        <div aria-current={first + offset + 1 === current || undefined}>
          <span class="checks">
            {byLine.get(first + offset + 1)?.map((check) => (
              <button
                class={`link ${check.status === "failed" ? "error" : "ok"}`}
                aria-label={`${check.directive} on line ${check.line}: ${check.status}`}
                title={check.message ?? `${check.directive} on line ${check.line}`}
                onClick={() => showCheck(check)}
              >
                {check.status === "failed" ? "✗" : "✓"}
                {check.line}
              </button>
            ))}
          </span>
          <span>{text}</span>
        </div>
      ))}
      {lines.length > SHOWN_LINES && (
        <Empty>
          Only {SHOWN_LINES} of {lines.length} lines are shown.
        </Empty>
      )}
    </div>
  );
}
