// What a pixel shader drew, with the colour under the pointer.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Picture } from "../api/types";

export function PixelPicture({ picture: { output, width, height, rgba } }: { picture: Picture }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [pointed, setPointed] = useState<[x: number, y: number] | null>(null);
  useLayoutEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(rgba), width, height), 0, 0);
  }, [rgba, width, height]);

  function point({ offsetX, offsetY, currentTarget }: PointerEvent) {
    const { clientWidth, clientHeight } = currentTarget as HTMLElement;
    const pixel = (share: number, size: number) => Math.max(0, Math.min(size - 1, Math.floor(share * size)));
    setPointed([pixel(offsetX / clientWidth, width), pixel(offsetY / clientHeight, height)]);
  }

  function describe([x, y]: [number, number]): string {
    const start = 4 * (y * width + x);
    return `${x}, ${y}: ${rgba[start + 3] === 0 ? "discarded" : `rgb(${rgba.slice(start, start + 3).join(" ")})`}`;
  }

  return (
    <figure class="pixels">
      <canvas
        ref={canvas}
        width={width}
        height={height}
        role="img"
        aria-label="The pixel shader's picture"
        onPointerMove={point}
        onPointerLeave={() => setPointed(null)}
      />
      <figcaption class="caption">
        {pointed ? describe(pointed) : `${output}. The x and y of each input go from 0 to 1 across the picture.`}
      </figcaption>
    </figure>
  );
}
