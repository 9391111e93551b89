// The values of a picture as colours on the screen, and as text.

import type { Image, Run } from "../api/types";

export interface Look {
  /** Whether red, green, blue and alpha are shown. One alone is shown as grey. */
  channels: boolean[];
  /** The values that are black and white. */
  range: [number, number];
  /** Which pixels made a NaN or an infinity, if those are to be marked. */
  marks: Run["nonFinite"];
}

export const MADE_NAN = 1;
export const MADE_INFINITY = 2;

const NAN_COLOUR = [255, 0, 255, 255];
const INFINITY_COLOUR = [0, 255, 255, 255];

export function valuesOf({ numbers, texels: { buffer } }: Image): Float32Array | Uint32Array | Int32Array {
  if (numbers === "uint") return new Uint32Array(buffer);
  return numbers === "sint" ? new Int32Array(buffer) : new Float32Array(buffer);
}

export function usualLook({ numbers, channels }: Image): Look {
  const isInteger = numbers === "uint" || numbers === "sint";
  return { channels: [true, channels > 1, channels > 2, false], range: [0, isInteger ? 255 : 1], marks: null };
}

/** The least and the greatest finite value in the shown channels. */
export function fitRange(image: Image, { channels, range }: Look): [number, number] {
  let least = Infinity;
  let greatest = -Infinity;
  valuesOf(image).forEach((value, index) => {
    if (!channels[index % 4] || !image.drawn[index >> 2] || !Number.isFinite(value)) return;
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
  });
  return least > greatest ? range : [Number(decimal(least, image)), Number(decimal(greatest, image))];
}

export function markAt(marks: Run["nonFinite"], x: number, y: number): number {
  return marks && x < marks.width ? (marks.marks[y * marks.width + x] ?? 0) : 0;
}

export function paint(image: Image, { channels, range: [black, white], marks }: Look): ImageData {
  const { width, height, drawn, numbers } = image;
  const values = valuesOf(image);
  const colours = new ImageData(width, height);
  const lone = channels.indexOf(true) === channels.lastIndexOf(true) ? channels.indexOf(true) : -1;
  const sources = [0, 1, 2, 3].map((channel) =>
    lone < 0 ? (channels[channel] ? channel : -1) : channel < 3 ? lone : -1,
  );
  for (let pixel = 0; pixel < drawn.length; pixel++) {
    const mark = markAt(marks, pixel % width, Math.floor(pixel / width));
    if (mark) colours.data.set(mark & MADE_NAN ? NAN_COLOUR : INFINITY_COLOUR, 4 * pixel);
    if (mark || !drawn[pixel]) continue;
    for (let channel = 0; channel < 4; channel++) {
      const source = sources[channel] ?? -1;
      const level = source < 0 ? Number(channel === 3) : ((values[4 * pixel + source] ?? 0) - black) / (white - black);
      colours.data[4 * pixel + channel] = 255 * (numbers === "srgb" && source < 3 ? toSrgb(level) : level);
    }
  }
  return colours;
}

function toSrgb(level: number): number {
  return level <= 0.0031308 ? 12.92 * level : 1.055 * level ** (1 / 2.4) - 0.055;
}

export function describePixel(image: Image, x: number, y: number): string {
  const pixel = y * image.width + x;
  if (!image.drawn[pixel]) return image.slot ? "not written" : "not drawn";
  const values = valuesOf(image).subarray(4 * pixel, 4 * pixel + image.channels);
  return [...values].map((value) => decimal(value, image)).join(", ");
}

/** The fewest digits that give a float back. */
function decimal(value: number, { numbers }: Image): string {
  if (numbers === "uint" || numbers === "sint") return `${value}`;
  const short = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return `${short.find((candidate) => Math.fround(candidate) === value) ?? value}`;
}
