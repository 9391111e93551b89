// Constant and structured buffers as rows of 16 bytes, with the padding shown.

import type { BufferLayout, LayoutCell, Pictures } from "../api/types";
import { CopyButton } from "../ui/controls";
import { Paged } from "../ui/paged";
import { Empty } from "../ui/pane";
import { Heading } from "../ui/table";
import { count } from "../ui/text";

const ROW_BYTES = 16;
const FIRST_BUFFERS = 24;

export function BufferLayouts({ buffers, registers }: Pick<Pictures, "buffers" | "registers">) {
  const drawn = new Set(buffers.map(({ name }) => name));
  const unknown = registers
    .map(({ resource }) => resource)
    .filter(({ name, kind }) => /^(CBuffer|TBuffer|.*StructuredBuffer)$/.test(kind) && !drawn.has(name));
  return (
    <>
      {buffers.length + unknown.length === 0 && <Empty>No constant or structured buffer is bound to a register.</Empty>}
      <Paged count={FIRST_BUFFERS}>
        {buffers.map((buffer) => (
          <Layout buffer={buffer} />
        ))}
      </Paged>
      {unknown.length > 0 && (
        <Empty>
          The input has no reflection for {unknown.map(({ name, slot }) => name || slot).join(", ")}, so the members are
          not known.
        </Empty>
      )}
    </>
  );
}

function Layout({ buffer }: { buffer: BufferLayout }) {
  const { name, kind, size, cells, truncated, cpp, rust } = buffer;
  const rows = Map.groupBy(cells, ({ offset }) => offset - (offset % ROW_BYTES));
  const padding = cells.reduce((sum, cell) => sum + (cell.name ? 0 : cell.size), 0);
  return (
    <div class="picture" role="group" aria-label={name}>
      <Heading title={name} note={kind}>
        <CopyButton label={`Copy ${name} as C++`} text={cpp}>
          C++
        </CopyButton>
        <CopyButton label={`Copy ${name} as Rust`} text={rust}>
          Rust
        </CopyButton>
      </Heading>
      <Ruler marks={["+0", "+4", "+8", "+12"]} />
      <Paged>
        {[...rows].map(([start, cells]) => (
          <div class="grid-row">
            <span class="index">{start}</span>
            {cells.map((cell) => (
              <Cell cell={cell} />
            ))}
          </div>
        ))}
      </Paged>
      <p class="caption">
        {count(size, "byte")}
        {truncated ? "; only the start is drawn" : padding > 0 && `, ${padding} of them padding`}
      </p>
    </div>
  );
}

function Cell({ cell: { name, typeName, offset, size, member } }: { cell: LayoutCell }) {
  const description = `${name ? `${typeName} ${name}` : "padding"}: ${count(size, "byte")} at offset ${offset}`;
  return (
    <span
      class={name ? `cell hue-${(member ?? 0) % 2}` : "cell padding"}
      style={{ gridColumn: `${(offset % ROW_BYTES) + 2} / span ${size}` }}
      role="img"
      aria-label={description}
      title={description}
    >
      {name} <small>{typeName}</small>
    </span>
  );
}

/** Names the four columns of a grid of registers. */
export function Ruler({ marks }: { marks: string[] }) {
  return (
    <div class="grid-row ruler" aria-hidden="true">
      <span />
      {marks.map((mark) => (
        <span>{mark}</span>
      ))}
    </div>
  );
}
