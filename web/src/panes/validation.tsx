// The Validation pane. It keeps apart what is wrong with the shader, what may go wrong on a GPU, what we do not
// support, and what is only not legal DXIL yet.

import type { Finding, Pending, Summary } from "../api/types";
import { Hazards } from "../hazards/list";
import { flagValue, withEntry } from "../model/flags";
import type { CompileResult } from "../model/playground";
import { TABS } from "../model/state";
import { Link } from "../ui/controls";
import { usePaged } from "../ui/paged";
import { Empty, Pane } from "../ui/pane";
import { Table } from "../ui/table";
import { count } from "../ui/text";
import { Crash } from "../worker/channel";
import { currentFindings, hasPlace } from "./findings";
import { type PaneProps, PlaceLink, StageLink } from "./links";
import { MissingInclude } from "./missing-include";
import { TAB_LABELS } from "./tab-labels";

export function ValidationPane({ playground, isReadOnly = false }: PaneProps & { isReadOnly?: boolean }) {
  const result = playground.result.value;
  const summary = result?.trace?.summary;
  const { here, elsewhere } = currentFindings(playground);
  const stage = playground.isStale.value ? undefined : playground.shown.value?.stage;
  const hazards = result?.trace?.hazards ?? [];
  const pending = stage?.pending ?? [];

  return (
    <Pane name="Validation" bar={<span role="status">{result && <Status result={result} />}</span>}>
      <div class="scroll" tabIndex={0}>
        {result?.error && <Failure playground={playground} error={result.error} />}
        {summary && <Suggestions playground={playground} summary={summary} flags={result.source.flags} />}
        {summary && <MissingInclude playground={playground} summary={summary} result={result} />}
        <Findings playground={playground} findings={here} />
        <Hazards playground={playground} hazards={hazards} canFix={!isReadOnly} />
        {stage && stage.ir !== "" && here.length + hazards.length === 0 && <Empty>No findings at {stage.name}.</Empty>}
        {elsewhere.length > 0 && <h3>Found by later passes</h3>}
        <Findings playground={playground} findings={elsewhere} />
        {pending.length > 0 && <PendingWork playground={playground} pending={pending} />}
      </div>
    </Pane>
  );
}

function Status({ result: { trace, error, source } }: { result: CompileResult }) {
  if (!trace) return <span class="error">{error instanceof Crash ? "No result" : "Wrong flags"}</span>;
  const { ok, diagnostics } = trace.summary;
  // A list of passes need not end in a container.
  const target = flagValue(source.flags, "passes") ? null : trace.summary.target;
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const warnings = diagnostics.length - errors.length;
  const faults = errors.filter(({ fault }) => fault === "input").length;
  return (
    <>
      {ok && <span class="ok">{target ? `Compiled for ${target}` : "Done"}</span>}
      {faults > 0 && <span class="error">{count(faults, "error")}</span>}
      {!ok && faults === 0 && <span class="warning">Beyond this compiler</span>}
      {warnings > 0 && <span class="warning">, {count(warnings, "warning")}</span>}
      {trace.hazards.length > 0 && <span class="hazard">, {count(trace.hazards.length, "hazard")}</span>}
    </>
  );
}

function Failure({ playground, error }: PaneProps & { error: Error }) {
  const isCrash = error instanceof Crash;
  return (
    <div class="finding">
      <span class="label error">{isCrash ? "our fault" : "flags"}</span>
      <div>
        <p class="message">{error.message}</p>
        {isCrash && (
          <p class="muted">
            Your text is kept. Edit it, or <Link onClick={() => playground.recompile()}>try again</Link>.
          </p>
        )}
      </div>
    </div>
  );
}

/** Offers the source's other entry points: prominently if the flags name none that it has. */
function Suggestions({ playground, summary, flags }: PaneProps & { summary: Summary; flags: string }) {
  const stageOf = (target: string | null) => target?.split("_")[0];
  const entry = flagValue(flags, "E") ?? "main";
  const stage = stageOf(flagValue(flags, "T"));
  const others = summary.entries.filter(({ name, target }) => name !== entry || stageOf(target) !== stage);
  const isMissing = !summary.ok && others.length === summary.entries.length;
  const offered = isMissing ? others : others.filter(({ name }) => summary.ok && name !== entry);
  if (offered.length === 0 || stage === "lib") return null;
  return (
    <p class={isMissing ? "suggestions is-needed" : "suggestions"}>
      <span>{isMissing ? "Compile as" : "Other entry points"}</span>
      {offered.slice(0, 8).map(({ name, target }) => (
        <button class="mono" onClick={() => playground.update({ flags: withEntry(flags, { name, target }) })}>
          -T {target} -E {name}
        </button>
      ))}
    </p>
  );
}

function Findings({ playground, findings }: PaneProps & { findings: Finding[] }) {
  const [listed, more] = usePaged(findings);
  if (findings.length === 0) return null;
  return (
    <>
      <ul>
        {listed.map((finding, index) => {
          const isRepeat = findings.findIndex(({ code }) => code === finding.code) < index;
          return <FindingItem playground={playground} finding={finding} isRepeat={isRepeat} />;
        })}
      </ul>
      {more}
    </>
  );
}

function FindingItem({ playground, finding, isRepeat }: PaneProps & { finding: Finding; isRepeat: boolean }) {
  const { message, notes, rule, instruction, firstStage, provisional } = finding;
  const place = hasPlace(finding) ? finding : null;
  const picture = TABS.find((tab) => tab === rule?.picture);
  const [label, tone] = labelOf(finding);
  return (
    <li class="finding">
      <span class={`label ${tone}`}>{label}</span>
      <div class="finding-body">
        <p class="message">
          <PlaceLink playground={playground} place={place} />
          {place && " "}
          {message}
        </p>
        <p class="facts">
          {instruction !== null && (
            <Link onClick={() => playground.showInstruction(instruction, place, firstStage ?? undefined)}>
              instruction
            </Link>
          )}
          {picture && <Link onClick={() => playground.updateView({ tab: picture })}>{TAB_LABELS[picture]}</Link>}
          {firstStage && (
            <span>
              first at <StageLink playground={playground} stage={firstStage} />
            </span>
          )}
          {provisional && <span>a later pass removes the cause</span>}
          {rule && <span class="mono">{[rule.code, rule.dxcName].filter(Boolean).join(" · ")}</span>}
        </p>
        {notes.map((note) => (
          <p>
            <PlaceLink playground={playground} place={note.place} /> <span class="muted">{note.message}</span>
          </p>
        ))}
        {rule && !isRepeat && (
          <dl class="reasons">
            <dt>Why</dt>
            <dd>{rule.explanation}</dd>
            <dt>Fix</dt>
            <dd>{rule.fix}</dd>
          </dl>
        )}
      </div>
    </li>
  );
}

function labelOf({ provisional, fault, severity }: Finding): [label: string, tone: string] {
  if (provisional) return ["provisional", "muted"];
  if (fault === "input") return [severity, severity];
  return [fault === "limit" ? "past a limit" : "unsupported", "warning"];
}

function PendingWork({ playground, pending }: PaneProps & { pending: Pending[] }) {
  return (
    <>
      <h3>Not legal DXIL yet</h3>
      <Table class="pending" label="Not legal DXIL yet">
        {pending.map(({ kind, count, removedBy }) => (
          <tr>
            <td>{kind}</td>
            <td class="mono">{count}</td>
            <td class="muted">
              {removedBy && (
                <>
                  until <StageLink playground={playground} stage={removedBy} />
                </>
              )}
            </td>
          </tr>
        ))}
      </Table>
    </>
  );
}
