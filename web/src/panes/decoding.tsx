// A line of IR in words: what it does, and what each operand means.

import type { Decoded } from "../api/types";
import { Table } from "../ui/table";

export function Decoding({ decoded: { title, help, operands } }: { decoded: Decoded }) {
  return (
    <div class="decoding">
      <p>
        <strong class="mono">{title}</strong> <span class="muted">{help}</span>
      </p>
      {operands.length > 0 && (
        <Table label="Operands">
          {operands.map(({ name, text, meaning }) => (
            <tr>
              <th scope="row">{name}</th>
              <td class="mono">{text}</td>
              <td>{meaning}</td>
            </tr>
          ))}
        </Table>
      )}
    </div>
  );
}
