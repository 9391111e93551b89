// A field that takes the place of a name while it is changed. Enter or leaving it applies the name, and Escape does
// not.

import { useLayoutEffect, useRef } from "preact/hooks";

interface NameFieldProps {
  label: string;
  placeholder?: string;
  initial: string;
  /** Why a name cannot be used, or nothing. */
  problemWith?(name: string): string;
  onName(name: string): void;
  onDone(): void;
}

export function NameField({ label, placeholder, initial, problemWith, onName, onDone }: NameFieldProps) {
  const field = useRef<HTMLInputElement>(null);
  const isDone = useRef(false);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);

  function finish(name: string) {
    if (isDone.current) return;
    isDone.current = true;
    if (name !== "" && name !== initial) onName(name);
    onDone();
  }

  /** A name that cannot be used keeps the field open, so that it is not dropped unseen. */
  function apply(input: HTMLInputElement) {
    const name = input.value.trim();
    input.setCustomValidity(problemWith?.(name) ?? "");
    if (isDone.current || input.reportValidity()) finish(name);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    // Escape would also close a dialog, and Enter reach whatever takes the focus.
    event.preventDefault();
    if (event.key === "Enter") apply(event.currentTarget as HTMLInputElement);
    else finish(initial);
  }

  return (
    <input
      ref={field}
      class="gap"
      aria-label={label}
      placeholder={placeholder}
      defaultValue={initial}
      spellcheck={false}
      onInput={({ currentTarget }) => currentTarget.setCustomValidity("")}
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget }) => apply(currentTarget)}
    />
  );
}
