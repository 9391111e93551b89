// Draws a pixel shader's picture: coarse first if it is slow, and then in bands on several workers.

import type { Inputs, Run } from "../api/types";
import type { RemoteTrace } from "../worker/client";
import { Mosaic, type Part } from "./mosaic";
import { RunWorker } from "./run-worker";

/** What a first look, a band or a frame of an animation should take. */
const PART_MS = 60;
/** The pixels of a first look at a shader whose speed is not known. */
const FIRST_PIXELS = 64 * 64;
const MOST_STRIDE = 32;
/** A frame is never refined, so it may rather take longer than be unrecognisable. */
const MOST_FRAME_STRIDE = 8;
const MOST_BANDS = 24;
const MOST_WORKERS = Math.min(navigator.hardwareConcurrency, 8);
/** Starting another worker pays only for a picture that takes longer than this. */
const SHARED_MS = 400;

export interface Painting {
  trace: RemoteTrace;
  stage: number;
  inputs: Inputs;
  size: [width: number, height: number];
  /** Whether to stop at the first look, as for a frame of an animation. */
  isFrame: boolean;
  isWanted(): boolean;
  show(run: Run, percent: number): void;
}

export class Painter {
  readonly #workers: RunWorker[];
  /** As last measured. */
  #msPerPixel = PART_MS / FIRST_PIXELS;

  constructor(first: RunWorker) {
    this.#workers = [first, ...Array.from({ length: MOST_WORKERS - 1 }, () => new RunWorker())];
  }

  async paint({ trace, stage, inputs, size, isFrame, isWanted, show }: Painting): Promise<void> {
    const [width, height] = size;
    const mosaic = new Mosaic(size);
    let rowsDone = 0;
    let hasFailed = false;
    const isOver = () => hasFailed || !isWanted();

    const draw = async (worker: RunWorker, part: Part, rows: number) => {
      const copy = await worker.copyOf(trace);
      const began = performance.now();
      const run = await copy.run(
        stage,
        { ...inputs, region: [0, part.top, width, rows], stride: part.stride },
        () => {},
      );
      if (!run || hasFailed) return;
      if (rows === height) this.#msPerPixel = ((performance.now() - began) * part.stride ** 2) / (width * height);
      if (part.stride === 1) rowsDone += rows;
      hasFailed = run.error !== null;
      const isWhole = hasFailed || (rows === height && part.stride === 1);
      show(isWhole ? run : mosaic.add(run, part), (100 * rowsDone) / height);
    };

    const estimate = () => this.#msPerPixel * width * height;
    const stride =
      Math.min(
        isFrame ? MOST_FRAME_STRIDE : MOST_STRIDE,
        Math.floor(Math.sqrt(estimate() / PART_MS)),
        width >> 1,
        height >> 1,
      ) || 1;
    await draw(this.#workers[0] as RunWorker, { top: 0, stride }, height);
    if (stride === 1 || isFrame) return;

    // A band has an even number of rows, so that no quad is cut.
    const rows = 2 * Math.ceil(height / 2 / Math.min(MOST_BANDS, Math.ceil(estimate() / (2 * PART_MS))));
    let next = 0;
    const work = async (worker: RunWorker) => {
      await worker.copyOf(trace);
      for (let top; (top = next) < height && !isOver();) {
        next += rows;
        await draw(worker, { top, stride: 1 }, Math.min(rows, height - top));
      }
    };
    await Promise.all(this.#workers.slice(0, estimate() > SHARED_MS ? undefined : 1).map(work));
  }

  cancel(): void {
    for (const worker of this.#workers) worker.cancel();
  }
}
