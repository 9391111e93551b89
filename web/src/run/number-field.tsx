// A field for a number, which is taken once it is complete.

import { useState } from "preact/hooks";

interface NumberFieldProps {
  label?: string;
  value: number | undefined;
  min?: number;
  max?: number;
  step?: "any";
  placeholder?: string;
  required?: boolean;
  /** Undefined for an empty field. */
  onChange(value: number | undefined): void;
}

/** It holds what is being typed, which a run that ends meanwhile would otherwise reset. */
export function NumberField({ label, value, onChange, ...rest }: NumberFieldProps) {
  const [typed, setTyped] = useState<string | null>(null);
  function take({ valueAsNumber }: HTMLInputElement) {
    const { min = -Infinity, max = Infinity, step } = rest;
    const inRange = Math.max(min, Math.min(max, step ? valueAsNumber : Math.round(valueAsNumber)));
    setTyped(null);
    onChange(Number.isNaN(inRange) ? undefined : inRange);
  }
  return (
    <input
      type="number"
      aria-label={label}
      {...rest}
      value={typed ?? value ?? ""}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onChange={({ currentTarget }) => take(currentTarget)}
    />
  );
}
