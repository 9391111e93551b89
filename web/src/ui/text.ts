// Numbers and times in words.

/** Made once, as `toLocaleString` is slow enough to show in a keystroke. */
const GROUPED = new Intl.NumberFormat("en");

/** Puts `a2` before `a10`. */
export const NUMERIC_ORDER = new Intl.Collator("en", { numeric: true });

/** Such as "1 error" or "3 errors". */
export function count(amount: number, noun: string): string {
  return `${GROUPED.format(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function byteCount(bytes: number): string {
  if (bytes < 1 << 10) return count(bytes, "byte");
  return bytes < 1 << 20 ? `${Math.round(bytes / 2 ** 10)} KB` : `${Number((bytes / 2 ** 20).toFixed(1))} MB`;
}

/** A number with its sign, using U+2212 for minus. */
export function signed(amount: number): string {
  return amount < 0 ? `−${-amount}` : `+${amount}`;
}

export function lineCount(text: string): string {
  return count(text === "" ? 0 : text.replace(/\n$/, "").split("\n").length, "line");
}

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The time of day for a moment of today, and else with the date. */
export function when(time: number): string {
  return (new Date(time).toDateString() === new Date().toDateString() ? TIME : DATE).format(time);
}
