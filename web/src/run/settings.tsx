// The size of a run, and the seed of its generated inputs.

import { useState } from "preact/hooks";
import { RUN_RANGES, type RunInputs, type RunSetting, toSetting } from "../model/state";
import { Link } from "../ui/controls";
import { count } from "../ui/text";

interface SettingsProps {
  /** Such as `cs`. */
  stage: string | undefined;
  inputs: RunInputs;
  onChange(change: Partial<RunInputs>): void;
}

const WAVE_SIZES = [4, 8, 16, 32, 64, 128];

export function Settings({ stage, inputs, onChange }: SettingsProps) {
  const edits = Object.keys(inputs.values).length;
  const field = (name: RunSetting, label?: string) => (
    <NumberField name={name} label={label} value={inputs[name]} onChange={(value) => onChange({ [name]: value })} />
  );
  return (
    <div class="run-settings">
      {stage === "cs" && (
        <span>
          Groups {field("groupsX", "Groups in x")} {field("groupsY", "Groups in y")} {field("groupsZ", "Groups in z")}
        </span>
      )}
      {stage === "vs" && <label>Vertices {field("vertices")}</label>}
      {stage === "ps" && <label>Pixels across {field("pixels")}</label>}
      <label>
        Wave
        <select
          value={inputs.waveSize}
          onChange={({ currentTarget }) => onChange({ waveSize: Number(currentTarget.value) })}
        >
          {WAVE_SIZES.map((size) => (
            <option>{size}</option>
          ))}
        </select>
      </label>
      <label>Seed {field("seed")}</label>
      <label title="The budget of each thread group, which ends an endless loop">
        Million steps {field("millionSteps")}
      </label>
      {edits > 0 && <Link onClick={() => onChange({ values: {} })}>Reset {count(edits, "edited value")}</Link>}
    </div>
  );
}

interface NumberFieldProps {
  name: RunSetting;
  label: string | undefined;
  value: number;
  onChange(value: number): void;
}

/** It holds what is being typed, which a run that ends meanwhile would otherwise reset. */
function NumberField({ name, label, value, onChange }: NumberFieldProps) {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      type="number"
      aria-label={label}
      min={RUN_RANGES[name][0]}
      max={RUN_RANGES[name][1]}
      value={typed ?? value}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onChange={({ currentTarget }) => {
        setTyped(null);
        onChange(toSetting(name, currentTarget.valueAsNumber));
      }}
    />
  );
}
