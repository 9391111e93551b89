// Spares a part of a pane from being drawn again when a new result says the same of it as the last.

import type { ComponentChild } from "preact";
import { useMemo } from "preact/hooks";

/**
 * What `draw` gave before, for as long as `facts` have the same JSON. They must hold all that it reads. Most edits leave
 * most facts as they were, and comparing them is far cheaper than drawing them.
 */
export function useUnchanged(facts: unknown, draw: () => ComponentChild): ComponentChild {
  return useMemo(draw, [JSON.stringify(facts)]);
}
