// Edits the list of passes, which lives in the flags as `-passes=`, and so in the link.

import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLoaded } from "../model/answers";
import { withPassList } from "../model/flags";
import type { PaneProps } from "../panes/links";
import { IconButton, Link } from "../ui/controls";
import { jobOf, type UtilsClient } from "./client";

interface Row {
  id: number;
  name: string;
  /** A pass that is switched off keeps its row until the flags change in another way. */
  isOn: boolean;
}

let nextId = 0;

function rowOf(name: string): Row {
  return { id: nextId++, name, isOn: true };
}

export function PassEditor({ playground, client }: PaneProps & { client: UtilsClient }) {
  const flags = useComputed(() => playground.state.value.flags).value;
  const language = playground.language.value;
  const [rows, setRows] = useState<Row[]>([]);
  const written = useRef<string | null>(null);
  const known = useLoaded(() => client.ask({ kind: "passes" }), [client]);
  const passes = Array.isArray(known) ? known : [];
  const otherFlags = withPassList(flags, null);

  useLayoutEffect(() => {
    if (flags === written.current) return;
    let isCurrent = true;
    const keep = (names: string[]) => isCurrent && setRows(names.map(rowOf));
    // Flags that are refused leave the rows as they were, and Validation says why.
    client.ask({ kind: "plan", job: jobOf(playground.state.peek()) }).then(keep, () => undefined);
    return () => (isCurrent = false);
  }, [flags, language]);

  function change(rows: Row[], stage?: string): void {
    const names = rows.filter(({ isOn }) => isOn).map(({ name }) => name);
    written.current = withPassList(flags, names);
    setRows(rows);
    playground.update({ flags: written.current, ...(stage && { stage }) });
  }

  function move(index: number, by: number, row: Row): void {
    change(rows.toSpliced(index, 1).toSpliced(index + by, 0, row));
  }

  /** Adds a pass after the one that is shown, and shows it. */
  function add(name: string): void {
    const shown = playground.shown.peek();
    const earlier = shown?.trace.summary.stages.slice(0, shown.index + 1).filter(({ pass }) => pass !== null) ?? [];
    const last = rows
      .filter(({ isOn }) => isOn)
      .slice(0, earlier.length)
      .at(-1);
    const repeats = earlier.filter(({ pass }) => pass === name).length;
    const id = name.startsWith("print<") ? name : name.replace(/<.*/, "");
    change(rows.toSpliced(last ? rows.indexOf(last) + 1 : 0, 0, rowOf(name)), repeats ? `${id}.${repeats + 1}` : id);
  }

  function reset(): void {
    written.current = null;
    playground.update({ flags: otherFlags });
  }

  return (
    <>
      <p class="llvm-controls">
        <select
          aria-label="Add a pass after the shown one"
          value=""
          onChange={({ currentTarget }) => add(currentTarget.value)}
        >
          <option value="" disabled>
            Add a pass or a printer after the shown one…
          </option>
          {passes.map(({ name, summary }) => (
            <option title={summary}>{name}</option>
          ))}
        </select>
        {otherFlags !== flags.trim() && <Link onClick={reset}>Back to the usual passes</Link>}
        {known instanceof Error && <span class="error">{known.message}</span>}
      </p>
      <div class="scroll">
        <ol class="pass-rows" aria-label="Passes to run">
          {rows.map((row, index) => (
            <li key={row.id}>
              <label
                class={row.isOn ? undefined : "muted"}
                title={passes.find(({ name }) => name === row.name)?.summary}
              >
                <input
                  type="checkbox"
                  checked={row.isOn}
                  onChange={() => change(rows.with(index, { ...row, isOn: !row.isOn }))}
                />
                {row.name}
              </label>
              <IconButton
                icon="up"
                label={`Move ${row.name} up`}
                disabled={index === 0}
                onClick={() => move(index, -1, row)}
              />
              <IconButton
                icon="down"
                label={`Move ${row.name} down`}
                disabled={index === rows.length - 1}
                onClick={() => move(index, 1, row)}
              />
              <IconButton
                icon="copy"
                label={`Repeat ${row.name}`}
                onClick={() => change(rows.toSpliced(index + 1, 0, rowOf(row.name)))}
              />
            </li>
          ))}
        </ol>
      </div>
    </>
  );
}
