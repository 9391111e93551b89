// The frame of every pane: a landmark with a title bar.

import { type ComponentChildren, createContext } from "preact";
import { useContext, useMemo } from "preact/hooks";

/** Whether the pane around a component shows the results of earlier text. */
export const IsStale = createContext(false);

/** Gives the buttons that end the title bar of the pane of a name. An embed has none. */
export const FrameButtons = createContext<(name: string) => ComponentChildren>(() => null);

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
        <TitleBar name={name}>{bar}</TitleBar>
        {children}
      </IsStale.Provider>
    </section>
  );
}

export function TitleBar({ name, children }: { name: string; children: ComponentChildren }) {
  const buttonsOf = useContext(FrameButtons);
  const buttons = useMemo(() => buttonsOf(name), [buttonsOf, name]);
  return (
    <div class="bar">
      <h2>{name}</h2>
      {children}
      {buttons}
    </div>
  );
}

/** What a pane says when it has nothing to show. */
export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}
