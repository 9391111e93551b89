// What the results add to the source: each line's colour and cost, hazards, and uniformity on hover.

import {
  type EditorState,
  type Extension,
  RangeSet,
  type RangeValue,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  gutter,
  type GutterMarker,
  hoverTooltip,
  ViewPlugin,
} from "@codemirror/view";
import { computed } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Hazard, Place } from "../api/types";
import { sumOf } from "../cost/counts";
import { CostMarker } from "../cost/gutter";
import { earlierLines } from "../cost/history";
import { tooltip } from "../editor/tooltip";
import { HazardBody, UniformityNote } from "../hazards/list";
import { isSameFile } from "../model/paths";
import type { Playground } from "../model/playground";

/** What is known of one file. */
interface Notes {
  /** The text that it is known of. */
  text: string | undefined;
  colours: Map<number, string>;
  costs: { line: number; marker: CostMarker }[];
  hazards: (Hazard & { place: Place })[];
}

interface Marks {
  decorations: DecorationSet;
  costs: RangeSet<GutterMarker>;
}

const NO_MARKS: Marks = { decorations: Decoration.none, costs: RangeSet.empty };

export function useAnnotations(playground: Playground, hasCost: boolean): void {
  useLayoutEffect(() => playground.extensions.input.add(annotations(playground, hasCost)), [playground, hasCost]);
}

function annotations(playground: Playground, hasCost: boolean): Extension {
  const notes = computed(() => notesOf(playground, playground.fileName.value, hasCost));
  const setMarks = StateEffect.define<Marks>();
  // Until the results catch up with the text, the marks that exist move with the edits.
  const marks = StateField.define<Marks>({
    create: (state) => marksOf(notes.peek(), state.doc) ?? NO_MARKS,
    update(marks, { effects, changes }) {
      for (const effect of effects) if (effect.is(setMarks)) return effect.value;
      if (changes.empty) return marks;
      return { decorations: marks.decorations.map(changes), costs: marks.costs.map(changes) };
    },
    provide: (field) => EditorView.decorations.from(field, ({ decorations }) => decorations),
  });
  const follower = ViewPlugin.define((view) => {
    let isDestroyed = false;
    // Most keys only move the marks, which has been done, and then the editor need not be touched again.
    const catchUp = () => {
      const fresh = !isDestroyed && marksOf(notes.peek(), view.state.doc);
      if (fresh && !areEqual(fresh, view.state.field(marks))) view.dispatch({ effects: setMarks.of(fresh) });
    };
    // A signal may change during an update of the editor, which cannot then take another.
    const stop = notes.subscribe(() => queueMicrotask(catchUp));
    return {
      destroy() {
        isDestroyed = true;
        stop();
      },
    };
  });
  return [
    marks,
    follower,
    hasCost ? gutter({ class: "cost-gutter", markers: ({ state }) => state.field(marks).costs }) : [],
    hoverTooltip(({ state }, position) => explain(playground, notes.peek(), state, position), {
      hideOnChange: true,
    }),
  ];
}

function areEqual(a: Marks, b: Marks): boolean {
  const isSame = <T extends RangeValue>(one: RangeSet<T>, other: RangeSet<T>) => {
    const theirs = other.iter();
    for (const ours = one.iter(); ours.value; ours.next(), theirs.next()) {
      if (!theirs.value || ours.from !== theirs.from || ours.to !== theirs.to || !ours.value.eq(theirs.value))
        return false;
    }
    return theirs.value === null;
  };
  return isSame(a.decorations, b.decorations) && isSame(a.costs, b.costs);
}

function notesOf(playground: Playground, name: string, hasCost: boolean): Notes {
  const shown = playground.shown.value;
  const spellings = new Set(shown?.trace.summary.files.filter((file) => isSameFile(file, name)));
  const isOwn = (file: string) => spellings.has(file);
  const hazards = shown?.trace.hazards ?? [];
  return {
    text: shown?.files.find((file) => file.name === name)?.text,
    colours: playground.colours.value,
    costs: hasCost && shown?.trace.cost ? costsOf(playground, isOwn) : [],
    hazards: hazards.filter(
      (hazard): hazard is Notes["hazards"][number] => hazard.place !== null && isOwn(hazard.place.file),
    ),
  };
}

function costsOf(playground: Playground, isOwn: (file: string) => boolean): Notes["costs"] {
  const latest = playground.costs.latest.value;
  if (!latest) return [];
  const earlier = latest.before && earlierLines(latest.now, latest.before);
  const lines = latest.now.cost.lines.filter(({ file }) => isOwn(file));
  const most = lines.reduce((most, { counts }) => Math.max(most, sumOf(counts)), 0);
  return lines.map((cost) => {
    const before = earlier ? (earlier.get(cost)?.counts ?? {}) : cost.counts;
    return { line: cost.line, marker: new CostMarker(cost.counts, before, most) };
  });
}

/** Null if the notes are of another text. */
function marksOf({ text, colours, costs, hazards }: Notes, doc: Text): Marks | null {
  if (text === undefined) return NO_MARKS;
  if (text !== doc.toString()) return null;
  // `#line` can name any line.
  const starts = [0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  const start = (line: number) => starts[Math.max(1, Math.min(line, starts.length)) - 1] ?? 0;
  const kinds = new Map([...new Set(colours.values())].map((name) => [name, Decoration.line({ class: name })]));
  const tints = [...colours].flatMap(([line, name]) => kinds.get(name)?.range(start(line)) ?? []);
  const underlines = hazards
    .map(({ place }) => rangeOf(place, doc))
    .filter(({ from, to }) => from < to)
    .map(({ from, to }) => Decoration.mark({ class: "has-hazard" }).range(from, to));
  return {
    decorations: Decoration.set([...tints, ...underlines], true),
    costs: RangeSet.of(
      costs.map(({ line, marker }) => marker.range(start(line))),
      true,
    ),
  };
}

/** The part of a place that is on its first line. */
function rangeOf({ line, column, endLine, endColumn }: Place, doc: Text): { from: number; to: number } {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return { from: Math.min(to, from + column - 1), to: endLine > line ? to : Math.min(to, from + endColumn - 1) };
}

async function explain(playground: Playground, notes: Notes, { doc, readOnly }: EditorState, position: number) {
  const trace = playground.shown.peek()?.trace;
  const line = doc.lineAt(position);
  const isOnWord = /\w/.test(doc.sliceString(Math.max(0, position - 1), position + 1));
  if (!trace || !isOnWord || notes.text !== doc.toString()) return null;
  const hazard = notes.hazards.find(({ place }) => {
    const { from, to } = rangeOf(place, doc);
    return from <= position && position <= to;
  });
  if (hazard) {
    return tooltip(position, position, <HazardBody playground={playground} hazard={hazard} canFix={!readOnly} />);
  }
  const name = playground.fileName.peek();
  const file = trace.summary.files.find((file) => isSameFile(file, name)) ?? name;
  const uniformity = await trace.ask({
    kind: "uniformityAt",
    file,
    line: line.number,
    column: position - line.from + 1,
  });
  return uniformity && tooltip(position, position, <UniformityNote playground={playground} uniformity={uniformity} />);
}
