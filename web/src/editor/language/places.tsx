// A list of places in the source, under the editor. The arrows choose, Enter or a click goes there, and Escape closes it.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Place } from "../../api/types";
import { baseName } from "../../model/paths";

interface PlacesProps {
  title: string;
  rows: { place: Place; text: string }[];
  onChoose(place: Place): void;
  onClose(): void;
}

export function Places({ title, rows, onChoose, onClose }: PlacesProps) {
  const list = useRef<HTMLSelectElement>(null);
  useLayoutEffect(() => {
    if (!list.current) return;
    list.current.selectedIndex = 0;
    list.current.focus();
  }, []);

  function choose() {
    const row = rows[list.current?.selectedIndex ?? 0];
    if (row) onChoose(row.place);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (event.key === "Enter") choose();
    else onClose();
  }

  return (
    <label class="places">
      {title}
      <select ref={list} size={6} aria-label={title} onKeyDown={onKeyDown} onBlur={onClose}>
        {rows.map(({ place, text }) => (
          <option onClick={() => onChoose(place)}>{`${baseName(place.file)}:${place.line}  ${text}`}</option>
        ))}
      </select>
    </label>
  );
}
