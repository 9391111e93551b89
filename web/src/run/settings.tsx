// The size of a run, what it draws on, and the seed of its generated inputs.

import type { EntrySuggestion } from "../api/types";
import { flagValue, withFlag } from "../model/flags";
import { RUN_RANGES, type RunInputs, type RunSetting, toSetting } from "../model/run-inputs";
import type { PaneProps } from "../panes/links";
import { Link } from "../ui/controls";
import { count } from "../ui/text";
import { Choice } from "./choice";
import { NumberField } from "./number-field";

interface SettingsProps extends PaneProps {
  /** Such as `cs`. */
  stage: string | undefined;
  inputs: RunInputs;
  /** Those of the file. */
  entries: EntrySuggestion[];
  onChange(change: Partial<RunInputs>): void;
}

const WAVE_SIZES = ["4", "8", "16", "32", "64", "128"];
const SHAPES = ["sphere", "cube", "quad"] as const;

export function Settings(props: SettingsProps) {
  const { stage = "", inputs, onChange } = props;
  const edits = Object.keys(inputs.values).length;
  const field = (name: RunSetting, label?: string, shown = inputs[name]) => (
    <NumberField
      label={label}
      min={RUN_RANGES[name][0]}
      max={RUN_RANGES[name][1]}
      value={shown}
      onChange={(value) => onChange({ [name]: toSetting(name, value) })}
    />
  );
  return (
    <div class="run-settings">
      {["cs", "as", "ms"].includes(stage) && (
        <span>
          Groups {field("groupsX", "Groups in x")} {field("groupsY", "Groups in y")} {field("groupsZ", "Groups in z")}
        </span>
      )}
      {["vs", "ds"].includes(stage) && <label>Vertices {field("vertices")}</label>}
      {["gs", "hs"].includes(stage) && <label>Primitives {field("primitives")}</label>}
      {stage === "ps" && (
        <span>
          Pixels {field("pixels", "Pixels across")} ×{" "}
          {field("pixelsDown", "Pixels down", inputs.pixelsDown || inputs.pixels)}
        </span>
      )}
      <Drawing {...props} />
      <label>
        Wave
        <Choice
          options={WAVE_SIZES}
          value={`${inputs.waveSize}`}
          onChange={(size) => onChange({ waveSize: Number(size) })}
        />
      </label>
      <label>Seed {field("seed")}</label>
      <label title="The budget of each thread group, which ends an endless loop">
        Million steps {field("millionSteps")}
      </label>
      {edits > 0 && <Link onClick={() => onChange({ values: {} })}>Reset {count(edits, "edited value")}</Link>}
    </div>
  );
}

/** Joins a vertex or mesh shader to a pixel shader of the same file, starting from either. */
function Drawing({ playground, stage, inputs, entries, onChange }: SettingsProps) {
  const ofStage = (pattern: RegExp) => entries.filter(({ target }) => pattern.test(target));
  const { draw } = inputs;
  if (stage === "vs" || stage === "ms") {
    const drawWith = ({ name, target }: EntrySuggestion) => {
      const { flags } = playground.state.peek();
      const entry = flagValue(flags, "E") ?? "main";
      const profile = flagValue(flags, "T")?.replace(/^../, "ps") ?? target;
      playground.update({
        flags: withFlag(withFlag(flags, "T", profile), "E", name),
        inputs: { ...inputs, draw: { entry } },
      });
    };
    return (
      <>
        {ofStage(/^ps/).map((entry) => (
          <Link onClick={() => drawWith(entry)}>Draw with {entry.name}</Link>
        ))}
      </>
    );
  }
  const feeders = new Set([...ofStage(/^[vm]s/).map(({ name }) => name), ...(draw ? [draw.entry] : [])]);
  if (stage !== "ps" || feeders.size === 0) return null;
  const hasShape = draw && !ofStage(/^ms/).some(({ name }) => name === draw.entry);
  return (
    <span class="wide">
      On
      <Choice
        label="The vertex or mesh shader"
        none="every pixel"
        options={[...feeders]}
        value={draw?.entry}
        onChange={(entry) => onChange({ draw: entry ? { ...draw, entry } : null })}
      />
      {hasShape && (
        <Choice
          label="The mesh"
          options={SHAPES}
          value={draw.mesh ?? "sphere"}
          onChange={(mesh) => onChange({ draw: { ...draw, mesh } })}
        />
      )}
    </span>
  );
}
