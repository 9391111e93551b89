// The read-only view of a stage's IR. Only the rows in view are in the DOM, and only they are decorated.

import {
  type ChangeSpec,
  Compartment,
  EditorState,
  type Extension,
  RangeSetBuilder,
  StateEffect,
  StateField,
} from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, hoverTooltip, type Tooltip } from "@codemirror/view";
import type { Row } from "./rows";
import { commonSetup, reveal, scrollEffect } from "./setup";

export interface IrListener {
  selected(row: Row): void;
  hovered(row: Row, position: number): Promise<Tooltip | null>;
}

/** Gives a row's classes, beyond that of its change, the number before it, and the words after it. */
export type Highlighter = (row: Row, index: number) => { classes: string; number: number | null; origin?: string };

/** What to change at once. Each transaction redraws the editor, so a keystroke should make few. */
export interface ViewerChange {
  /** With the stage's exact text, if the rows are in the readable form. */
  text?: { rows: Row[]; exact: string | null };
  highlighter?: Highlighter;
  /** The index of the row for the cursor. */
  cursor?: number;
  /** The index of a row, and how far below the top it goes. */
  scroll?: [index: number, distance: number];
}

function valueField<T>(initial: T) {
  const set = StateEffect.define<T>();
  const field = StateField.define<T>({
    create: () => initial,
    update: (value, { effects }) => effects.reduce((last, effect) => (effect.is(set) ? effect.value : last), value),
  });
  return { set, field };
}

const rows = valueField<Row[]>([]);
const exactText = valueField<string | null>(null);
const highlighter = valueField<Highlighter>(() => ({ classes: "", number: null }));

export function rowAt(state: EditorState, position: number): Row | undefined {
  return state.field(rows.field)[state.doc.lineAt(position).number - 1];
}

const rowClasses = EditorView.decorations.of(({ state, viewport }) => {
  const builder = new RangeSetBuilder<Decoration>();
  const last = state.doc.lineAt(viewport.to).number;
  for (let number = state.doc.lineAt(viewport.from).number; number <= last; number++) {
    const row = state.field(rows.field)[number - 1];
    if (!row) break;
    const { classes, origin } = state.field(highlighter.field)(row, number - 1);
    const names = `${row.change ? `is-${row.change}` : ""} ${classes}`.trim();
    const { from } = state.doc.line(number);
    const attributes = origin ? { "data-origin": origin } : undefined;
    if (names || origin) builder.add(from, from, Decoration.line({ class: names, attributes }));
  }
  return builder.finish();
});

/** A row's number and the sign of its change, so that colour is not the only cue. */
class RowLabel extends GutterMarker {
  constructor(
    private readonly number: number | null,
    private readonly change: Row["change"] = null,
  ) {
    super();
    this.elementClass = change ? `is-${change}` : "";
  }

  override eq({ number, change }: RowLabel): boolean {
    return number === this.number && change === this.change;
  }

  override toDOM(): Node {
    const sign = this.change ? { added: "+", changed: "~", removed: "−" }[this.change] : " ";
    return document.createTextNode(`${this.number ?? ""} ${sign}`);
  }
}

const rowLabels = gutter({
  class: "cm-lineNumbers row-labels",
  lineMarker({ state }, { from }) {
    const index = state.doc.lineAt(from).number - 1;
    const row = state.field(rows.field)[index];
    return row ? new RowLabel(state.field(highlighter.field)(row, index).number, row.change) : null;
  },
  lineMarkerChange: ({ state, startState }) => state.field(highlighter.field) !== startState.field(highlighter.field),
  initialSpacer: () => new RowLabel(999),
  updateSpacer: (_, { state }) => new RowLabel(10 ** String(Math.max(999, state.doc.lines)).length - 1),
});

/** Copies the stage's own text: removed rows are left out, unless nothing else is selected. */
const exactCopy = EditorView.domEventHandlers({
  copy(event, { state }) {
    const { from, to, empty } = state.selection.main;
    if (empty || !event.clipboardData) return false;
    const first = state.doc.lineAt(from).number - 1;
    const lines = state.sliceDoc(from, to).split("\n");
    const kept = lines.filter((_, index) => state.field(rows.field)[first + index]?.change !== "removed");
    event.clipboardData.setData("text/plain", exactSelection(state) ?? (kept.some(Boolean) ? kept : lines).join("\n"));
    return true;
  },
});

/** The exact text behind selected rows of the readable form. A part of one row, such as a name, has none. */
function exactSelection(state: EditorState): string | null {
  const exact = state.field(exactText.field);
  const { from, to } = state.selection.main;
  if (exact === null || to - from === state.doc.length) return exact;
  const first = state.doc.lineAt(from);
  const last = state.doc.lineAt(to - 1);
  if (first.number === last.number && state.sliceDoc(from, to).trim() !== first.text.trim()) return null;
  const lines = state
    .field(rows.field)
    .slice(first.number - 1, last.number)
    .flatMap(({ line }) => line ?? []);
  return lines[0] === undefined
    ? null
    : exact
        .split("\n")
        .slice(lines[0] - 1, lines.at(-1))
        .join("\n");
}

export class IrViewer {
  readonly #view: EditorView;
  readonly #slot = new Compartment();

  constructor(parent: HTMLElement, listener: IrListener) {
    const extensions = [
      commonSetup("IR text"),
      EditorState.readOnly.of(true),
      // It takes a cursor, but no on-screen keyboard.
      EditorView.contentAttributes.of({ inputmode: "none" }),
      [rows.field, exactText.field, highlighter.field, rowClasses, rowLabels, exactCopy, this.#slot.of([])],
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

  change({ text, highlighter: classesOf, cursor, scroll }: ViewerChange): void {
    const next = text?.rows ?? this.rows;
    const start = (index: number) => next.slice(0, index).reduce((sum, row) => sum + row.text.length + 1, 0);
    this.#view.dispatch({
      changes: text && this.#replacement(next),
      selection: cursor === undefined ? undefined : { anchor: start(cursor) },
      effects: [
        ...(text ? [rows.set.of(next), exactText.set.of(text.exact)] : []),
        ...(classesOf ? [highlighter.set.of(classesOf)] : []),
      ],
    });
    // CodeMirror clips a place to scroll to by the text before the transaction, so this needs one of its own.
    if (scroll) this.#view.dispatch({ effects: scrollEffect(start(scroll[0]), scroll[1]) });
  }

  /** Replaces only the rows between a common start and end, which keeps the scroll position while the user types. */
  #replacement(next: Row[]): ChangeSpec | undefined {
    const before = this.rows;
    const { doc } = this.#view.state;
    const most = Math.min(before.length, next.length) - 1;
    let head = 0;
    while (head < most && before[head]?.text === next[head]?.text) head++;
    if (head === most && before.length === next.length && before[head]?.text === next[head]?.text) return undefined;
    let tail = 0;
    while (head + tail < most && before.at(-1 - tail)?.text === next.at(-1 - tail)?.text) tail++;
    const insert = next.slice(head, next.length - tail).map(({ text }) => text);
    return { from: doc.line(head + 1).from, to: doc.line(doc.lines - tail).to, insert: insert.join("\n") };
  }

  /** How far below the top a row is; null if it is out of view. */
  distanceOf(index: number): number | null {
    const { scrollTop, clientHeight } = this.#view.scrollDOM;
    const distance = this.#view.lineBlockAt(this.#start(index)).top + this.#view.documentPadding.top - scrollTop;
    return distance >= 0 && distance < clientHeight ? distance : null;
  }

  reveal(index: number): void {
    reveal(this.#view, this.#start(index));
  }

  /** Moves the cursor to a row as the user would, so that the listener hears of it. */
  select(index: number): void {
    this.#view.dispatch({ selection: { anchor: this.#start(index) }, userEvent: "select" });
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
