// A table of any length, and the heading above one.

import type { ComponentChild, ComponentChildren } from "preact";
import { usePaged } from "./paged";

interface TableProps {
  label: string;
  class?: string;
  columns?: string[];
  /** How many rows it opens with. */
  first?: number;
  children: ComponentChild[];
}

export function Table({ label, class: className, columns, first, children }: TableProps) {
  const [rows, more] = usePaged(children, first);
  return (
    <>
      <table class={className} aria-label={label}>
        {columns && (
          <thead>
            <tr>
              {columns.map((column) => (
                <th scope="col">{column}</th>
              ))}
            </tr>
          </thead>
        )}
        <tbody>{rows}</tbody>
      </table>
      {more}
    </>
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
