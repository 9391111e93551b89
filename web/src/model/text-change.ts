// The difference between two texts, as one replacement.

/** Pieces of this length are compared at once, which is far quicker than their characters are. */
const STRIDE = 512;

/** `from` and `to` are offsets in the earlier text. */
export function changeBetween(before: string, after: string): { from: number; to: number; insert: string } {
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head + STRIDE <= most && before.slice(head, head + STRIDE) === after.slice(head, head + STRIDE))
    head += STRIDE;
  while (head < most && before[head] === after[head]) head++;
  let tail = 0;
  const end = (text: string) => text.slice(text.length - tail - STRIDE, text.length - tail);
  while (head + tail + STRIDE <= most && end(before) === end(after)) tail += STRIDE;
  while (head + tail < most && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
