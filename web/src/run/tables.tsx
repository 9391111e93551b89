// The values that a run read or wrote, under the shader's own names.

import type { Member, ValueRow, ValueTable } from "../api/types";
import { Paged } from "../ui/paged";
import { Heading, Table } from "../ui/table";
import { count } from "../ui/text";
import { Constant, Scalars, type Variable } from "./constants";
import { type Editing, ValueField } from "./value-field";

/** A table opens with no more rows than this, so that a long one does not bury the next. */
const FIRST_ROWS = 16;
/** Structs with more members than this are listed by scalar, and not in columns. */
const MOST_COLUMNS = 12;

interface ValuesProps {
  table: ValueTable;
  editing?: Editing;
}

export function ValueTables({ verb, tables, editing }: { verb: string; tables: ValueTable[]; editing?: Editing }) {
  return (
    <Paged>
      {tables.map((table) => (
        <div key={table.name + table.slot}>
          <Heading title={table.name} note={table.slot}>
            <span class="muted">
              {count(table.rows.length + table.omitted, "value")} {verb}
            </span>
          </Heading>
          <Values table={table} editing={editing} />
        </div>
      ))}
    </Paged>
  );
}

export function Values(props: ValuesProps) {
  const { table, editing } = props;
  const members = table.rows.flatMap(({ member }) => member ?? []);
  const isLaidOut = members.length === table.rows.length;
  const names = [...new Set(members.map(({ name }) => name))];
  const isConstants = isLaidOut && editing && members[0]?.element === null;
  const isStructs = isLaidOut && !isConstants && names[0] !== "" && names.length <= MOST_COLUMNS;
  return (
    <>
      {isConstants ? (
        <Constants table={table} editing={editing} />
      ) : isStructs ? (
        <Structs {...props} names={names} />
      ) : (
        <Listed {...props} />
      )}
      {table.omitted > 0 && <p class="caption">{count(table.omitted, "more value")} are not listed.</p>}
    </>
  );
}

function variablesOf(rows: ValueRow[]): Variable[] {
  const groups = [...Map.groupBy(rows, ({ member }) => member?.name).values()];
  return groups.map((rows) => ({ rows, member: rows[0]?.member as Member }));
}

function Constants({ table, editing }: Required<ValuesProps>) {
  return (
    <Table class="constants mono" label={table.name} first={FIRST_ROWS}>
      {variablesOf(table.rows).map((variable) => (
        <tr key={variable.member.name}>
          <th scope="row" title={variable.member.typeName}>
            {variable.member.name}
          </th>
          <td>
            <Constant variable={variable} editing={editing} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

function Structs({ table, editing, names }: ValuesProps & { names: string[] }) {
  const elements = [...Map.groupBy(table.rows, ({ member }) => member?.element)];
  const cell = (variable?: Variable) => <td>{variable && <Scalars variable={variable} editing={editing} />}</td>;
  return (
    <Table class="structs mono" label={table.name} columns={["Element", ...names]} first={FIRST_ROWS}>
      {elements.map(([element, rows]) => {
        const variables = variablesOf(rows);
        return (
          <tr key={element}>
            <th scope="row">[{element}]</th>
            {names.map((name) => cell(variables.find(({ member }) => member.name === name)))}
          </tr>
        );
      })}
    </Table>
  );
}

function Listed({ table, editing }: ValuesProps) {
  return (
    <Table class="values mono" label={table.name} first={FIRST_ROWS}>
      {table.rows.map((row) => (
        <tr key={row.key + row.label}>
          <th scope="row">{row.name}</th>
          <td class="muted">{row.typeName}</td>
          <td>
            {editing ? <ValueField row={row} editing={editing} /> : row.value}
            {row.unsigned && <p class="muted">or {row.unsigned}, unsigned</p>}
          </td>
        </tr>
      ))}
    </Table>
  );
}
