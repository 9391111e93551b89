// A window on a drawing of any size. It starts with the whole in view; zooming scales the drawing, and panning is the
// window's own scrolling, so that the wheel, touch and the arrow keys all work.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../ui/controls";

const STEP = 1.4;
const MAX_SCALE = 3;
/** How far the pointer may move in a click, in pixels. */
const SLOP = 4;

interface ViewportProps {
  label: string;
  class: string;
  width: number;
  height: number;
  children: ComponentChildren;
}

export function Viewport({ label, class: className, width, height, children }: ViewportProps) {
  const frame = useRef<HTMLDivElement>(null);
  const drawing = useRef<SVGSVGElement>(null);
  /** Null while the whole is fitted. The `point` of the drawing is put `at` a place on the screen. */
  const [zoom, setZoom] = useState<{ scale: number; point: DOMPoint; at: DOMPoint } | null>(null);
  const dragged = useRef(0);

  useLayoutEffect(() => {
    const now = zoom?.point.matrixTransform(drawing.current?.getScreenCTM() ?? undefined);
    if (zoom && now) frame.current?.scrollBy(now.x - zoom.at.x, now.y - zoom.at.y);
  }, [zoom]);

  function zoomBy(factor: number, pointer?: MouseEvent) {
    const box = frame.current?.getBoundingClientRect();
    const toScreen = drawing.current?.getScreenCTM();
    if (!box || !toScreen) return;
    const at = new DOMPoint(pointer?.clientX ?? box.x + box.width / 2, pointer?.clientY ?? box.y + box.height / 2);
    const scale = Math.min(MAX_SCALE, toScreen.a * factor);
    const isWhole = scale <= Math.min(1, box.width / width, box.height / height);
    setZoom(isWhole ? null : { scale, point: at.matrixTransform(toScreen.inverse()), at });
  }

  function onWheel(event: WheelEvent) {
    // A pinch on a touchpad comes as the wheel with Control.
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(STEP ** -Math.max(-1, Math.min(1, event.deltaY / 50)), event);
  }

  function onPointerMove({ buttons, pointerType, pointerId, movementX, movementY }: PointerEvent) {
    if (buttons !== 1 || pointerType !== "mouse") return;
    dragged.current += Math.abs(movementX) + Math.abs(movementY);
    // With the pointer captured, a drag that began on a link does not end by following it.
    if (dragged.current > SLOP) frame.current?.setPointerCapture(pointerId);
    frame.current?.scrollBy(-movementX, -movementY);
  }

  function onKeyDown(event: KeyboardEvent) {
    const factor = { "+": STEP, "=": STEP, "-": 1 / STEP, "0": 0 }[event.key];
    if (factor !== undefined && !event.ctrlKey && !event.metaKey && !event.altKey) zoomBy(factor);
  }

  const scale = zoom?.scale ?? 1;
  return (
    <div class="viewport">
      <div
        ref={frame}
        class={zoom ? "window" : "window is-fitted"}
        role="group"
        aria-label={label}
        tabIndex={0}
        onWheel={onWheel}
        onPointerDown={() => (dragged.current = 0)}
        onPointerMove={onPointerMove}
        onDblClick={(event) => zoomBy(STEP * STEP, event)}
        onKeyDown={onKeyDown}
      >
        <svg
          ref={drawing}
          class={className}
          viewBox={`0 0 ${width} ${height}`}
          width={width * scale}
          height={height * scale}
        >
          {children}
        </svg>
      </div>
      <div class="zoom">
        <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(STEP)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => zoomBy(1 / STEP)} />
        <IconButton icon="fit" label="Fit the whole" isPressed={!zoom} onClick={() => setZoom(null)} />
      </div>
    </div>
  );
}
