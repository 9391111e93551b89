// The read-only view of a stage's IR. Only the rows in view are in the DOM, and only they are decorated.

import { Compartment, EditorState, type Extension, RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, hoverTooltip, type Tooltip } from "@codemirror/view";
import type { Row } from "./rows";
import { commonSetup, reveal, scrollTo } from "./setup";

export interface IrListener {
  selected(row: Row): void;
  hovered(row: Row, position: number): Promise<Tooltip | null>;
}

/** Gives the classes of a row, beyond that of its change. */
export type Highlighter = (row: Row) => string;

function valueField<T>(initial: T) {
  const set = StateEffect.define<T>();
  const field = StateField.define<T>({
    create: () => initial,
    update: (value, { effects }) => effects.reduce((last, effect) => (effect.is(set) ? effect.value : last), value),
  });
  return { set, field };
}

const rows = valueField<Row[]>([]);
const highlighter = valueField<Highlighter>(() => "");

export function rowAt(state: EditorState, position: number): Row | undefined {
  return state.field(rows.field)[state.doc.lineAt(position).number - 1];
}

const rowClasses = EditorView.decorations.of(({ state, viewport }) => {
  const builder = new RangeSetBuilder<Decoration>();
  for (let from = viewport.from; from <= viewport.to; from = state.doc.lineAt(from).to + 1) {
    const row = rowAt(state, from);
    const names = row && `${row.change ? `is-${row.change}` : ""} ${state.field(highlighter.field)(row)}`.trim();
    if (names) builder.add(from, from, Decoration.line({ class: names }));
  }
  return builder.finish();
});

/** A line's number and the sign of its change, so that colour is not the only cue. */
class RowLabel extends GutterMarker {
  constructor(private readonly row: Pick<Row, "line" | "change">) {
    super();
    this.elementClass = row.change ? `is-${row.change}` : "";
  }

  override eq({ row }: RowLabel): boolean {
    return row.line === this.row.line && row.change === this.row.change;
  }

  override toDOM(): Node {
    const { line, change } = this.row;
    return document.createTextNode(
      `${line ?? ""} ${change ? { added: "+", changed: "~", removed: "−" }[change] : " "}`,
    );
  }
}

const rowLabels = gutter({
  class: "cm-lineNumbers row-labels",
  lineMarker: ({ state }, { from }) => new RowLabel(rowAt(state, from) ?? { line: null, change: null }),
  lineMarkerChange: ({ docChanged }) => docChanged,
  initialSpacer: () => new RowLabel({ line: 99, change: null }),
  updateSpacer: (_, { state }) => new RowLabel({ line: state.doc.lines, change: null }),
});

/** Copies the stage's own text: removed rows are left out, unless nothing else is selected. */
const exactCopy = EditorView.domEventHandlers({
  copy(event, { state }) {
    const { from, to, empty } = state.selection.main;
    if (empty || !event.clipboardData) return false;
    const first = state.doc.lineAt(from).number - 1;
    const lines = state.sliceDoc(from, to).split("\n");
    const kept = lines.filter((_, index) => state.field(rows.field)[first + index]?.change !== "removed");
    event.clipboardData.setData("text/plain", (kept.some(Boolean) ? kept : lines).join("\n"));
    return true;
  },
});

export class IrViewer {
  readonly #view: EditorView;
  readonly #slot = new Compartment();

  constructor(parent: HTMLElement, listener: IrListener) {
    const extensions = [
      commonSetup("IR text"),
      EditorState.readOnly.of(true),
      // It takes a cursor, but no on-screen keyboard.
      EditorView.contentAttributes.of({ inputmode: "none" }),
      [rows.field, highlighter.field, rowClasses, rowLabels, exactCopy, this.#slot.of([])],
      EditorView.updateListener.of(({ state, transactions }) => {
        const row = transactions.some((t) => t.isUserEvent("select")) && rowAt(state, state.selection.main.head);
        if (row) listener.selected(row);
      }),
      hoverTooltip(
        ({ state }, position) => {
          const row = rowAt(state, position);
          return row ? listener.hovered(row, position) : null;
        },
        { hideOnChange: true },
      ),
    ];
    this.#view = new EditorView({ parent, extensions });
  }

  get rows(): Row[] {
    return this.#view.state.field(rows.field);
  }

  /** The index of the row that the cursor is on. */
  get cursor(): number {
    const { doc, selection } = this.#view.state;
    return doc.lineAt(selection.main.head).number - 1;
  }

  configure(extras: Extension): void {
    this.#view.dispatch({ effects: this.#slot.reconfigure(extras) });
  }

  highlight(classesOf: Highlighter): void {
    this.#view.dispatch({ effects: highlighter.set.of(classesOf) });
  }

  /** Replaces only the rows between a common start and end, which keeps the scroll position while the user types. */
  show(next: Row[]): void {
    const before = this.rows;
    const { doc } = this.#view.state;
    const most = Math.min(before.length, next.length) - 1;
    let head = 0;
    while (head < most && before[head]?.text === next[head]?.text) head++;
    let tail = 0;
    while (head + tail < most && before.at(-1 - tail)?.text === next.at(-1 - tail)?.text) tail++;
    const insert = next.slice(head, next.length - tail).map(({ text }) => text);
    const changes = { from: doc.line(head + 1).from, to: doc.line(doc.lines - tail).to, insert: insert.join("\n") };
    this.#view.dispatch({ changes, effects: rows.set.of(next) });
  }

  /** How far below the top a row is; null if it is out of view. */
  distanceOf(index: number): number | null {
    const { scrollTop, clientHeight } = this.#view.scrollDOM;
    const distance = this.#view.lineBlockAt(this.#start(index)).top + this.#view.documentPadding.top - scrollTop;
    return distance >= 0 && distance < clientHeight ? distance : null;
  }

  scrollTo(index: number, distance: number): void {
    scrollTo(this.#view, this.#start(index), distance);
  }

  reveal(index: number): void {
    reveal(this.#view, this.#start(index));
  }

  /** Moves the cursor to a row. If the user asked for it, the listener hears of it. */
  select(index: number, isByUser: boolean): void {
    this.#view.dispatch({ selection: { anchor: this.#start(index) }, userEvent: isByUser ? "select" : undefined });
  }

  focus(): void {
    this.#view.dom.scrollIntoView({ block: "nearest" });
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  #start(index: number): number {
    return this.#view.state.doc.line(index + 1).from;
  }
}
