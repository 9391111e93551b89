// The thread at the present step: what it did wrong, its call stack, its variables and what it has printed.

import type { DebugStep, DebugValue, Recording } from "../api/types";
import type { PaneProps } from "../panes/links";
import { Printed } from "../run/findings";
import { RunError } from "../run/outputs";
import { IconButton, Link } from "../ui/controls";
import { Paged } from "../ui/paged";
import { Empty } from "../ui/pane";
import { Table } from "../ui/table";
import type { Debugger } from "./debugger";
import { EmbeddedSource } from "./embedded-source";
import { LineLink } from "./line-link";
import { callStack, counterpart, isOn, visitsOf } from "./steps";

export interface DebugProps extends PaneProps {
  debug: Debugger;
}

export function Variables({ playground, debug }: DebugProps) {
  const recording = debug.recording.value;
  if (debug.failure.value) return <Empty>{debug.failure.value.message}</Empty>;
  if (!recording) return <Empty>Recording the thread…</Empty>;
  const { steps, error, truncated, printed } = recording;
  const frame = debug.frame.value ?? debug.index.value;
  const step = steps[frame];
  const { binary } = playground.state.peek();
  return (
    <>
      {error && <RunError playground={playground} error={error} />}
      {binary && <EmbeddedSource debug={debug} binary={binary} />}
      <Culprits debug={debug} recording={recording} />
      {truncated && <Empty>Only the first {steps.length} steps were recorded.</Empty>}
      {!step && !error && <Empty>This thread ran no statement.</Empty>}
      {step && (
        <div class="read">
          <ol class="call-stack" aria-label="Call stack">
            {callStack(steps, debug.index.value).map((index, depth) => (
              <li aria-current={index === frame || undefined}>
                <LineLink
                  debug={debug}
                  place={steps[index] as DebugStep}
                  onClick={() => debug.showFrame(depth === 0 ? null : index)}
                >
                  <span class="mono">{steps[index]?.function}</span>
                </LineLink>
              </li>
            ))}
          </ol>
          <Scope debug={debug} recording={recording} index={frame} />
          <Printed
            title="Printed so far"
            lines={printed.slice(0, frame === steps.length - 1 ? undefined : debug.step.value?.printed)}
          />
        </div>
      )}
    </>
  );
}

function Culprits({ debug, recording }: { debug: Debugger; recording: Recording }) {
  const { firstNaN, firstInfinity, faults, steps } = recording;
  const firsts = [
    ["NaN", firstNaN, "error"],
    ["infinity", firstInfinity, "warning"],
  ] as const;
  return (
    <div class="run-findings" role="group" aria-label="What this thread did wrong">
      {firsts.map(
        ([kind, culprit, colour]) =>
          culprit && (
            <p>
              <span>
                <span class={colour}>First {kind}:</span> <span class="mono">{culprit.operation}</span>
              </span>
              <LineLink debug={debug} place={culprit} onClick={() => debug.goTo(culprit.step ?? steps.length - 1)} />
            </p>
          ),
      )}
      {faults.map((fault) => (
        <p>
          <span class="error">{fault.message}</span>
          <LineLink
            debug={debug}
            place={fault}
            onClick={() =>
              debug.goTo(
                Math.max(
                  0,
                  steps.findIndex((step) => isOn(step, fault)),
                ),
              )
            }
          />
        </p>
      ))}
    </div>
  );
}

function Scope({
  debug,
  recording: { steps, values },
  index,
}: {
  debug: Debugger;
  recording: Recording;
  index: number;
}) {
  const step = steps[index] as DebugStep;
  const lowered = debug.lowered.value;
  const same = lowered?.recording.steps[counterpart(lowered.recording.steps, step)];
  const inStage = same?.variables.flatMap((value) => lowered?.recording.values[value] ?? []) ?? [];
  const before = steps.findLast((other, at) => at < index && other.caller === step.caller);
  const isNew = (value: DebugValue) =>
    !before?.variables.some((at) => values[at]?.name === value.name && values[at].text === value.text);

  function draw({ name }: DebugValue) {
    const visit = visitsOf(steps, step).length > 1 ? step.visit : undefined;
    debug.update({ watch: { expression: name, file: step.file, line: step.line, visit } });
  }

  const variables = step.variables.flatMap((at) => values[at] ?? []);
  return (
    <>
      {variables.length === 0 && <p class="caption">No variable is in scope.</p>}
      <Table class="variables mono" label="Variables">
        {variables.map((variable) => {
          const isRemoved = !variable.removed && inStage.some(({ name, removed }) => removed && name === variable.name);
          const isDrawable = debug.canDraw.value && !/[[{]|\dx\d/.test(variable.typeName + variable.text);
          return (
            <tr key={variable.name} class={before && isNew(variable) ? "is-new" : undefined}>
              <th scope="row">{variable.name}</th>
              <td class="muted">{variable.typeName}</td>
              <td class="value">
                <Tree value={variable.value} text={variable.text} />
                {isRemoved && (
                  <span class="badge" title={`The code after ${lowered?.stage} does not have it here`}>
                    optimized out
                  </span>
                )}
              </td>
              <td>
                {isDrawable && (
                  <IconButton icon="picture" label={`Draw ${variable.name}`} onClick={() => draw(variable)} />
                )}
              </td>
            </tr>
          );
        })}
      </Table>
      {lowered && !lowered.recording.error && !same && (
        <p class="caption">
          This statement has no code of its own after {lowered.stage}.{" "}
          <Link onClick={() => debug.playground.update({ stage: "codegen" })}>Show the first IR</Link>
        </p>
      )}
    </>
  );
}

const isScalar = (value: unknown) => typeof value !== "object" || value === null;

function textOf(value: unknown): string {
  if (isScalar(value)) return `${value ?? "unset"}`;
  if (Array.isArray(value)) return `(${value.map(textOf).join(", ")})`;
  return `{ ${Object.entries(value as object)
    .map(([name, member]) => `${name}: ${textOf(member)}`)
    .join(", ")} }`;
}

/** Structs, arrays and matrices open to their members. */
function Tree({ value, text }: { value: unknown; text: string }) {
  const className = /\bNaN\b/.test(text) ? "error" : undefined;
  const isFlat = isScalar(value) || (Array.isArray(value) && value.length <= 4 && value.every(isScalar));
  if (isFlat) return <span class={className}>{text}</span>;
  return (
    <details>
      <summary class={`clipped ${className ?? ""}`}>{text}</summary>
      <Paged count={32}>
        {Object.entries(value as object).map(([name, member]) => (
          <div class="member">
            <span class="muted">{Array.isArray(value) ? `[${name}]` : name}</span>
            <Tree value={member} text={textOf(member)} />
          </div>
        ))}
      </Paged>
    </details>
  );
}
