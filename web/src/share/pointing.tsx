// The part of the Share dialog that says "look here": the selection, and a note.

import type { Pointer } from "../model/pointer";
import { MAX_NOTE } from "../model/state";

interface PointingProps {
  /** What is selected now. */
  pointer: Pointer | null;
  isPointing: boolean;
  note: string;
  onPointing(isPointing: boolean): void;
  onNote(note: string): void;
}

export function Pointing({ pointer, isPointing, note, onPointing, onNote }: PointingProps) {
  return (
    <div class="choices pointing">
      <label class="gap">
        Note
        <input
          class="gap"
          maxLength={MAX_NOTE}
          placeholder="What should the reader look at?"
          value={note}
          onInput={({ currentTarget }) => onNote(currentTarget.value)}
        />
      </label>
      {pointer ? (
        <label>
          <input type="checkbox" checked={isPointing} onChange={() => onPointing(!isPointing)} />
          Point at {describe(pointer)}
        </label>
      ) : (
        <span class="muted">Select a line or an instruction to point at it.</span>
      )}
    </div>
  );
}

function describe({ lines, instruction }: Pointer): string {
  if (!lines) return "the selected instruction";
  const [first, last] = lines;
  const place = first === last ? `line ${first}` : `lines ${first} to ${last}`;
  return instruction === null ? place : `the selected instruction of ${place}`;
}
