// The render targets, the depth and the written textures: one at a time, with its channels, range and zoom.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Image, Run } from "../api/types";
import type { Thread } from "../model/run-inputs";
import { saveFile } from "../page/download";
import { IconButton } from "../ui/controls";
import { sharedClient } from "../worker/client";
import { Choice } from "./choice";
import { NumberField } from "./number-field";
import { describePixel, fitRange, type Look, MADE_INFINITY, MADE_NAN, markAt, paint, usualLook } from "./pixels";

type Point = [x: number, y: number];

interface PicturesProps {
  pictures: [Image, ...Image[]];
  /** Null unless they are to be shown. */
  marks: Run["nonFinite"];
  /** The one being debugged. */
  thread: Thread | null;
  onPick(thread: Thread): void;
}

const CHANNELS = ["Red", "Green", "Blue", "Alpha"];
const MOST_ZOOM = 64;
const KEY_STEPS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function Pictures({ pictures, ...rest }: PicturesProps) {
  const [chosen, setChosen] = useState<string>();
  const image = pictures.find(({ name }) => name === chosen) ?? pictures[0];
  const chooser =
    pictures.length > 1 ? (
      <Choice label="Picture" options={pictures.map(({ name }) => name)} value={image.name} onChange={setChosen} />
    ) : (
      <strong class="clipped">{image.name}</strong>
    );
  return <Viewer image={image} chooser={chooser} {...rest} />;
}

interface ViewerProps extends Omit<PicturesProps, "pictures"> {
  image: Image;
  chooser: preact.ComponentChild;
}

function Viewer({ image, chooser, marks, thread, onPick }: ViewerProps) {
  const { name, width, height } = image;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [looks, setLooks] = useState(new Map<string, Partial<Look>>());
  /** Screen pixels for each of the picture's; null fits it to the pane. */
  const [zoom, setZoom] = useState<number | null>(null);
  const [pointed, setPointed] = useState<Point | null>(null);
  const look = { ...usualLook(image), ...looks.get(name), marks };
  const change = (part: Partial<Look>) => setLooks(new Map(looks).set(name, { ...looks.get(name), ...part }));
  useLayoutEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(paint(image, look), 0, 0);
  }, [image, looks, marks]);

  const within = ([x, y]: Point): Point => [Math.max(0, Math.min(width - 1, x)), Math.max(0, Math.min(height - 1, y))];
  const picked: Point | null = thread && thread[0] < width && thread[1] < height ? [thread[0], thread[1]] : null;
  const shown = pointed ? within(pointed) : picked;

  // Zooming keeps the pixel of interest in the middle.
  useLayoutEffect(() => {
    const stage = canvas.current?.closest(".picture-stage");
    const [x, y] = shown ?? [width / 2, height / 2];
    if (zoom) stage?.scrollTo((x + 0.5) * zoom - stage.clientWidth / 2, (y + 0.5) * zoom - stage.clientHeight / 2);
  }, [zoom]);

  function zoomBy(factor: number) {
    const now = zoom ?? (canvas.current?.clientWidth ?? width) / width;
    setZoom(Math.max(1 / 8, Math.min(MOST_ZOOM, 2 ** Math.round(Math.log2(now * factor)))));
  }

  function pixelOf({ clientX, clientY, currentTarget }: MouseEvent): Point {
    const box = (currentTarget as HTMLElement).getBoundingClientRect();
    const along = (offset: number, length: number, count: number) => Math.floor((offset / length) * count);
    return within([along(clientX - box.left, box.width, width), along(clientY - box.top, box.height, height)]);
  }

  function onKeyDown(event: KeyboardEvent) {
    const [x, y] = shown ?? [width >> 1, height >> 1];
    const step = event.altKey ? undefined : KEY_STEPS[event.key];
    const length = event.shiftKey ? 10 : 1;
    if (step) setPointed(within([x + length * step[0], y + length * step[1]]));
    else if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) onPick([x, y, 0]);
    else return;
    event.preventDefault();
  }

  const outline = (point: Point | null, className: string) =>
    point && (
      <span
        class={className}
        style={{
          left: percent(point[0], width),
          top: percent(point[1], height),
          width: percent(1, width),
          height: percent(1, height),
        }}
      />
    );

  return (
    <figure class="picture">
      <div class="picture-tools">
        {chooser}
        <span role="group" aria-label="Channels">
          {CHANNELS.slice(0, image.channels).map((channel, index) => (
            <button
              class="quiet"
              aria-label={channel}
              title={channel}
              aria-pressed={look.channels[index]}
              onClick={() => change({ channels: look.channels.with(index, !look.channels[index]) })}
            >
              {channel[0]}
            </button>
          ))}
        </span>
        <span>
          {(["Black at", "White at"] as const).map((label, end) => (
            <NumberField
              label={label}
              step="any"
              value={look.range[end]}
              onChange={(value) => change({ range: look.range.with(end, value ?? end) as Look["range"] })}
            />
          ))}
          <IconButton
            icon="range"
            label="Fit the range to the values"
            onClick={() => change({ range: fitRange(image, look) })}
          />
        </span>
        <span>
          <IconButton icon="minus" label="Zoom out" onClick={() => zoomBy(0.5)} />
          <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(2)} />
          <IconButton icon="fit" label="Fit the picture to the pane" onClick={() => setZoom(null)} />
        </span>
        <span>
          <button
            class="quiet"
            aria-label="Save as PNG"
            title="Save it as it is shown"
            onClick={() => savePng(image, look)}
          >
            PNG
          </button>
          <button class="quiet" aria-label="Save as DDS" title="Save its exact values" onClick={() => saveDds(image)}>
            DDS
          </button>
        </span>
      </div>
      <div class="picture-stage">
        <div
          class="picture-frame"
          style={{ "--aspect": width / height, width: zoom ? `${zoom * width}px` : undefined }}
        >
          <canvas
            ref={canvas}
            width={width}
            height={height}
            role="img"
            aria-label={`The picture of ${name}. Arrows choose a pixel, and Enter debugs it.`}
            tabIndex={0}
            onPointerMove={(event) => setPointed(pixelOf(event))}
            onPointerLeave={() => setPointed(null)}
            onClick={(event) => onPick([...pixelOf(event), 0])}
            onKeyDown={onKeyDown}
          />
          {outline(pointed && shown, "pointed")}
          {outline(picked, "picked")}
        </div>
      </div>
      <figcaption class="mono clipped">
        {shown ? (
          <>
            <span class="muted">{shown.join(", ")}:</span> {describePixel(image, ...shown)}
            {markAt(marks, ...shown) & MADE_NAN ? <span class="error"> made a NaN</span> : null}
            {markAt(marks, ...shown) & MADE_INFINITY ? <span class="warning"> made an infinity</span> : null}
          </>
        ) : (
          <span class="muted">
            {width} × {height}. Click a pixel to debug it.
          </span>
        )}
      </figcaption>
    </figure>
  );
}

function percent(part: number, whole: number): string {
  return `${(100 * part) / whole}%`;
}

function fileName({ name }: Image, ending: string): string {
  return `${name.match(/\w+/g)?.join("-") ?? "picture"}.${ending}`;
}

async function savePng(image: Image, look: Look): Promise<void> {
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d")?.putImageData(paint(image, { ...look, marks: null }), 0, 0);
  saveFile(fileName(image, "png"), new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer()));
}

async function saveDds(image: Image): Promise<void> {
  saveFile(fileName(image, "dds"), await sharedClient.ddsFile(image));
}

/** A small picture that only decorates the words beside it. */
export function Thumbnail({ image }: { image: Image }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(paint(image, usualLook(image)), 0, 0), [image]);
  return <canvas class="thumbnail" ref={canvas} width={image.width} height={image.height} aria-hidden="true" />;
}
