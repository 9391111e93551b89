// The control-flow graph of a function at the chosen stage, or the nodes of a work graph. A block links to its
// first line of IR.

import { useId, useState } from "preact/hooks";
import type { FlowGraph } from "../api/types";
import { useAnswer } from "../model/answers";
import type { Shown } from "../model/playground";
import type { PaneProps } from "../panes/links";
import { Empty } from "../ui/pane";
import { Heading } from "../ui/table";
import { count } from "../ui/text";
import type { Drawing } from "./flow-layout";
import { useDrawing } from "./flow-worker";
import { Viewport } from "./viewport";

/** The largest graph that is drawn. A larger one takes many seconds to lay out, and is unreadable. */
const MAX_BLOCKS = 500;

export function ControlFlow({ playground, shown }: PaneProps & { shown: Shown }) {
  const graphs = useAnswer(shown.trace, { kind: "flow", stage: shown.index });
  const [wanted, setWanted] = useState("");
  if (graphs === undefined) return null;
  if (graphs instanceof Error) return <Empty>{graphs.message}</Empty>;
  const largest = graphs?.toSorted((a, b) => b.blocks.length - a.blocks.length)[0];
  if (!graphs || !largest) return <Empty>There are no functions at {shown.stage.name}.</Empty>;
  const first = graphs.find((graph) => graph.isWorkGraph) ?? largest;
  const graph = graphs.find((graph) => graph.function === wanted) ?? first;
  const size = count(graph.blocks.length, graph.isWorkGraph ? "node" : "block");
  return (
    <>
      <Heading title={graphs.length > 1 ? "Function" : graph.function} note={size}>
        {graphs.length > 1 && (
          <select
            aria-label="Function"
            value={graph.function}
            onChange={(event) => setWanted(event.currentTarget.value)}
          >
            {graphs.map((graph) => (
              <option>{graph.function}</option>
            ))}
          </select>
        )}
      </Heading>
      {graph.blocks.length > MAX_BLOCKS ? (
        <Empty>Graphs of more than {MAX_BLOCKS} blocks are not drawn.</Empty>
      ) : (
        <Graph key={graph.function} playground={playground} graph={graph} />
      )}
    </>
  );
}

function Graph({ playground, graph }: PaneProps & { graph: FlowGraph }) {
  const drawing = useDrawing(graph);
  const arrow = useId();
  if (!drawing) return null;
  if (drawing instanceof Error) return <Empty>The graph could not be laid out: {drawing.message}</Empty>;
  const { width, height, blocks, edges } = drawing;
  const cursor = playground.irLine.value ?? 0;
  const [current] = blocks.filter(({ line }) => line <= cursor).sort((a, b) => b.line - a.line);
  const name = graph.isWorkGraph ? graph.function : `Control flow of ${graph.function}`;
  return (
    <Viewport class="flow" width={width} height={height} label={name}>
      <marker id={arrow} viewBox="0 0 6 6" refX="6" refY="3" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0 0L6 3L0 6z" />
      </marker>
      {edges.map((edge) => (
        <g class={edge.back ? "edge back" : "edge"}>
          <path d={curve(edge.points)} marker-end={`url(#${arrow})`} />
          {edge.label && (
            <text x={edge.x} y={edge.y}>
              {edge.label}
            </text>
          )}
        </g>
      ))}
      {blocks.map((block) => (
        <Block block={block} isCurrent={block === current} onChoose={() => playground.showIrLine(block.line)} />
      ))}
    </Viewport>
  );
}

function Block(props: { block: Drawing["blocks"][number]; isCurrent: boolean; onChoose(): void }) {
  const { x, y, width, height, label, note } = props.block;
  return (
    <g
      class={props.isCurrent ? "block is-current" : "block"}
      transform={`translate(${x} ${y})`}
      role="link"
      tabindex={0}
      onClick={props.onChoose}
      onKeyDown={(event) => event.key === "Enter" && props.onChoose()}
    >
      <rect x={-width / 2} y={-height / 2} width={width} height={height} rx="3" />
      <text y="-6">{label}</text>
      <text class="size" y="8">
        {note}
      </text>
    </g>
  );
}

/** A path from the first point to the last that rounds the corners at the others. */
function curve(points: { x: number; y: number }[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x} ${y}`;
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return steps.join("");
}
