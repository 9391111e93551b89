// Two panes with a splitter between them, which the pointer or the arrow keys move.

import type { ComponentChild } from "preact";
import { usePreference } from "./preferences";

interface SplitProps {
  /** What the first child is. */
  name: string;
  /** The first child's usual share, in percent. */
  share: number;
  isStacked?: boolean;
  children: [ComponentChild, ComponentChild];
}

const MIN_SHARE = 8;
const MAX_SHARE = 92;
const KEY_STEP = 2;

export function Split({ name, share: defaultShare, isStacked = false, children }: SplitProps) {
  const [stored, store] = usePreference(`share of ${name}`);
  const clamp = (share: number) => Math.max(MIN_SHARE, Math.min(MAX_SHARE, share));
  const share = clamp(Number(stored) || defaultShare);
  const resize = (share: number) => store(clamp(share).toFixed(1));

  function onPointerMove({ currentTarget, pointerId, clientX, clientY }: PointerEvent) {
    const splitter = currentTarget as HTMLElement;
    const box = splitter.hasPointerCapture(pointerId) && splitter.parentElement?.getBoundingClientRect();
    if (box) resize(100 * (isStacked ? (clientY - box.top) / box.height : (clientX - box.left) / box.width));
  }

  function onKeyDown(event: KeyboardEvent) {
    const [less, more] = isStacked ? ["ArrowUp", "ArrowDown"] : ["ArrowLeft", "ArrowRight"];
    const next = {
      [less]: share - KEY_STEP,
      [more]: share + KEY_STEP,
      Home: MIN_SHARE,
      End: MAX_SHARE,
      Enter: defaultShare,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    resize(next);
  }

  return (
    <div class={isStacked ? "split stacked" : "split"} style={{ "--share": `${share}%` }}>
      {children[0]}
      <div
        class="splitter"
        role="separator"
        tabIndex={0}
        aria-label={`Size of the ${name}`}
        aria-orientation={isStacked ? "horizontal" : "vertical"}
        aria-valuenow={Math.round(share)}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={onPointerMove}
        onDblClick={() => resize(defaultShare)}
        onKeyDown={onKeyDown}
      />
      {children[1]}
    </div>
  );
}
