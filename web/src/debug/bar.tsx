// The debugger's controls: the thread, the steps in either direction, and sliders over time and over a loop.

import { useComputed } from "@preact/signals";
import type { ComponentProps } from "preact";
import type { Thread } from "../model/run-inputs";
import { NumberField } from "../run/number-field";
import "../styles/debug.css";
import { IconButton } from "../ui/controls";
import type { Debugger } from "./debugger";
import { type Move, visitsOf } from "./steps";

const BUTTONS: [icon: ComponentProps<typeof IconButton>["icon"], label: string, Move, 1 | -1][] = [
  ["rewind", "Back to a breakpoint (Alt+F7)", "resume", -1],
  ["backOut", "Back out (Alt+Shift+F11)", "out", -1],
  ["backInto", "Back into (Alt+F11)", "into", -1],
  ["backOver", "Back over (Alt+F10)", "over", -1],
  ["stepOver", "Step over (F10)", "over", 1],
  ["stepInto", "Step into (F11)", "into", 1],
  ["stepOut", "Step out (Shift+F11)", "out", 1],
  ["resume", "Run to a breakpoint (F7)", "resume", 1],
];

/** What a stage runs one of, and how many coordinates that has. */
const INVOCATIONS: Record<string, [noun: string, axes: number]> = {
  ps: ["Pixel", 2],
  vs: ["Vertex", 1],
  ds: ["Vertex", 1],
};

export function DebugBar({ debug, stage = "" }: { debug: Debugger; stage: string | undefined }) {
  const thread = debug.thread.value ?? [0, 0, 0];
  const [noun, axes] = INVOCATIONS[stage] ?? ["Thread", 3];
  const index = debug.index.value;
  const length = debug.recording.value?.steps.length ?? 0;
  const visits = useComputed(() =>
    debug.step.value ? visitsOf(debug.recording.value?.steps ?? [], debug.step.value) : [],
  ).value;
  return (
    <div class="debug-bar" role="group" aria-label="Debugger">
      <span>
        {noun}
        {["x", "y", "z"].slice(0, axes).map((axis, at) => (
          <NumberField
            label={`${noun} ${axis}`}
            min={0}
            max={2 ** 32 - 1}
            value={thread[at]}
            onChange={(value) => debug.start(thread.with(at, value ?? 0) as Thread)}
          />
        ))}
      </span>
      <span class="moves">
        {BUTTONS.map(([icon, label, move, direction]) => (
          <IconButton icon={icon} label={label} onClick={() => debug.move(move, direction)} />
        ))}
      </span>
      <Scrubber label="Step" at={index} length={length} onChange={(step) => debug.goTo(step)} />
      <Scrubber
        label="Iteration"
        at={visits.indexOf(index)}
        length={visits.length}
        onChange={(at) => debug.goTo(visits[at] ?? index)}
      />
    </div>
  );
}

function Scrubber({
  label,
  at,
  length,
  onChange,
}: {
  label: string;
  at: number;
  length: number;
  onChange(at: number): void;
}) {
  const words = length > 0 ? `${at + 1} of ${length}` : "none";
  return (
    <label class="scrubber">
      {label}
      <input
        type="range"
        aria-label={label}
        aria-valuetext={words}
        min={0}
        max={Math.max(0, length - 1)}
        disabled={length < 2}
        value={at}
        onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
      />
      <span style={{ minWidth: `${2 * `${length}`.length + 3}ch` }}>{words}</span>
    </label>
  );
}
