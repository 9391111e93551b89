// The note that came with a link or an embed.

import { useComputed } from "@preact/signals";
import { IconButton } from "../ui/controls";
import type { PaneProps } from "./links";

export function Note({ playground, isRemovable = false }: PaneProps & { isRemovable?: boolean }) {
  const note = useComputed(() => playground.state.value.note).value;
  if (!note) return null;
  return (
    <div class="note" role="note">
      {/* Anyone can make a link, so its words must not pass for the page's own. */}
      <span class="muted">Author’s note</span>
      <p class="gap">{note}</p>
      {isRemovable && (
        <IconButton icon="close" label="Remove the note" onClick={() => playground.update({ note: "" })} />
      )}
    </div>
  );
}
