// The editor of the input files. Each file keeps its own cursor and undo history.

import { history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { type Diagnostic, diagnosticCount, lintKeymap, setDiagnostics } from "@codemirror/lint";
import {
  Annotation,
  Compartment,
  EditorState,
  type Extension,
  StateEffect,
  StateField,
  type Text,
  type Transaction,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { batch } from "@preact/signals";
import type { Finding, Place } from "../api/types";
import type { SourceFile } from "../model/state";
import { changeBetween } from "../model/text-change";
import { completion } from "./completion";
import { commonSetup, reveal } from "./setup";

export interface SourceListener {
  /** `isRewrite` tells that most of the text was inserted at once, as by pasting over it. */
  edited(text: string, isRewrite: boolean): void;
  /** The user moved the cursor, or selected these lines. */
  selected(from: number, to: number): void;
}

/** Marks a change that came from the state, and so need not be reported to it. */
const external = Annotation.define<true>();

type LineMarks = { line: number; name: string }[];

function decorationsOf(lines: LineMarks, doc: Text): DecorationSet {
  const ranges = lines
    .filter(({ line }) => line >= 1 && line <= doc.lines)
    .map(({ line, name }) => Decoration.line({ class: name }).range(doc.line(line).from));
  return Decoration.set(ranges, true);
}

/** Lines that have a class, replaced as a whole by the effect or by `implied`. They move with edits meanwhile. */
function lineMarks(implied: (transaction: Transaction) => LineMarks | null = () => null) {
  const set = StateEffect.define<LineMarks>();
  const field = StateField.define({
    create: () => Decoration.none,
    update(marks, transaction) {
      const sent = transaction.effects.find((effect) => effect.is(set))?.value as LineMarks | undefined;
      const lines = sent ?? implied(transaction);
      return lines ? decorationsOf(lines, transaction.newDoc) : marks.map(transaction.changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  return { set, field };
}

/** The lines that the user has moved to or selected by a transaction, if any. */
function selectedLines(transaction: Transaction): { from: number; to: number } | null {
  if (transaction.annotation(external) || !(transaction.docChanged || transaction.selection)) return null;
  const { newDoc, newSelection } = transaction;
  const { from, to } = newSelection.main;
  // A selection that ends at the start of a line does not take that line in.
  return { from: newDoc.lineAt(from).number, to: newDoc.lineAt(Math.max(from, to - 1)).number };
}

/** The cursor's line is marked by the key's own transaction, which saves a second. A selection of several shows itself. */
const followedLine = lineMarks((transaction) => {
  const lines = selectedLines(transaction);
  return lines && (lines.from === lines.to ? [{ line: lines.from, name: "is-followed" }] : []);
});
const faultyLines = lineMarks();
const checkedLines = lineMarks();

export class SourceEditor {
  readonly #view: EditorView;
  readonly #listener: SourceListener;
  readonly #slot = new Compartment();
  #extras: Extension = [];
  #added: Extension = [];
  #file: SourceFile | null = null;
  readonly #savedStates = new Map<string, EditorState>();

  constructor(parent: HTMLElement, listener: SourceListener) {
    this.#view = new EditorView({
      parent,
      // The listener hears first, so that the worker compiles while the editor redraws. Effects wait for the batch.
      dispatchTransactions: (transactions, view) =>
        batch(() => {
          for (const transaction of transactions) this.#report(transaction);
          view.update(transactions);
        }),
    });
    this.#listener = listener;
  }

  /** `files` are all of the document's, which tell a new name from another file. */
  open(file: SourceFile, files: SourceFile[]): void {
    const view = this.#view;
    const before = this.#file;
    this.#file = file;
    const isRenamed = before?.text === file.text && !files.some(({ name }) => name === before.name);
    if (before?.name !== file.name && !isRenamed) {
      if (before) this.#savedStates.set(before.name, view.state);
      const saved = this.#savedStates.get(file.name);
      view.setState(saved?.doc.toString() === file.text ? saved : this.#createState(file.text));
      this.configure(this.#extras);
    } else if (before?.text !== file.text) {
      const changes = changeBetween(view.state.doc.toString(), file.text);
      view.dispatch({ changes, annotations: [external.of(true), isolateHistory.of("full")] });
    }
  }

  /** Sets the language, and whatever else depends on the view's settings. */
  configure(extras: Extension): void {
    this.#extras = extras;
    this.#view.dispatch({ effects: this.#slot.reconfigure([extras, this.#added]) });
  }

  /** Sets what other features add to the editor. */
  extend(added: Extension): void {
    this.#added = added;
    this.configure(this.#extras);
  }

  /** Marks findings, all of which have a place in the open file. */
  mark(findings: (Finding & Place)[]): void {
    const { state } = this.#view;
    if (findings.length + diagnosticCount(state) + state.field(faultyLines.field).size === 0) return;
    const diagnostics = findings.map((finding): Diagnostic => ({
      ...this.#range(finding),
      severity: finding.provisional ? "info" : finding.severity,
      message: finding.message,
    }));
    const lines = findings
      .filter(({ provisional }) => !provisional)
      .map(({ line, severity }) => ({ line, name: `has-${severity}` }));
    this.#view.dispatch(setDiagnostics(state, diagnostics), { effects: faultyLines.set.of(lines) });
  }

  markLines(lines: LineMarks): void {
    this.#view.dispatch({ effects: checkedLines.set.of(lines) });
  }

  highlight(lines: { from: number; to: number } | null): void {
    const { doc } = this.#view.state;
    const { from = 1, to = 0 } = lines ?? {};
    const length = Math.min(to, doc.lines) - from + 1;
    const marks = Array.from({ length }, (_, index) => ({ line: from + index, name: "is-followed" }));
    this.#view.dispatch({ effects: followedLine.set.of(marks) });
    if (length > 0) reveal(this.#view, doc.line(from).from);
  }

  goTo(place: Place): void {
    const { from } = this.#range(place);
    this.#view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  #range({ line, column, endLine, endColumn }: Place): { from: number; to: number } {
    const { doc } = this.#view.state;
    const offset = (line: number, column: number) => {
      const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
      return Math.min(from + column - 1, to);
    };
    return { from: offset(line, column), to: Math.max(offset(line, column), offset(endLine, endColumn)) };
  }

  #createState(doc: string): EditorState {
    const extensions = [
      keymap.of([...historyKeymap, ...lintKeymap, indentWithTab]),
      commonSetup("Source"),
      completion,
      lineNumbers(),
      history(),
      indentUnit.of("  "),
      followedLine.field,
      faultyLines.field,
      checkedLines.field,
      this.#slot.of([]),
    ];
    return EditorState.create({ doc, extensions });
  }

  #report(transaction: Transaction): void {
    const { newDoc, changes, docChanged } = transaction;
    const lines = selectedLines(transaction);
    if (!this.#file || !lines) return;
    if (docChanged) {
      this.#file = { ...this.#file, text: newDoc.toString() };
      let inserted = 0;
      changes.iterChangedRanges((_from, _to, from, to) => (inserted += to - from));
      this.#listener.edited(this.#file.text, inserted > 1 && 2 * inserted > newDoc.length);
    }
    this.#listener.selected(lines.from, lines.to);
  }
}
