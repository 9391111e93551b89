// The border between two parts of the layout, which the pointer or the arrow keys move.

import { type Box, insetOf, type Split } from "./arrangement";
import { preference } from "./preferences";

const MIN_SHARE = 8;
const MAX_SHARE = 92;
const KEY_STEP = 2;

const clamp = (share: number) => Math.max(MIN_SHARE, Math.min(MAX_SHARE, share));

const storedShare = ({ name }: Split) => preference(`share of ${name}`);

export function shareOf(split: Split): number {
  return clamp(Number(storedShare(split).value) || split.share);
}

export function Splitter({ split, box }: { split: Split; box: Box }) {
  const { name, isStacked } = split;
  const share = shareOf(split);
  const resize = (share: number) => (storedShare(split).value = clamp(share).toFixed(1));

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
      Enter: split.share,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    resize(next);
  }

  return (
    <div class={isStacked ? "split stacked" : "split"} style={{ inset: insetOf(box), "--share": `${share}%` }}>
      <div
        class="splitter"
        role="separator"
        tabIndex={0}
        aria-label={`Size of the ${name}`}
        aria-orientation={isStacked ? "horizontal" : "vertical"}
        aria-valuenow={Math.round(share)}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={onPointerMove}
        onDblClick={() => resize(split.share)}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
