// Places the blocks and edges of a control-flow graph. This is a worker's script, so that dagre is loaded on demand and
// never holds up typing.

import { graphlib, layout } from "@dagrejs/dagre";
import type { FlowBlock, FlowEdge, FlowGraph } from "../api/types";

interface Point {
  x: number;
  y: number;
}

export interface Drawing {
  width: number;
  height: number;
  /** The layout of a graph. A block's position is that of its centre. */
  blocks: (FlowBlock & Point & { width: number; height: number })[];
  edges: (FlowEdge & Partial<Point> & { points: Point[] })[];
}

/** The width of a character in the picture's monospaced font. */
const CHARACTER_WIDTH = 6.7;

onmessage = ({ data }: MessageEvent<FlowGraph>) => postMessage(layOut(data));

function layOut({ blocks }: FlowGraph): Drawing {
  const graph = new graphlib.Graph({ multigraph: true });
  const size = { width: 0, height: 0, nodesep: 16, edgesep: 12, ranksep: 30, marginx: 8, marginy: 4 };
  graph.setGraph(size);
  const edges: Drawing["edges"] = [];
  // Dagre writes its results into the objects that it is given.
  const placed = blocks.map((block, from) => {
    const width = Math.max(9, block.label.length, block.note.length) * CHARACTER_WIDTH + 16;
    const node = { ...block, x: 0, y: 0, width, height: 34 };
    graph.setNode(`${from}`, node);
    for (const edge of block.edges) {
      const label = { ...edge, points: [], width: edge.label.length * CHARACTER_WIDTH, height: 10, labeloffset: 4 };
      graph.setEdge(`${from}`, `${edge.to}`, label, `${edges.push(label)}`);
    }
    return node;
  });
  layout(graph);
  return { width: size.width, height: size.height, blocks: placed, edges };
}
