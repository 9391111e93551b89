// The shader's inputs: each resource with what is bound to it, and the values that the run read.

import { useState } from "preact/hooks";
import type { BoundResource, ValueTable } from "../api/types";
import { pickFiles } from "../folders/sources";
import { filesOf, type RunInputs, tooLargeForLink } from "../model/run-inputs";
import { fromBase64 } from "../model/state";
import { saveFile } from "../page/download";
import { IconButton, Link } from "../ui/controls";
import { Paged } from "../ui/paged";
import { Empty } from "../ui/pane";
import { Heading } from "../ui/table";
import { type Binder, bindingOf } from "./binder";
import { BindingOptions } from "./binding-options";
import { Thumbnail } from "./picture";
import { Values, ValueTables } from "./tables";
import type { Editing } from "./value-field";

interface InputsProps {
  resources: BoundResource[];
  /** The generated values that the run read. */
  read: ValueTable[];
  inputs: RunInputs;
  binder: Binder;
  editing: Editing;
}

const ROLES: BoundResource["role"][] = ["constants", "texture", "sampler", "buffer"];

export function ResourceList(props: InputsProps) {
  const { resources, read, inputs, binder, editing } = props;
  const others = read.filter((table) => !resources.some(({ slot }) => slot === table.slot));
  const unused = Object.keys(inputs.bindings).filter((key) => !resources.some(({ name }) => name === key));
  const sorted = resources.toSorted((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
  return (
    <>
      {resources.length + read.length === 0 && (
        <Empty>The shader reads no resource. System values are not listed.</Empty>
      )}
      <Paged>
        {sorted.map((resource) => (
          <Resource key={resource.name} {...props} resource={resource} />
        ))}
      </Paged>
      <ValueTables verb="read" tables={others} editing={editing} />
      {unused.map((name) => (
        <Heading key={name} title={name} note="is bound, and the shader does not use it">
          <IconButton icon="close" label={`Unbind ${name}`} onClick={() => binder.remove(name)} />
        </Heading>
      ))}
    </>
  );
}

function Resource({ resource, read, inputs, binder, editing }: InputsProps & { resource: BoundResource }) {
  const { name, slot, typeName, role, summary, preview, contents } = resource;
  const [refusal, setRefusal] = useState<string | null>(null);
  const binding = bindingOf(inputs, name);
  const files = binding ? filesOf(binding) : [];
  const large = tooLargeForLink(inputs).filter((file) => files.includes(file));
  const table = contents ?? read.find((table) => table.slot === slot);
  const takesFiles = role !== "sampler";
  const report = (change: Promise<void>) =>
    change.then(
      () => setRefusal(null),
      ({ message }: Error) => setRefusal(message),
    );

  function onDrop(event: DragEvent) {
    event.preventDefault();
    void report(binder.attach(name, [...(event.dataTransfer?.files ?? [])]));
  }

  return (
    <div
      class="resource"
      role="group"
      aria-label={name}
      data-takes-files={takesFiles || undefined}
      onDragOver={takesFiles ? (event) => event.preventDefault() : undefined}
      onDrop={takesFiles ? onDrop : undefined}
    >
      <Heading title={name} note={`${typeName}, ${slot}`}>
        {takesFiles && (
          <button
            class="quiet"
            aria-label={`Choose a file for ${name}`}
            title={role === "texture" ? "PNG, JPEG, DDS or HDR. Several are slices or faces" : "CSV, JSON or binary"}
            onClick={async () => report(binder.attach(name, await pickFiles({ multiple: role === "texture" })))}
          >
            File…
          </button>
        )}
        {binding && <IconButton icon="close" label={`Unbind ${name}`} onClick={() => binder.remove(name)} />}
      </Heading>
      <p class="error" role="status">
        {refusal && `Nothing was changed: ${refusal}.`}
      </p>
      <div class="binding">
        {preview && <Thumbnail image={preview} />}
        <div class="gap">
          {summary !== "given" && <p class="muted">{[files.join(", "), summary].filter(Boolean).join(": ")}</p>}
          {large.map((file) => (
            <p class="warning">
              {file} is too large for a link.{" "}
              <Link onClick={() => saveFile(file, fromBase64(inputs.files[file] ?? ""))}>Save it</Link>
            </p>
          ))}
          <BindingOptions
            resource={resource}
            binding={binding ?? {}}
            onChange={(change) => report(binder.change(name, change))}
          />
        </div>
      </div>
      {table && <Values table={table} editing={editing} />}
    </div>
  );
}
