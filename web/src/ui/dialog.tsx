// A modal dialog that is open for as long as it is rendered.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./controls";

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, isWide, onClose, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  // Closing it the browser's way gives the focus back to where it was.
  const close = () => ref.current?.close();
  useLayoutEffect(() => {
    ref.current?.showModal();
    return close;
  }, []);

  return (
    <dialog
      ref={ref}
      class={isWide ? "wide" : undefined}
      aria-label={title}
      onClose={onClose}
      onClick={({ target }) => target === ref.current && close()}
    >
      <div class="bar">
        <h2>{title}</h2>
        <span class="gap" />
        <IconButton icon="close" label="Close" onClick={close} />
      </div>
      <div class="dialog-body" tabIndex={0}>
        {children}
      </div>
    </dialog>
  );
}
