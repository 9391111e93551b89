// Keeps the IR viewer in step with the playground: what it shows, what is highlighted, and where it scrolls.

import { EditorView } from "@codemirror/view";
import { batch, computed } from "@preact/signals";
import type { InlinedCall } from "../api/types";
import { type Highlighter, IrViewer } from "../editor/ir-viewer";
import { hlsl, llvm } from "../editor/languages";
import { readableDxil } from "../editor/readable-language";
import { buildRows, changeStarts, type Row } from "../editor/rows";
import { tooltip } from "../editor/tooltip";
import { UniformityNote } from "../hazards/list";
import { lineFinder } from "../model/origins";
import { baseName, isSameFile } from "../model/paths";
import type { Followed, Playground, Shown } from "../model/playground";
import { watch } from "../model/watch";
import { Decoding } from "./decoding";

/** Pixels of context above a row that is scrolled to. */
const CONTEXT = 51;

export class IrController {
  readonly #playground: Playground;
  readonly #viewer: IrViewer;
  readonly #stops: (() => void)[];
  #shown: Shown | null = null;
  #isReadable = false;
  #calls: InlinedCall[] = [];
  #highlighted: Followed | null = null;

  constructor(parent: HTMLElement, playground: Playground) {
    this.#playground = playground;
    this.#viewer = new IrViewer(parent, {
      selected: (row) => this.#follow(row),
      hovered: (row, position) => this.#explain(row, position),
    });
    const wrap = computed(() => playground.state.value.view.wrap);
    const language = computed(() =>
      playground.readable.value ? readableDxil : playground.shown.value?.stage.name === "preprocess" ? hlsl : llvm,
    );
    this.#stops = [
      watch(
        () => [language.value, wrap.value ? EditorView.lineWrapping : [], playground.extensions.ir.all.value],
        (extensions) => this.#viewer.configure(extensions),
      ),
      watch(
        () => [playground.shown.value, playground.readable.value],
        () => this.#show(),
      ),
      watch(
        () => playground.fileName.value,
        () => this.#viewer.change({ highlighter: this.#highlighter(this.#viewer.rows, this.#highlighted) }),
      ),
      watch(
        () => [playground.followed.value, playground.isBusy.value] as const,
        ([followed, isBusy]) => {
          // While an edit compiles, the input's lines are not those that the IR came from.
          if (followed !== this.#highlighted && !(isBusy && followed?.origin === "input")) this.#onFollowed(followed);
        },
      ),
      watch(
        () => playground.irJump.value,
        (jump) => jump && this.#jump(jump.line),
      ),
    ];
  }

  /** Goes to the next or the previous run of changed rows, round the ends. */
  stepChange(direction: 1 | -1): void {
    const { rows, cursor } = this.#viewer;
    const starts = direction === 1 ? changeStarts(rows) : changeStarts(rows).reverse();
    const index = starts.find((start) => (start - cursor) * direction > 0) ?? starts[0];
    if (index === undefined) return;
    this.#viewer.select(index);
    this.#viewer.reveal(index);
  }

  destroy(): void {
    for (const stop of this.#stops) stop();
    this.#viewer.destroy();
  }

  #show(): void {
    const viewer = this.#viewer;
    const before = this.#shown;
    const shown = this.#playground.shown.value;
    const readable = this.#playground.readable.value;
    const isSameForm = this.#isReadable === (readable !== null);
    if (shown === before && isSameForm) return;
    const followed = this.#playground.followed.value;
    const anchor = this.#findFollowed(viewer.rows, followed);
    const distance = anchor < 0 ? null : viewer.distanceOf(anchor);

    this.#shown = shown;
    this.#isReadable = readable !== null;
    this.#calls = this.#playground.listing.value?.calls ?? [];
    const rows = readable
      ? buildRows(readable.text, readable.listing, readable.diff, readable.exactLines)
      : buildRows(shown?.stage.ir ?? "", shown?.listing ?? null, shown?.diff ?? null);

    // What is followed stays where it is on the screen. Otherwise a new stage opens at what it did.
    const isEdit = followed !== null && before?.trace !== shown?.trace && before?.stage.name === shown?.stage.name;
    const target = this.#findFollowed(rows, followed);
    const staysPut = isEdit && (target < 0 || (target === anchor && distance !== null));
    const opening = () => firstOfInterest(rows, this.#playground.state.value.stage === null);
    viewer.change({
      text: { rows, exact: readable && (shown?.stage.ir ?? null) },
      highlighter: this.#highlighter(rows, followed),
      cursor: this.#cursorFor(rows, followed),
      scroll: staysPut ? undefined : target >= 0 ? [target, distance ?? CONTEXT] : [opening(), CONTEXT],
    });
  }

  #onFollowed(followed: Followed | null): void {
    const { rows } = this.#viewer;
    const isOwn = followed?.origin === "ir";
    const cursor = isOwn ? undefined : this.#cursorFor(rows, followed);
    this.#viewer.change({ highlighter: this.#highlighter(rows, followed), cursor });
    const target = isOwn ? -1 : this.#findFollowed(rows, followed);
    if (target >= 0) this.#viewer.reveal(target);
  }

  #highlighter(rows: Row[], followed: Followed | null): Highlighter {
    this.#highlighted = followed;
    const isFromSource = this.#sourceTest(followed);
    const findings = this.#shown?.stage.diagnostics ?? [];
    const faulty = new Set(findings.filter(({ severity }) => severity === "error").map((f) => f.instruction));
    const hazardous = new Set(this.#shown?.trace.hazards.map(({ instruction }) => instruction));
    const files = this.#shown?.trace.summary.files ?? [];
    const isOpen = files.map((name) => isSameFile(name, this.#playground.fileName.value));
    const lineOf = lineFinder(files, this.#calls, { file: this.#playground.fileName.value });
    const colours = this.#playground.colours.value;
    const isReadable = this.#isReadable;
    return (row, index) => {
      const { instruction, sourceFile, sourceLine } = row;
      const isChosen = instruction !== null && instruction === followed?.instruction;
      const classes = [
        instruction !== null && colours.get(lineOf(row)),
        (isChosen || isFromSource(row)) && "is-followed",
        isChosen && "is-chosen",
        instruction !== null && hazardous.has(instruction) && "has-hazard",
        instruction !== null && faulty.has(instruction) && "has-error",
      ];
      const marks = { classes: classes.filter(Boolean).join(" "), number: row.line };
      if (!isReadable) return marks;
      // In a long shader a colour's line is seldom in view, so each run of code also says which line it is from.
      const above = rows[index - 1];
      const isNewLine = !above || above.instruction === null || lineOf(above) !== lineOf(row);
      const isNewOrigin = sourceLine > 0 && (above?.sourceLine !== sourceLine || above.sourceFile !== sourceFile);
      const isNamed = isNewOrigin && !isOpen[sourceFile];
      return {
        ...marks,
        number: (instruction !== null && (isNewLine || isNamed) && lineOf(row)) || null,
        origin: isNamed ? `${baseName(files[sourceFile] ?? "")}:${sourceLine}` : undefined,
      };
    };
  }

  /** The index of the followed instruction's row. It also tells the playground that row's line. */
  #cursorFor(rows: Row[], followed: Followed | null): number | undefined {
    const index = findInstruction(rows, followed);
    const folded = this.#shown?.listing?.instructions.indexOf(followed?.instruction ?? NaN) ?? -1;
    this.#playground.irLine.value = index >= 0 ? (rows[index]?.line ?? null) : folded + 1 || null;
    return index < 0 ? undefined : index;
  }

  #findFollowed(rows: Row[], followed: Followed | null): number {
    const index = findInstruction(rows, followed);
    return index >= 0 ? index : rows.findIndex(this.#sourceTest(followed));
  }

  #sourceTest(followed: Followed | null): (row: Row) => boolean {
    const source = followed?.source;
    if (!source || !this.#playground.isAligned.peek()) return () => false;
    const lineOf = lineFinder(this.#shown?.trace.summary.files ?? [], this.#calls, source);
    return (row) => lineOf(row) > 0;
  }

  #follow(row: Row): void {
    const file = this.#shown?.trace.summary.files[row.sourceFile];
    const hasSource = file !== undefined && row.sourceLine > 0 && this.#playground.isAligned.peek();
    const source = hasSource ? { file, from: row.sourceLine, to: row.sourceLine } : null;
    batch(() => {
      if (source) this.#playground.showFile(source.file);
      this.#playground.followed.value = { source, instruction: row.instruction, origin: "ir" };
      this.#playground.irLine.value = row.line;
    });
  }

  #jump(line: number): void {
    this.#playground.irJump.value = null;
    const find = () => this.#viewer.rows.findIndex((row) => row.line === line);
    // The readable form leaves out some lines, such as metadata.
    if (this.#isReadable && find() < 0) {
      this.#playground.updateView({ exact: true });
      this.#show();
    }
    const index = find();
    if (index < 0) return;
    this.#viewer.select(index);
    this.#viewer.reveal(index);
    this.#viewer.focus();
  }

  async #explain({ line, instruction }: Row, position: number) {
    if (!this.#shown || line === null) return null;
    const { trace, index: stage } = this.#shown;
    const decoded = await trace.ask({ kind: "decode", stage, line });
    const uniformity = instruction === null ? null : await trace.ask({ kind: "uniformity", stage, instruction });
    const content = (
      <>
        {decoded && <Decoding decoded={decoded} />}
        {uniformity && <UniformityNote playground={this.#playground} uniformity={uniformity} />}
      </>
    );
    return decoded || uniformity ? tooltip(position, position, content) : null;
  }
}

/** The row of the followed instruction. A diff shows a moved one twice, and its new row is preferred. */
function findInstruction(rows: Row[], followed: Followed | null): number {
  const id = followed?.instruction ?? null;
  if (id === null) return -1;
  const present = rows.findIndex((row) => row.instruction === id && row.change !== "removed");
  return present >= 0 ? present : rows.findIndex((row) => row.instruction === id);
}

/**
 * The row to open at: a pass's first changed instruction or else its first change, or the final result's first
 * instruction.
 */
function firstOfInterest(rows: Row[], isResult: boolean): number {
  const isCode = (row: Row) => row.instruction !== null;
  const isChanged = (row: Row) => row.change !== null;
  const tests = isResult ? [isCode] : [(row: Row) => isChanged(row) && isCode(row), isChanged, isCode];
  return tests.map((test) => rows.findIndex(test)).find((index) => index >= 0) ?? 0;
}
