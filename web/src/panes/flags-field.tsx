// The line of flags, to type in.

import { useComputed } from "@preact/signals";
import type { PaneProps } from "./links";

export function FlagsField({ playground, ...rest }: PaneProps & { class: string; placeholder: string }) {
  return (
    <input
      {...rest}
      aria-label="Flags"
      spellcheck={false}
      autocapitalize="off"
      autocomplete="off"
      value={useComputed(() => playground.state.value.flags).value}
      onInput={({ currentTarget }) => playground.update({ flags: currentTarget.value })}
    />
  );
}
