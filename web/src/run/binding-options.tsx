// What can be said of a resource besides its file: a sampler's state, an image's reading, and the size of a blank one.

import type { BoundResource, InputBinding } from "../api/types";
import { hasFiles } from "./binder";
import { Choice } from "./choice";
import { NumberField } from "./number-field";

interface OptionsProps {
  resource: BoundResource;
  binding: InputBinding;
  onChange(change: InputBinding): void;
}

type FieldsOf<T> = {
  [K in keyof InputBinding]-?: NonNullable<InputBinding[K]> extends T ? K : never;
}[keyof InputBinding];

const FILTERS = ["linear", "point"];
const ADDRESSES = ["clamp", "wrap", "mirror", "mirrorOnce", "border"];
const COMPARISONS = ["lessEqual", "less", "equal", "notEqual", "greater", "greaterEqual", "never", "always"];
const TYPES = ["f32", "u32", "i32", "f16", "u16", "i16", "f64", "u64", "i64"];
const FORMATS = [
  "R8G8B8A8_UNORM",
  "R10G10B10A2_UNORM",
  "R11G11B10_FLOAT",
  "R16G16B16A16_FLOAT",
  "R8_UNORM",
  "R16_FLOAT",
];
/** The size that a blank texture starts with. */
const SIDE = 64;

export function BindingOptions(props: OptionsProps) {
  const { resource, binding, onChange } = props;
  const { choice, number } = controls(props);
  const { role, isWritable, hasSlices, name, typeName } = resource;
  if (role === "sampler") return <SamplerOptions {...props} />;
  if (role === "texture" && hasFiles(binding)) {
    return (
      <div class="options">
        <label>
          <input
            type="checkbox"
            aria-label={`${name} sRGB`}
            checked={binding.srgb ?? resource.preview?.numbers === "srgb"}
            onChange={({ currentTarget }) => onChange({ srgb: currentTarget.checked })}
          />
          sRGB
        </label>
        {number("Mips", "mips", { min: 1, max: 15, placeholder: "auto" })}
        {hasSlices && number("Slices", "slices", { min: 1, placeholder: "auto" })}
      </div>
    );
  }
  if (role === "texture") {
    const sized = controls({
      ...props,
      onChange: (change) => onChange({ width: SIDE, height: SIDE, ...binding, ...change }),
    });
    return isWritable ? (
      <div class="options">
        {sized.number("Width", "width", { min: 1 })}
        {sized.number("Height", "height", { min: 1 })}
        {hasSlices && sized.number("Slices", "slices", { min: 1 })}
        {binding.width !== undefined && choice("Format", "format", FORMATS, "as declared")}
      </div>
    ) : null;
  }
  const isRaw = typeName.includes("ByteAddress");
  return role === "buffer" ? (
    <div class="options">
      {!hasFiles(binding) && number(isRaw ? "Length" : "Elements", "count", { min: 0, placeholder: "no end" })}
      {isRaw && choice("Table of", "type", TYPES, "bytes")}
    </div>
  ) : null;
}

function SamplerOptions(props: OptionsProps) {
  const { choice, number } = controls(props);
  const { resource, binding, onChange } = props;
  const border = binding.border ?? [0, 0, 0, 0];
  const isStatic = resource.summary !== "" && Object.keys(binding).length === 0;
  return (
    <details class="options-list">
      <summary>{isStatic ? "Overrule" : `${binding.filter ?? "linear"}, ${binding.address ?? "clamp"}`}</summary>
      <div class="options">
        {choice("Filter", "filter", FILTERS)}
        {choice("Address", "address", ADDRESSES)}
        {resource.typeName.includes("Comparison") && choice("Comparison", "comparison", COMPARISONS)}
        {choice("Min", "minFilter", FILTERS, "same")}
        {choice("Mag", "magFilter", FILTERS, "same")}
        {choice("Mip", "mipFilter", FILTERS, "same")}
        {choice("U", "addressU", ADDRESSES, "same")}
        {choice("V", "addressV", ADDRESSES, "same")}
        {choice("W", "addressW", ADDRESSES, "same")}
        {choice("Reduction", "reduction", ["average", "minimum", "maximum"])}
        {number("Anisotropy", "maxAnisotropy", { min: 1, max: 16, placeholder: "1" })}
        {number("Bias", "mipLodBias", { step: "any", placeholder: "0" })}
        {number("Min LOD", "minLod", { step: "any", placeholder: "0" })}
        {number("Max LOD", "maxLod", { step: "any", placeholder: "all" })}
        <span>
          Border
          {["red", "green", "blue", "alpha"].map((channel, index) => (
            <NumberField
              label={`${resource.name} Border ${channel}`}
              step="any"
              value={border[index]}
              onChange={(value) => onChange({ border: border.with(index, value ?? 0) as InputBinding["border"] })}
            />
          ))}
        </span>
      </div>
    </details>
  );
}

/** Labelled controls for the fields of a binding. A choice with no `none` starts at its first option. */
function controls({ resource: { name }, binding, onChange }: OptionsProps) {
  return {
    choice: (label: string, field: FieldsOf<string>, options: string[], none?: string) => (
      <label>
        {label}
        <Choice
          label={`${name} ${label}`}
          options={options}
          none={none}
          value={binding[field] ?? (none ? undefined : options[0])}
          onChange={(value) => onChange({ [field]: value })}
        />
      </label>
    ),
    number: (
      label: string,
      field: FieldsOf<number>,
      rest: { min?: number; max?: number; step?: "any"; placeholder?: string },
    ) => (
      <label>
        {label}
        <NumberField
          label={`${name} ${label}`}
          {...rest}
          value={binding[field]}
          onChange={(value) => onChange({ [field]: value })}
        />
      </label>
    ),
  };
}
