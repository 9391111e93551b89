// The field in which one scalar of an input is typed.

import { useId, useState } from "preact/hooks";
import type { ValueRow } from "../api/types";
import type { RunInputs } from "../model/run-inputs";

export interface Editing {
  values: RunInputs["values"];
  /** Empty text gives a row its generated or given value back. */
  onEdit(edits: [row: ValueRow, text: string][]): void;
  clock: string | null;
  onClock(key: string | null): void;
}

export function withEdits(values: RunInputs["values"], edits: [ValueRow, string][]): RunInputs["values"] {
  const replaced = new Set(edits.flatMap(([{ key, label }]) => [key, label]));
  return Object.fromEntries([
    ...Object.entries(values).filter(([key]) => !replaced.has(key)),
    ...edits.filter(([, text]) => text.trim() !== "").map(([{ key }, text]) => [key, text] as const),
  ]);
}

/** What was last asked for, which is ahead of `row.value` while a run is under way. */
export function numberOf(row: ValueRow, { values, clock }: Editing): number {
  const asked = row.key === clock || row.refusal ? NaN : Number(values[row.key]);
  return Number.isFinite(asked) ? asked : Number(row.value);
}

/** The compiler reads the text, and says if the type cannot hold it. */
export function ValueField({ row, editing, onFocus }: { row: ValueRow; editing: Editing; onFocus?(): void }) {
  const [typed, setTyped] = useState<string | null>(null);
  const id = useId();
  const given = editing.values[row.key] ?? editing.values[row.label];
  const refusal = given === undefined ? null : row.refusal;

  function edit(text: string) {
    setTyped(text);
    editing.onEdit([[row, text]]);
  }

  return (
    <>
      <input
        class={row.given ? "scalar is-edited" : "scalar"}
        aria-label={row.key}
        aria-invalid={refusal !== null}
        aria-describedby={refusal ? id : undefined}
        spellcheck={false}
        readOnly={row.key === editing.clock}
        value={typed ?? (refusal ? given : row.value)}
        onInput={({ currentTarget }) => edit(currentTarget.value)}
        onFocus={onFocus}
        onBlur={() => setTyped(null)}
      />
      {refusal && (
        <p id={id} class="refusal error" role="status">
          Not used: {refusal}. The run took {row.value}.
        </p>
      )}
    </>
  );
}
