// The frame of every pane: a landmark with a title bar.

import { type ComponentChildren, createContext } from "preact";

/** Whether the pane around a component shows the results of earlier text. */
export const IsStale = createContext(false);

interface PaneProps {
  name: string;
  /** What follows the name in the title bar. */
  bar?: ComponentChildren;
  isStale?: boolean;
  children: ComponentChildren;
}

export function Pane({ name, bar, isStale, children }: PaneProps) {
  return (
    <section class={`pane pane-${name.toLowerCase()}`} aria-label={name} data-stale={isStale || undefined}>
      <IsStale.Provider value={isStale ?? false}>
        <div class="bar">
          <h2>{name}</h2>
          {bar}
        </div>
        {children}
      </IsStale.Provider>
    </section>
  );
}

/** What a pane says when it has nothing to show. */
export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}
