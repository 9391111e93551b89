// Keeps the IR viewer in step with the playground: what it shows, what is highlighted, and where it scrolls.

import { EditorView } from "@codemirror/view";
import { batch, computed } from "@preact/signals";
import { IrViewer } from "../editor/ir-viewer";
import { hlsl, llvm } from "../editor/languages";
import { buildRows, changeStarts, type Row } from "../editor/rows";
import { tooltip } from "../editor/tooltip";
import { isSameFile } from "../model/paths";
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
  #highlighted: Followed | null = null;

  constructor(parent: HTMLElement, playground: Playground) {
    this.#playground = playground;
    this.#viewer = new IrViewer(parent, {
      selected: (row) => this.#follow(row),
      hovered: (row, position) => this.#decode(row, position),
    });
    const wrap = computed(() => playground.state.value.view.wrap);
    const isSource = computed(() => playground.shown.value?.stage.name === "preprocess");
    this.#stops = [
      watch(
        () => [
          isSource.value ? hlsl : llvm,
          wrap.value ? EditorView.lineWrapping : [],
          playground.extensions.ir.all.value,
        ],
        (extensions) => this.#viewer.configure(extensions),
      ),
      watch(
        () => playground.shown.value,
        (shown) => this.#show(shown),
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
    this.#viewer.select(index, true);
    this.#viewer.reveal(index);
  }

  destroy(): void {
    for (const stop of this.#stops) stop();
    this.#viewer.destroy();
  }

  #show(shown: Shown | null): void {
    const viewer = this.#viewer;
    const before = this.#shown;
    const followed = this.#playground.followed.value;
    const anchor = this.#findFollowed(followed);
    const distance = anchor < 0 ? null : viewer.distanceOf(anchor);

    this.#shown = shown;
    viewer.show(buildRows(shown?.stage.ir ?? "", shown?.listing ?? null, shown?.diff ?? null));
    const target = this.#highlight(followed);
    this.#placeCursor(followed);

    // What is followed stays where it is on the screen. Otherwise a new stage opens at what it did.
    const isEdit = followed !== null && before?.trace !== shown?.trace && before?.stage.name === shown?.stage.name;
    if (target >= 0) viewer.scrollTo(target, distance ?? CONTEXT);
    else if (!isEdit)
      viewer.scrollTo(firstOfInterest(viewer.rows, this.#playground.state.value.stage === null), CONTEXT);
  }

  #onFollowed(followed: Followed | null): void {
    const target = this.#highlight(followed);
    if (followed?.origin === "ir") return;
    this.#placeCursor(followed);
    if (target >= 0) this.#viewer.reveal(target);
  }

  /** Highlights the followed rows. Gives the index of the one to scroll to, or -1. */
  #highlight(followed: Followed | null): number {
    this.#highlighted = followed;
    const isFromSource = this.#sourceTest(followed);
    const findings = this.#shown?.stage.diagnostics ?? [];
    const faulty = new Set(findings.filter(({ severity }) => severity === "error").map((f) => f.instruction));
    this.#viewer.highlight((row) => {
      const isChosen = row.instruction !== null && row.instruction === followed?.instruction;
      const classes = isChosen ? "is-followed is-chosen" : isFromSource(row) ? "is-followed" : "";
      return row.instruction !== null && faulty.has(row.instruction) ? `${classes} has-error` : classes;
    });
    return this.#findFollowed(followed);
  }

  #placeCursor(followed: Followed | null): void {
    const index = this.#findInstruction(followed);
    if (index >= 0) this.#viewer.select(index, false);
    this.#playground.irLine.value = this.#viewer.rows[index]?.line ?? null;
  }

  #findFollowed(followed: Followed | null): number {
    const index = this.#findInstruction(followed);
    return index >= 0 ? index : this.#viewer.rows.findIndex(this.#sourceTest(followed));
  }

  /** The row of the followed instruction. A diff shows a moved one twice, and its new row is preferred. */
  #findInstruction(followed: Followed | null): number {
    const id = followed?.instruction ?? null;
    if (id === null) return -1;
    const { rows } = this.#viewer;
    const present = rows.findIndex((row) => row.instruction === id && row.line !== null);
    return present >= 0 ? present : rows.findIndex((row) => row.instruction === id);
  }

  #sourceTest(followed: Followed | null): (row: Row) => boolean {
    const source = followed?.source;
    if (!source || !this.#playground.isAligned.peek()) return () => false;
    const isFile = this.#shown?.trace.summary.files.map((name) => isSameFile(name, source.file)) ?? [];
    return (row) => row.sourceLine >= source.from && row.sourceLine <= source.to && isFile[row.sourceFile] === true;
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
    const index = this.#viewer.rows.findIndex((row) => row.line === line);
    if (index < 0) return;
    this.#viewer.select(index, true);
    this.#viewer.reveal(index);
    this.#viewer.focus();
  }

  async #decode({ line }: Row, position: number) {
    if (!this.#shown || line === null) return null;
    const decoded = await this.#shown.trace.ask({ kind: "decode", stage: this.#shown.index, line });
    return decoded && tooltip(position, position, <Decoding decoded={decoded} />);
  }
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
