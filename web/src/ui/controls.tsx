// Small controls that several panes use.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

const ICONS = {
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  left: "M10 4L6 8l4 4",
  right: "M6 4l4 4-4 4",
  undo: "M5.5 3L3 5.5 5.5 8M3 5.5h6.5a3.5 3.5 0 010 7H5",
  manual: "M8 4.5C6.5 3.2 4 3 2 3.5v9c2-.5 4.5-.3 6 1 1.5-1.3 4-1.5 6-1v-9c-2-.5-4.5-.3-6 1v9",
  plus: "M8 3.5v9M3.5 8h9",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  check: "M3.5 8.5l3 3 6-7",
  copy: "M6 6h7v7.5H6zM3.5 10.5v-7h7",
  edit: "M3 13l.6-2.9 7-7 2.3 2.3-7 7z",
  wrap: "M2.5 4h11M2.5 8h8.7a2.1 2.1 0 010 4.2H8m1.6-1.7L8 12.2l1.6 1.7M2.5 12.2h3",
  fold: "M2.5 8h11M5.5 2.5L8 5l2.5-2.5M5.5 13.5L8 11l2.5 2.5",
  theme: "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zv11M8 5h4.5M8 8h5.5M8 11h4.5",
  keys: "M1.5 4.5h13v7.5h-13zM5 9.7h6M4 7h1m2.5 0h1M11 7h1",
  play: "M5 3.5v9l7.5-4.5z",
  folder: "M2 4h4l1.5 1.5H14V12.5H2z",
  export: "M8 2.5V10M5 7.2l3 3 3-3M3 13h10",
  history: "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM8 5v3.3l2.2 1.3",
  delete: "M3 4.5h10M6.5 4.5V2.8h3v1.7M4.5 4.5l.5 8.7h6l.5-8.7",
  filter: "M2.5 3.5h11L9.3 8.5v4l-2.6 1v-5z",
  maximise: "M9.5 3H13v3.5M6.5 13H3V9.5M13 3L9.3 6.7M3 13l3.7-3.7",
  restore: "M12.8 6.7H9.3V3.2M3.2 9.3h3.5v3.5M9.3 6.7L13 3M6.7 9.3L3 13",
  collapse: "M4 11.5h8",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  range: "M3 3v10M13 3v10M5 8h6M6.5 6.3L4.8 8l1.7 1.7M9.5 6.3L11.2 8l-1.7 1.7",
  picture: "M2.5 3.5h11v9h-11zM2.5 11l3.5-3.5 3 3 1.7-1.7 2.8 2.8",
  stepOver: "M2.5 8.5a5.6 5.6 0 0110.6-1.6M13.5 3.5v3.7H9.8M8 11v2",
  stepInto: "M8 2v7.5M5 6.7l3 3 3-3M8 12v2",
  stepOut: "M8 10V2.5M5 5.3l3-3 3 3M8 12v2",
  backOver: "M13.5 8.5A5.6 5.6 0 002.9 6.9M2.5 3.5v3.7h3.7M8 11v2",
  backInto: "M13.5 4.5H8v5M5 6.7l3 3 3-3M8 12v2",
  backOut: "M11 10V5H3.5M6 2.3L3.3 5 6 7.7M11 12v2",
  resume: "M3.5 3.5v9l7-4.5zM13 3.5v9",
  rewind: "M12.5 3.5v9l-7-4.5zM3 3.5v9",
  about: "M8 2a6 6 0 100 12A6 6 0 008 2zm0 5.3V11m0-6.2v1.2",
};

export function Icon({ name }: { name: keyof typeof ICONS }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: keyof typeof ICONS;
  label: string;
  /** Set for a toggle button. */
  isPressed?: boolean;
  disabled?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, isPressed, ...rest }: IconButtonProps) {
  return (
    <button type="button" class="quiet" aria-label={label} title={label} aria-pressed={isPressed} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

/** Copies text, and says for a moment whether that worked. Without children it is an icon. */
export function CopyButton({ label, text, children }: { label: string; text: string; children?: ComponentChildren }) {
  const [outcome, setOutcome] = useState<"check" | "close" | null>(null);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("check");
    } catch {
      setOutcome("close");
    }
    setTimeout(() => setOutcome(null), 1500);
  }

  return (
    <button type="button" class="quiet" aria-label={label} title={label} onClick={copy}>
      <Icon name={outcome ?? "copy"} />
      {children}
      <span class="unseen" role="status">
        {outcome && (outcome === "check" ? "Copied" : "The browser refused to copy")}
      </span>
    </button>
  );
}

/** A button that reads as a link, for going somewhere within the playground. */
export function Link({ title, onClick, children }: { title?: string; onClick(): void; children: ComponentChildren }) {
  return (
    <button type="button" class="link" title={title} onClick={onClick}>
      {children}
    </button>
  );
}
