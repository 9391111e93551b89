// What the debugger adds to the editors: breakpoints, the present statement, and values beside lines and instructions.

import type { Extension, Range } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, keymap, WidgetType } from "@codemirror/view";
import { computed, type ReadonlySignal } from "@preact/signals";
import { rowAt } from "../editor/ir-viewer";
import { reveal } from "../editor/setup";
import { signalField } from "../editor/signal-field";
import { isSameFile } from "../model/paths";
import type { Debugger } from "./debugger";
import { instructionValues, lineValues } from "./steps";

/** Beside a line, text is cut and floats are rounded. Its tooltip has it whole. */
const MOST_CHARACTERS = 100;

function rounded(float: number): number {
  return Number(float < 100 ? float.toPrecision(4) : float.toFixed(2));
}

class ValueWidget extends WidgetType {
  constructor(
    private readonly text: string,
    private readonly isDim: boolean,
    private readonly visit = "",
    private readonly step: number | null = null,
  ) {
    super();
  }

  override eq({ text, isDim, visit, step }: ValueWidget): boolean {
    return text === this.text && isDim === this.isDim && visit === this.visit && step === this.step;
  }

  /** The text is an attribute, so that it is not copied or searched with the code. */
  override toDOM(): HTMLElement {
    const dom = Object.assign(document.createElement("span"), { className: "line-value", title: this.text });
    const short = this.text.replace(/(?<![\w.])\d+\.\d+(e-?\d+)?/g, (float) => `${rounded(Number(float))}`);
    dom.dataset.value = short.length > MOST_CHARACTERS ? `${short.slice(0, MOST_CHARACTERS)}…` : short;
    if (this.visit) dom.dataset.visit = this.visit;
    if (this.step !== null) dom.dataset.step = `${this.step}`;
    dom.classList.toggle("is-dim", this.isDim);
    dom.classList.toggle("is-nan", /\bNaN\b/.test(this.text));
    return dom;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

class LineMarker extends GutterMarker {
  constructor(override elementClass: string) {
    super();
  }

  override eq({ elementClass }: LineMarker): boolean {
    return elementClass === this.elementClass;
  }
}

/** `file` is the name of the one in the editor. */
export function sourceMarks(debug: Debugger, file: ReadonlySignal<string>): Extension {
  const { playground } = debug;
  const marks = signalField(
    computed(() => {
      const recording = playground.isAligned.value ? debug.recording.value : null;
      const step = recording?.steps[debug.frame.value ?? debug.index.value];
      const breakpoints = debug.breakpoints.value.filter((it) => isSameFile(it.file, file.value));
      return {
        present: step && isSameFile(step.file, file.value) ? step.line : 0,
        values: recording && lineValues(recording, debug.index.value, file.value),
        breakpoints: new Set(breakpoints.map(({ line }) => line)),
      };
    }),
  );
  const toggleAt = ({ state }: EditorView, position: number) => {
    debug.toggleBreakpoint({ file: file.peek(), line: state.doc.lineAt(position).number });
    return true;
  };
  return [
    marks,
    EditorView.decorations.compute([marks, "doc"], (state) => {
      const { present, values } = state.field(marks);
      const { doc } = state;
      const ranges: Range<Decoration>[] = [];
      if (present > 0 && present <= doc.lines)
        ranges.push(Decoration.line({ class: "is-present" }).range(doc.line(present).from));
      for (const [line, { text, isAhead, visit, step }] of values ?? []) {
        const widget = new ValueWidget(text, isAhead && line !== present, visit[1] > 1 ? visit.join("/") : "", step);
        if (line > 0 && line <= doc.lines) ranges.push(Decoration.widget({ widget, side: 1 }).range(doc.line(line).to));
      }
      return Decoration.set(ranges, true);
    }),
    gutter({
      class: "debug-gutter",
      renderEmptyElements: true,
      lineMarker({ state }, { from }) {
        const { present, breakpoints } = state.field(marks);
        const { number } = state.doc.lineAt(from);
        return new LineMarker(
          `${breakpoints.has(number) ? "has-breakpoint" : ""} ${number === present ? "has-arrow" : ""}`.trim(),
        );
      },
      lineMarkerChange: ({ state, startState }) => state.field(marks) !== startState.field(marks, false),
      domEventHandlers: { mousedown: (view, { from }) => toggleAt(view, from) },
    }),
    keymap.of([{ key: "F9", run: (view) => toggleAt(view, view.state.selection.main.head) }]),
    EditorView.domEventHandlers({
      mousedown({ target }) {
        const step = target instanceof HTMLElement ? target.dataset.step : undefined;
        if (step !== undefined) debug.goTo(Number(step));
        return step !== undefined;
      },
    }),
    EditorView.updateListener.of(({ view, state, startState, changes, transactions }) => {
      const { present } = state.field(marks);
      const before = startState.field(marks, false)?.present;
      // Line 0 in between is an edit being compiled, after which the view must not leave the cursor.
      const hasStepped = present !== before && (before !== 0 || !view.hasFocus);
      if (hasStepped && present > 0 && present <= state.doc.lines) reveal(view, state.doc.line(present).from);
      const isEdit = transactions.some((it) =>
        ["input", "delete", "undo", "redo", "move"].some((kind) => it.isUserEvent(kind)),
      );
      if (!isEdit || state.doc.lines === startState.doc.lines) return;
      const moved = debug.breakpoints.peek().map((it) => {
        if (!isSameFile(it.file, file.peek()) || it.line < 1 || it.line > startState.doc.lines) return it;
        return { ...it, line: state.doc.lineAt(changes.mapPos(startState.doc.line(it.line).from, 1)).number };
      });
      if (moved.length > 0) debug.update({ breakpoints: moved });
    }),
  ];
}

export function irValues(debug: Debugger): Extension {
  const values = signalField(
    computed(() => {
      const lowered = debug.lowered.value;
      if (!lowered || lowered.stage !== debug.playground.shown.value?.stage.name) return null;
      const index = debug.loweredIndex.value;
      // Where the statement has no code, each instruction shows its last value.
      return { isAtStep: index >= 0, byId: instructionValues(lowered.recording, index >= 0 ? index : Infinity) };
    }),
  );
  return [
    values,
    EditorView.decorations.of(({ state, viewport }) => {
      const known = state.field(values);
      const ranges: Range<Decoration>[] = [];
      for (let from = viewport.from; known && from <= viewport.to; from = state.doc.lineAt(from).to + 1) {
        const row = rowAt(state, from);
        const value = row && row.change !== "removed" ? known.byId.get(row.instruction ?? -1) : undefined;
        if (!value?.text) continue;
        const widget = new ValueWidget(value.text, !(known.isAtStep && value.isFresh));
        ranges.push(Decoration.widget({ widget, side: 1 }).range(state.doc.lineAt(from).to));
      }
      return Decoration.set(ranges);
    }),
  ];
}
