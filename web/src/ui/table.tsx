// A table with named columns, and the heading above one.

import type { ComponentChildren } from "preact";

export function Table({ label, columns, children }: { label: string; columns: string[]; children: ComponentChildren }) {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th scope="col">{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

interface HeadingProps {
  title: string;
  note?: ComponentChildren;
  /** Controls, at the far end. */
  children?: ComponentChildren;
}

export function Heading({ title, note, children }: HeadingProps) {
  return (
    <div class="heading">
      <h3>{title}</h3>
      <span class="muted gap">{note}</span>
      {children}
    </div>
  );
}
