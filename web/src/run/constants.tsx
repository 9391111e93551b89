// The controls of a constant: a field for each scalar, with a slider, a clock, a colour picker or a matrix's presets.

import { useState } from "preact/hooks";
import type { Member, ValueRow } from "../api/types";
import { IconButton, Link } from "../ui/controls";
import { type Editing, numberOf, ValueField } from "./value-field";

/** The rows of one scalar, vector or matrix. Those that the run did not read are missing. */
export interface Variable {
  member: Member;
  rows: ValueRow[];
}

/** By rows, for `mul(matrix, position)`: a view from above and to one side, in perspective, of what is near the origin. */
const CAMERA = [
  [1.732, 0, 1, 0],
  [-0.423, 1.813, 0.732, 0],
  [-0.458, -0.427, 0.793, 4.949],
  [-0.453, -0.423, 0.785, 5],
];

export function rowAt({ rows }: Variable, row: number, column: number): ValueRow | undefined {
  return rows.find(({ member }) => member?.position[0] === row && member.position[1] === column);
}

/** The scalars in their rows and columns. */
export function Scalars(props: { variable: Variable; editing?: Editing; onFocus?(row: ValueRow): void }) {
  const { variable, editing, onFocus } = props;
  const [height, width] = variable.member.size;
  const scalar = (index: number) => {
    const row = rowAt(variable, Math.floor(index / width), index % width);
    if (!row)
      return (
        <span class="scalar muted" title={editing ? "Not read" : "Not written"}>
          –
        </span>
      );
    if (!editing) return <span class="scalar">{row.value}</span>;
    return <ValueField key={row.key} row={row} editing={editing} onFocus={() => onFocus?.(row)} />;
  };
  return (
    <div class="scalars" style={{ "--columns": width }}>
      {Array.from({ length: width * height }, (_, index) => scalar(index))}
    </div>
  );
}

export function Constant({ variable, editing }: { variable: Variable; editing: Editing }) {
  const [focused, setFocused] = useState<string>();
  const { rows, member } = variable;
  const row = rows.find(({ key }) => key === focused) ?? (rows[0] as ValueRow);
  const isFloat = row.typeName.startsWith("f");
  const isTicking = row.key === editing.clock;
  return (
    <div class="constant">
      <Scalars variable={variable} editing={editing} onFocus={({ key }) => setFocused(key)} />
      {member.size[0] > 1 ? (
        <MatrixPresets variable={variable} editing={editing} />
      ) : (
        <span class="aids">
          {member.typeName !== "bool" && <Slider key={row.key} row={row} editing={editing} />}
          {isFloat && <Colour variable={variable} editing={editing} />}
          {isFloat && (
            <IconButton
              icon="history"
              label={`Count seconds in ${row.key}`}
              isPressed={isTicking}
              onClick={() => editing.onClock(isTicking ? null : row.key)}
            />
          )}
        </span>
      )}
    </div>
  );
}

/** It reaches to the next power of ten, and below zero once the value is there. It only grows, so it holds still. */
function Slider({ row, editing }: { row: ValueRow; editing: Editing }) {
  const isFloat = row.typeName.startsWith("f");
  const value = numberOf(row, editing) || 0;
  const [range] = useState({ min: 0, max: isFloat ? 1 : 10 });
  range.max = Math.max(range.max, 10 ** Math.ceil(Math.log10(Math.abs(value))));
  range.min = value < 0 || range.min < 0 ? -range.max : 0;
  return (
    <input
      type="range"
      aria-label={`Slide ${row.key}`}
      {...range}
      step={isFloat ? range.max / 1000 : 1}
      disabled={row.key === editing.clock}
      value={value}
      onInput={({ currentTarget }) => editing.onEdit([[row, currentTarget.value]])}
    />
  );
}

function Colour({ variable, editing }: { variable: Variable; editing: Editing }) {
  const rows = [0, 1, 2].flatMap((column) => rowAt(variable, 0, column) ?? []);
  const levels = rows.map((row) => numberOf(row, editing));
  if (rows.length < 3 || !levels.every((level) => level >= 0 && level <= 1)) return null;
  const levelOf = (hex: string, channel: number) => parseInt(hex.slice(1 + 2 * channel, 3 + 2 * channel), 16) / 255;
  return (
    <input
      type="color"
      aria-label={`Colour of ${variable.member.name}`}
      value={`#${levels
        .map((level) =>
          Math.round(255 * level)
            .toString(16)
            .padStart(2, "0"),
        )
        .join("")}`}
      onInput={({ currentTarget: { value } }) =>
        editing.onEdit(rows.map((row, channel) => [row, levelOf(value, channel).toFixed(4)]))
      }
    />
  );
}

function MatrixPresets({ variable, editing }: { variable: Variable; editing: Editing }) {
  const [height, width] = variable.member.size;
  const fill = (value: (row: number, column: number) => number | string | undefined) => () =>
    editing.onEdit(variable.rows.map((row) => [row, `${(row.member && value(...row.member.position)) ?? 0}`]));
  return (
    <span class="aids">
      <Link onClick={fill((row, column) => Number(row === column))}>Identity</Link>
      {height === 4 && width === 4 && (
        <Link
          title="A perspective view of the origin, for mul(matrix, position)"
          onClick={fill((row, column) => CAMERA[row]?.[column])}
        >
          Camera
        </Link>
      )}
      {height === width && <Link onClick={fill((row, column) => rowAt(variable, column, row)?.value)}>Transpose</Link>}
    </span>
  );
}
