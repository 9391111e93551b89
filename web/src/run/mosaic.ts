// Puts the runs of a picture's parts together: a coarse one of the whole, and then bands that replace it.

import type { Image, Run, RunFault, ValueTable } from "../api/types";
import { NUMERIC_ORDER } from "../ui/text";

/** How many lines of `printf` are kept. */
const MOST_PRINTED = 1000;

/** Which pixels a run drew: from `top` down, and every `stride`th each way. */
export interface Part {
  top: number;
  stride: number;
}

export class Mosaic {
  #coarse: Run | null = null;
  readonly #bands = new Map<number, Run>();
  #pictures: Image[] = [];
  #marks: number[] | null = null;

  constructor(private readonly size: [width: number, height: number]) {}

  /** Gives all that is known so far. */
  add(run: Run, part: Part): Run {
    const [width, height] = this.size;
    if (part.stride > 1) this.#coarse = run;
    else this.#bands.set(part.top, run);
    this.#pictures = run.pictures.map((piece, index) => {
      const whole = this.#pictures[index] ?? blankLike(piece, this.size);
      this.#paste(new Uint32Array(whole.texels.buffer), new Uint32Array(piece.texels.buffer), 4, piece, part);
      this.#paste(whole.drawn, piece.drawn, 1, piece, part);
      // A new object, so that it is painted again.
      return { ...whole };
    });
    if (run.nonFinite) {
      this.#marks ??= new Array<number>(width * height).fill(0);
      this.#paste(this.#marks, run.nonFinite.marks, 1, run.nonFinite, part);
    }
    const bands = [...this.#bands].sort(([a], [b]) => a - b).map(([, band]) => band);
    const counted = bands.length > 0 ? bands : [run];
    return {
      ...run,
      pictures: this.#pictures,
      nonFinite: this.#marks && { width, height, marks: this.#marks },
      inputs: mergeTables([this.#coarse?.inputs ?? [], ...bands.map((band) => band.inputs)].flat()),
      faults: mergeFaults(counted.flatMap((band) => band.faults)),
      printed: counted.flatMap((band) => band.printed).slice(0, MOST_PRINTED),
    };
  }

  #paste(
    to: Record<number, number>,
    from: ArrayLike<number>,
    each: number,
    piece: { width: number; height: number },
    { top, stride }: Part,
  ): void {
    const [width, height] = this.size;
    for (let y = top; y < Math.min(height, top + piece.height * stride); y++) {
      const row = Math.floor((y - top) / stride) * piece.width;
      for (let x = 0; x < width; x++) {
        const source = each * (row + Math.floor(x / stride));
        for (let index = 0; index < each; index++) to[each * (y * width + x) + index] = from[source + index] ?? 0;
      }
    }
  }
}

function blankLike(image: Image, [width, height]: [number, number]): Image {
  return {
    ...image,
    width,
    height,
    texels: new Uint8Array(16 * width * height),
    drawn: new Uint8Array(width * height),
  };
}

/** Joins the items that have the same key. */
function merge<T>(items: T[], keyOf: (item: T) => string, join: (earlier: T, later: T) => T): T[] {
  const merged = new Map<string, T>();
  for (const item of items) {
    const earlier = merged.get(keyOf(item));
    merged.set(keyOf(item), earlier ? join(earlier, item) : item);
  }
  return [...merged.values()];
}

/** A value may be read in only some parts of the picture. */
function mergeTables(tables: ValueTable[]): ValueTable[] {
  return merge(
    tables,
    ({ name, slot }) => `${name} ${slot}`,
    (earlier, later) => {
      const labels = new Set(earlier.rows.map(({ label }) => label));
      const more = earlier.omitted > 0 ? [] : later.rows.filter(({ label }) => !labels.has(label));
      const rows = [...earlier.rows, ...more];
      if (more.length > 0) rows.sort((a, b) => NUMERIC_ORDER.compare(a.label, b.label));
      return { ...earlier, rows, omitted: Math.max(earlier.omitted, later.omitted) };
    },
  );
}

function mergeFaults(faults: RunFault[]): RunFault[] {
  return merge(
    faults,
    ({ code, file, line, column }) => [code, file, line, column].join(),
    (earlier, later) => ({ ...earlier, count: earlier.count + later.count }),
  );
}
