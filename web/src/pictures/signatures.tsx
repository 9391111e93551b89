// Signatures as grids of registers, and the check of a vertex shader against a pixel shader.

import { useState } from "preact/hooks";
import type { Linkage, SignatureElement, SignatureGrid } from "../api/types";
import { useLoaded } from "../model/answers";
import { Empty } from "../ui/pane";
import { Heading, Table } from "../ui/table";
import type { RemoteTrace } from "../worker/client";
import { Ruler } from "./buffers";

export function Signatures({ trace, grids }: { trace: RemoteTrace; grids: SignatureGrid[] }) {
  const entriesOf = (stage: string) =>
    trace.summary.entries.filter(({ target }) => target.startsWith(stage)).map(({ name }) => name);
  const vertices = entriesOf("vs_");
  const pixels = entriesOf("ps_");
  const drawn = grids.filter(({ elements }) => elements.length > 0);
  return (
    <>
      {drawn.length === 0 && <Empty>There are no signature elements here.</Empty>}
      {drawn.map((grid) => (
        <Grid grid={grid} />
      ))}
      {vertices.length > 0 && pixels.length > 0 && <LinkageCheck trace={trace} vertices={vertices} pixels={pixels} />}
    </>
  );
}

function Grid({ grid: { entry, kind, elements } }: { grid: SignatureGrid }) {
  const streams = [...new Set(elements.map(({ stream }) => stream))];
  const unpacked = elements.filter(({ row }) => row === null);
  return (
    <div class="picture" role="group" aria-label={`${kind} signature of ${entry}`}>
      <Heading title={entry} note={kind} />
      <Ruler marks={["x", "y", "z", "w"]} />
      {streams.map((stream) => (
        <>
          {streams.length > 1 && <p class="caption">stream {stream}</p>}
          <Stream elements={elements.filter((element) => element.stream === stream && element.row !== null)} />
        </>
      ))}
      {unpacked.length > 0 && <p class="caption">In no register: {unpacked.map((e) => e.semantic).join(", ")}</p>}
    </div>
  );
}

function Stream({ elements }: { elements: SignatureElement[] }) {
  const height = Math.max(0, ...elements.map(({ row, rows }) => (row ?? 0) + rows));
  return (
    <div class="grid-row">
      {Array.from({ length: height }, (_, row) => (
        <span class="index" style={{ gridArea: `${row + 1} / 1` }}>
          {row}
        </span>
      ))}
      {elements.map((element) => (
        <Element element={element} />
      ))}
    </div>
  );
}

function Element({ element }: { element: SignatureElement }) {
  const { semantic, systemValue, component, interpolation, rows, columns, used } = element;
  const row = element.row ?? 0;
  const column = element.column ?? 0;
  const letters = [..."xyzw".slice(column, column + columns)];
  const usedLetters = letters.filter((_, index) => used & (1 << index)).join("");
  const details = [component, interpolation, usedLetters ? `uses ${usedLetters}` : "unused"].filter(Boolean).join(", ");
  const description = `${semantic} in register ${row}.${letters.join("")}: ${details}`;
  return (
    <span
      class={`cell hue-${Number(systemValue)}`}
      style={{ gridArea: `${row + 1} / ${4 * column + 2} / span ${rows} / span ${4 * columns}` }}
      role="img"
      aria-label={description}
      title={description}
    >
      {semantic} <small>{details}</small>
    </span>
  );
}

function LinkageCheck({ trace, vertices, pixels }: { trace: RemoteTrace; vertices: string[]; pixels: string[] }) {
  const [vertex, vertexMenu] = useMenu("Vertex shader", vertices);
  const [pixel, pixelMenu] = useMenu("Pixel shader", pixels);
  const linkage = useLoaded(() => trace.linkage(vertex, pixel), [trace, vertex, pixel]);
  return (
    <div class="picture" role="group" aria-label="Linkage">
      <Heading title="Linkage">
        {vertexMenu} to {pixelMenu}
      </Heading>
      {linkage instanceof Error ? <p class="error">{linkage.message}</p> : linkage && <LinkageRows linkage={linkage} />}
    </div>
  );
}

function useMenu(label: string, names: string[]) {
  const [wanted, setWanted] = useState("");
  const chosen = names.includes(wanted) ? wanted : (names[0] ?? "");
  const menu = (
    <select aria-label={label} value={chosen} onChange={({ currentTarget }) => setWanted(currentTarget.value)}>
      {names.map((name) => (
        <option>{name}</option>
      ))}
    </select>
  );
  return [chosen, menu] as const;
}

function LinkageRows({ linkage: { vertex, pixel, ok, rows, error } }: { linkage: Linkage }) {
  if (error) return <p class="error">{error}</p>;
  return (
    <>
      <p class={ok ? "ok" : "error"}>
        {vertex} {ok ? "gives" : "does not give"} all that {pixel} takes.
      </p>
      <Table label="Outputs and inputs" columns={["Semantic", "Output", "Input"]}>
        {rows.map(({ semantic, output, input, problem }) => (
          <>
            <tr class={problem ? "mono is-wrong" : "mono"}>
              <td>{semantic}</td>
              <td>{output ?? "–"}</td>
              <td>{input ?? "–"}</td>
            </tr>
            {problem && (
              <tr class="is-wrong">
                <td class="error" colSpan={3}>
                  {problem}
                </td>
              </tr>
            )}
          </>
        ))}
      </Table>
    </>
  );
}
