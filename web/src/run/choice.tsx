// A drop-down list of words.

interface ChoiceProps<T extends string> {
  label?: string;
  options: readonly T[];
  value: T | undefined;
  /** What is shown for no value. Without it, one must be chosen. */
  none?: string;
  onChange(value: T | undefined): void;
}

export function Choice<T extends string>({ label, options, value, none, onChange }: ChoiceProps<T>) {
  return (
    <select
      aria-label={label}
      value={value ?? ""}
      onChange={({ currentTarget }) => onChange(options.find((option) => option === currentTarget.value))}
    >
      {none && <option value="">{none}</option>}
      {options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}
