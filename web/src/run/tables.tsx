// The values that a run read or wrote, under the shader's own names.

import { useState } from "preact/hooks";
import type { ValueRow, ValueTable } from "../api/types";
import type { RunInputs } from "../model/state";
import { First } from "../ui/first";
import { Empty } from "../ui/pane";
import { Heading, Table } from "../ui/table";
import { count } from "../ui/text";

interface Editing {
  values: RunInputs["values"];
  onEdit(values: RunInputs["values"]): void;
}

/** A table opens with no more rows than this, so that a long one does not bury the next. */
const FIRST_ROWS = 16;

export function ValueTables({ verb, tables, editing }: { verb: string; tables: ValueTable[]; editing?: Editing }) {
  if (tables.length === 0) return <Empty>No values were {verb}.</Empty>;
  return (
    <First>
      {tables.map((table) => (
        <Values key={table.name + table.slot} verb={verb} table={table} editing={editing} />
      ))}
    </First>
  );
}

function Values({ verb, table, editing }: { verb: string; table: ValueTable; editing?: Editing }) {
  const { name, slot, rows, omitted } = table;
  return (
    <>
      <Heading title={name} note={slot}>
        <span class="muted">
          {count(rows.length + omitted, "value")} {verb}
        </span>
      </Heading>
      <Table class="values mono" label={name} first={FIRST_ROWS}>
        {rows.map((row) => (
          <tr key={row.label}>
            <th scope="row">{row.name}</th>
            <td class="muted">{row.typeName}</td>
            <td>{editing ? <ValueField table={name} row={row} {...editing} /> : row.value}</td>
          </tr>
        ))}
      </Table>
      {omitted > 0 && <p class="caption">The last {omitted} are not listed.</p>}
    </>
  );
}

/** An empty field gives the generated value back. */
function ValueField({ table, row, values, onEdit }: Editing & { table: string; row: ValueRow }) {
  const [draft, setDraft] = useState<string | null>(null);
  const isWrong = draft !== null && !Number.isFinite(Number(draft));

  function edit(text: string) {
    setDraft(text);
    const others = Object.entries(values).filter(([label]) => label !== row.label);
    if (text.trim() === "") onEdit(Object.fromEntries(others));
    else if (Number.isFinite(Number(text))) onEdit({ ...values, [row.label]: Number(text) });
  }

  return (
    <input
      class={row.label in values ? "is-edited" : undefined}
      aria-label={`${table} ${row.name}`}
      aria-invalid={isWrong}
      value={draft ?? row.value}
      onInput={({ currentTarget }) => edit(currentTarget.value)}
      onBlur={() => setDraft(null)}
    />
  );
}
