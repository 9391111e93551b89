// The field for an expression that is drawn in place of the outputs.

import { useState } from "preact/hooks";
import { NumberField } from "../run/number-field";
import { IconButton } from "../ui/controls";
import type { DebugProps } from "./variables";

export function WatchField({ playground, debug }: DebugProps) {
  const { watch } = debug.view.value;
  const [typed, setTyped] = useState<string | null>(null);
  const [typedLine, setTypedLine] = useState<number>();
  const followed = playground.followed.value?.source;
  const place = watch ?? debug.step.value ?? (followed ? { file: followed.file, line: followed.from } : null);
  const line = watch?.line ?? typedLine ?? place?.line;

  function draw(expression: string, at = line) {
    if (at === undefined) return;
    setTyped(null);
    setTypedLine(undefined);
    const visit = at === watch?.line ? watch.visit : undefined;
    debug.update({ watch: expression.trim() === "" ? null : { expression, file: place?.file, line: at, visit } });
  }

  function onSubmit(event: Event) {
    event.preventDefault();
    draw(typed ?? watch?.expression ?? "");
  }

  return (
    <form class="watch-field" onSubmit={onSubmit}>
      <input
        class="mono gap"
        aria-label="Expression to draw"
        placeholder="Any expression, as a picture"
        spellcheck={false}
        value={typed ?? watch?.expression ?? ""}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <label>
        before line
        <NumberField
          min={1}
          required
          value={line}
          onChange={(at) => (watch ? draw(typed ?? watch.expression, at) : setTypedLine(at))}
        />
      </label>
      {watch?.visit !== undefined && <span class="muted">in iteration {watch.visit + 1}</span>}
      <button>Draw</button>
      {watch && (
        <IconButton icon="close" label="Draw the outputs again" onClick={() => debug.update({ watch: null })} />
      )}
    </form>
  );
}
