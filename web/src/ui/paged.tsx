// Long lists, of which only the start is drawn until more is asked for. Drawing holds up typing, and a shader can have
// thousands of anything.

import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { Link } from "./controls";

const STEP = 100;

/** The items to draw, and a link that adds to them if any are left. `least` are drawn in any case. */
export function usePaged<T>(items: T[], first = STEP, least = 0): [listed: T[], more: ComponentChild] {
  const [asked, setLimit] = useState(first);
  const most = Math.max(asked, least);
  const left = items.length - most;
  const more = left > 0 && (
    <p class="caption">
      <Link onClick={() => setLimit(most + 10 * STEP)}>
        Show {left > 10 * STEP ? `${10 * STEP} of ${left}` : left} more
      </Link>
    </p>
  );
  return [items.slice(0, most), more];
}

export function Paged({ count, children }: { count?: number; children: ComponentChild[] }) {
  return usePaged(children, count);
}
