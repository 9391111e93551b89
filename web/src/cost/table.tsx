// The table of costs, which sorts by any column. It has a column for each kind that the shader has.

import { useContext, useState } from "preact/hooks";
import type { Cost, Counts, Place } from "../api/types";
import { baseName, isSameFile } from "../model/paths";
import { type PaneProps, PlaceLink } from "../panes/links";
import { usePaged } from "../ui/paged";
import { IsStale } from "../ui/pane";
import { Change } from "./change";
import { KIND_LABELS, kindsIn, sumOf } from "./counts";

export interface CostRow {
  place: Place | null;
  text: string;
  counts: Partial<Counts>;
  /** Absent if there is nothing to compare with. */
  before: Partial<Counts> | undefined;
  /** Further columns, by their heads. */
  extras: Record<string, number>;
}

interface Column {
  head: string;
  title?: string;
  of(counts: Partial<Counts>): number;
}

interface TableProps extends PaneProps {
  subject: string;
  now: Cost;
  before: Cost | undefined;
  rows: CostRow[];
}

/** Few enough that redrawing them does not slow typing. */
const FIRST_ROWS = 30;

const EXTRA_TITLES: Record<string, string> = {
  Loops: "How many loops it is in",
  Live: "The most values that are live in it",
  Copies: "How often it was inlined",
};

export function CostTable({ playground, subject, now, before, rows }: TableProps) {
  const [order, setOrder] = useState({ head: "All", isDescending: true });
  const isStale = useContext(IsStale);
  const columns: Column[] = [
    { head: "All", title: "all kinds together", of: sumOf },
    ...kindsIn(now.total, before?.total).map((kind) => ({
      head: KIND_LABELS[kind][1],
      title: KIND_LABELS[kind][0],
      of: (counts: Partial<Counts>) => counts[kind] ?? 0,
    })),
  ];
  const extras = Object.keys(rows[0]?.extras ?? {}).filter((head) => rows.some((row) => row.extras[head]));

  const sortedBy = columns.find(({ head }) => head === order.head);
  const keyed = rows
    .filter((row) => sumOf(row.counts) + sumOf(row.before) > 0)
    .map((row, index) => ({ row, key: sortedBy?.of(row.counts) ?? row.extras[order.head] ?? index }));
  const [listed, more] = usePaged(
    keyed.sort((a, b) => (order.isDescending ? b.key - a.key : a.key - b.key)),
    FIRST_ROWS,
  );

  const head = (head: string, title?: string) => (
    <th
      key={head}
      scope="col"
      aria-sort={head !== order.head ? undefined : order.isDescending ? "descending" : "ascending"}
    >
      <button
        title={title}
        onClick={() => setOrder({ head, isDescending: head === order.head ? !order.isDescending : head !== subject })}
      >
        {head}
      </button>
    </th>
  );
  const cells = (now: Partial<Counts>, before: Partial<Counts> | undefined) =>
    columns.map(({ head, of }) => (
      <td key={head}>
        <Change now={of(now)} before={before && of(before)} /> {of(now) || (before && of(before) ? 0 : "")}
      </td>
    ));
  const input = playground.state.peek().files[0].name;
  const source = playground.followed.value?.source;
  const isFollowed = (place: Place | null) =>
    !isStale &&
    place &&
    source &&
    place.line >= source.from &&
    place.line <= source.to &&
    isSameFile(place.file, source.file);

  return (
    <>
      <table class="costs" aria-label={`Cost of each ${subject.toLowerCase()}`}>
        <thead>
          <tr>
            {head(subject)}
            {columns.map((column) => head(column.head, column.title))}
            {extras.map((name) => head(name, EXTRA_TITLES[name]))}
          </tr>
        </thead>
        <tbody>
          <tr class="whole">
            <th scope="row">Whole shader</th>
            {cells(now.total, before?.total)}
            {extras.map(() => (
              <td />
            ))}
          </tr>
          {listed.map(({ row: { place, text, counts, before, extras: values } }) => (
            <tr class={isFollowed(place) ? "is-followed" : undefined}>
              <th scope="row" class="clipped" title={text}>
                <PlaceLink playground={playground} place={place}>
                  {place && `${place.file === input ? "" : `${baseName(place.file)}:`}${place.line}`}
                </PlaceLink>{" "}
                <span class="mono">{text}</span>
              </th>
              {cells(counts, before)}
              {extras.map((name) => (
                <td class="muted">{values[name] || ""}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}
