// Numbers in words.

/** One for all, as `toLocaleString` is slow enough to show in a keystroke. */
const GROUPED = new Intl.NumberFormat("en");

/** Such as "1 error" or "3 errors". */
export function count(amount: number, noun: string): string {
  return `${GROUPED.format(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** With its sign, and a real minus. */
export function signed(amount: number): string {
  return amount < 0 ? `−${-amount}` : `+${amount}`;
}
