// The values that a run read or wrote, under the shader's own names.

import { useId, useState } from "preact/hooks";
import type { ValueRow, ValueTable } from "../api/types";
import type { RunInputs } from "../model/state";
import { Paged } from "../ui/paged";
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
  if (tables.length === 0)
    return (
      <Empty>
        {editing ? "No value was loaded. Samples and system values are not listed." : "No values were written."}
      </Empty>
    );
  return (
    <Paged>
      {tables.map((table) => (
        <Values key={table.name + table.slot} verb={verb} table={table} editing={editing} />
      ))}
    </Paged>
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
          <tr key={row.key + row.label}>
            <th scope="row">{row.name}</th>
            <td class="muted">{row.typeName}</td>
            <td>
              {editing ? <ValueField table={name} row={row} {...editing} /> : row.value}
              {row.unsigned && <p class="muted">or {row.unsigned}, unsigned</p>}
            </td>
          </tr>
        ))}
      </Table>
      {omitted > 0 && <p class="caption">The last {omitted} are not listed.</p>}
    </>
  );
}

/** An empty field gives the generated value back. The compiler reads the text, and says if the type cannot hold it. */
function ValueField({ table, row, values, onEdit }: Editing & { table: string; row: ValueRow }) {
  const [typed, setTyped] = useState<string | null>(null);
  const id = useId();
  const given = values[row.key] ?? values[row.label];
  const refusal = given === undefined ? null : row.refusal;

  function edit(text: string) {
    setTyped(text);
    const others = Object.entries(values).filter(([key]) => key !== row.key && key !== row.label);
    onEdit(Object.fromEntries(text.trim() === "" ? others : [...others, [row.key, text]]));
  }

  return (
    <>
      <input
        class={row.given ? "is-edited" : undefined}
        aria-label={`${table} ${row.name}`}
        aria-invalid={refusal !== null}
        aria-describedby={refusal ? id : undefined}
        spellcheck={false}
        value={typed ?? (refusal ? given : row.value)}
        onInput={({ currentTarget }) => edit(currentTarget.value)}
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
