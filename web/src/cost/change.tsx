// By how much a count has changed. Less is better for all of them.

import { signed } from "../ui/text";

export function Change({ now, before = now }: { now: number; before: number | undefined }) {
  if (now === before) return null;
  return <span class={now < before ? "change ok" : "change error"}> {signed(now - before)}</span>;
}
