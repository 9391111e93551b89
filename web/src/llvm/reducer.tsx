// Shrinks the shader's IR while an error persists, or while the shown pass changes its results.

import { useState } from "preact/hooks";
import { forStageText } from "../model/flags";
import { baseName, withoutEnding } from "../model/paths";
import { newState, type State } from "../model/state";
import type { PaneProps } from "../panes/links";
import { inputsFor } from "../run/inputs";
import { count } from "../ui/text";
import { jobOf, useClient } from "./client";
import type { Reduction, Request } from "./types";

/** A pixel shader is compared on a picture this wide, which is enough for its derivatives. */
const PICTURE_SIZE = 4;

type ReduceRequest = Extract<Request, { kind: "reduceError" | "reduceChange" }>;

interface Attempt {
  source: State;
  status: "running" | "done" | "cancelled" | Error;
  best: Reduction | null;
}

export function Reducer({ playground }: PaneProps) {
  // Cancelling ends the worker, so tests and the pass list have another.
  const client = useClient();
  const [attempt, setAttempt] = useState<Attempt | null>(null);
  const [typed, setTyped] = useState<string | null>(null);
  const shown = playground.shown.value;
  const errors = playground.result.value?.trace?.summary.diagnostics.filter(({ severity }) => severity === "error");
  const text = typed ?? errors?.[0]?.message ?? "";
  const stage = shown?.trace.summary.stages[shown.index];
  const isRunning = attempt?.status === "running";
  const amend = (change: Partial<Attempt>) => setAttempt((attempt) => attempt && { ...attempt, ...change });

  function start(request: ReduceRequest): void {
    setAttempt({ source: playground.state.peek(), status: "running", best: null });
    client
      .ask(request, (best) => amend({ best }))
      .then(
        (best) => amend({ best, status: "done" }),
        (status: Error) => amend({ status }),
      );
  }

  function keepChange(): void {
    const state = playground.state.peek();
    if (!shown) return;
    // The request travels as JSON, in which files are Base64.
    const inputs = { ...inputsFor(shown.trace, state.inputs, PICTURE_SIZE), files: state.inputs.files };
    start({ kind: "reduceChange", job: jobOf(state), stage: shown.stage.name, inputs });
  }

  function cancel(): void {
    client.stop();
    amend({ status: "cancelled" });
  }

  function open({ files, flags, stage, inputs }: State, { ir }: Reduction): void {
    const name = `${withoutEnding(baseName(files[0].name))}.ll`;
    playground.derive(
      newState(ir, { files: [{ name, text: ir }], flags: forStageText(flags), stage, inputs }),
      "reduced",
    );
  }

  return (
    <>
      <p class="llvm-controls">
        <button
          disabled={isRunning || text === ""}
          onClick={() => start({ kind: "reduceError", job: jobOf(playground.state.peek()), text })}
        >
          Keep this error
        </button>
        <input
          aria-label="Text of the error to keep"
          placeholder="Part of an error's message, or its code"
          list="errors-to-keep"
          value={text}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <datalist id="errors-to-keep">
          {errors?.map(({ message }) => (
            <option value={message} />
          ))}
        </datalist>
      </p>
      <p class="llvm-controls">
        <button disabled={isRunning || !stage?.pass} onClick={keepChange}>
          Keep a change of results
        </button>
        <span class="muted">by {stage?.pass ? stage.name : "the shown pass"}, on the Run pane's inputs</span>
      </p>
      <p class="llvm-controls">
        {isRunning && <progress aria-label="Progress" value={shareRemoved(attempt.best)} />}
        <span role="status" class={attempt?.status instanceof Error ? "error" : undefined}>
          {attempt && describe(attempt)}
        </span>
        {isRunning && <button onClick={cancel}>Cancel</button>}
        {!isRunning && attempt?.best && (
          <button onClick={() => attempt.best && open(attempt.source, attempt.best)}>Open the result</button>
        )}
      </p>
      {attempt?.best && attempt.best.instructions <= PREVIEWED_INSTRUCTIONS && (
        <pre class="scroll padded mono" role="group" aria-label="The reduced IR" tabIndex={0}>
          {attempt.best.ir}
        </pre>
      )}
    </>
  );
}

const PREVIEWED_INSTRUCTIONS = 200;

function shareRemoved(best: Reduction | null): number {
  return best ? 1 - best.instructions / Math.max(1, best.originalInstructions) : 0;
}

function describe({ status, best }: Attempt): string {
  if (status instanceof Error) return status.message;
  const word = { running: "Reducing", done: "Reduced", cancelled: "Cancelled" }[status];
  if (!best) return status === "running" ? `${word}…` : `${word}.`;
  const { originalInstructions, instructions, attempts } = best;
  return `${word}: from ${originalInstructions} to ${count(instructions, "instruction")}, in ${count(attempts, "attempt")}.`;
}
