// The registers of each class and space: who has which, who chose it, what overlaps, and what was dropped.

import type { Register } from "../api/types";
import { type PaneProps, PlaceLink, StageLink } from "../panes/links";
import { Paged } from "../ui/paged";
import { Empty } from "../ui/pane";
import { Heading, Table } from "../ui/table";

export function Registers({ playground, registers }: PaneProps & { registers: Register[] }) {
  if (registers.length === 0) return <Empty>No resource is bound to a register.</Empty>;
  const groups = Map.groupBy(registers, ({ resource, droppedBy }) =>
    droppedBy ? "Dropped as unused" : `${resource.class}, space ${resource.space}`,
  );
  return (
    <Paged>
      {[...groups].map(([title, group]) => (
        <div class="picture registers">
          <Heading title={title} />
          <Occupancy registers={group} />
          <Table label={title} columns={["Register", "Resource", "Binding"]}>
            {group.map((register) => (
              <RegisterRow playground={playground} register={register} />
            ))}
          </Table>
        </div>
      ))}
    </Paged>
  );
}

function RegisterRow({ playground, register }: PaneProps & { register: Register }) {
  const { resource, automatic, droppedBy, overlaps } = register;
  return (
    <tr class={overlaps.length > 0 ? "is-wrong" : undefined}>
      <td class="mono">{resource.slot}</td>
      <td>
        <span class="mono">
          <PlaceLink playground={playground} place={resource.place}>
            {resource.name || "(unnamed)"}
          </PlaceLink>
        </span>
        {resource.kind !== resource.class && <p class="muted">{resource.kind}</p>}
      </td>
      <td>
        {droppedBy ? (
          <>
            dropped by <StageLink playground={playground} stage={droppedBy} />
          </>
        ) : automatic ? (
          "automatic"
        ) : (
          "explicit"
        )}
        {overlaps.length > 0 && <p class="error">overlaps {overlaps.join(", ")}</p>}
      </td>
    </tr>
  );
}

const SLOTS = 16;

/** The first registers as a strip, from the multiple of 16 at or below the lowest in use. */
function Occupancy({ registers }: { registers: Register[] }) {
  const ranges = registers.flatMap(({ resource: { name, register, count }, droppedBy }) =>
    register === null || droppedBy ? [] : [{ name, from: register, to: register + (count ?? Infinity) }],
  );
  if (ranges.length === 0) return null;
  const start = Math.floor(ranges.reduce((least, { from }) => Math.min(least, from), Infinity) / SLOTS) * SLOTS;
  return (
    <div class="slots" aria-hidden="true">
      {Array.from({ length: SLOTS }, (_, index) => {
        const slot = start + index;
        const owners = ranges.filter(({ from, to }) => from <= slot && slot < to).map(({ name }) => name);
        return (
          <span class={["", "hue-0"][owners.length] ?? "is-wrong"} title={owners.join(", ")}>
            {slot < 100 || index === 0 ? slot : ""}
          </span>
        );
      })}
    </div>
  );
}
