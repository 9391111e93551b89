// The metadata as labelled tables: entry points, resources, flags, and then every node field by field.

import { useState } from "preact/hooks";
import type { Metadata, MetadataField } from "../api/types";
import { type PaneProps, PlaceLink } from "../panes/links";
import { Link } from "../ui/controls";
import { usePaged } from "../ui/paged";
import { Heading, Table } from "../ui/table";
import { useUnchanged } from "../ui/unchanged";

const changeMark = (changed: boolean) => (changed ? { class: "is-changed", title: "Changed by this pass" } : {});

export function DecodedMetadata({ playground, metadata }: PaneProps & { metadata: Metadata }) {
  const { entries, resources, flags } = metadata;
  return (
    <>
      {entries.length > 0 && (
        <Table label="Entry points" columns={["Entry point", "Stage", "Threads"]}>
          {entries.map(({ name, stage, threads }) => (
            <tr>
              <td class="mono">{name}</td>
              <td>{stage}</td>
              <td class="mono">{threads?.join(" × ")}</td>
            </tr>
          ))}
        </Table>
      )}
      {resources.length > 0 && (
        <Table class="resource-list" label="Resources" columns={["Resource", "Kind", "Register"]}>
          {resources.map((resource) => (
            <tr {...changeMark(resource.changed)}>
              <td class="mono">
                <PlaceLink playground={playground} place={resource.place}>
                  {resource.name || "(unnamed)"}
                </PlaceLink>
              </td>
              <td>
                <span class="muted">{resource.class}</span> {resource.kind}
              </td>
              <td class="mono">
                {resource.slot}
                {resource.space !== 0 && ` space${resource.space}`}
              </td>
            </tr>
          ))}
        </Table>
      )}
      {flags.length > 0 && (
        <Table label="Shader flags" columns={["Bit", "Shader flag"]}>
          {flags.map(({ bit, name, description, cause, changed }) => (
            <tr {...changeMark(changed)}>
              <td class="mono">{bit}</td>
              <td>
                <span class="mono">{name}</span> <PlaceLink playground={playground} place={cause} />
                <p class="muted">{description}</p>
              </td>
            </tr>
          ))}
        </Table>
      )}
      <Nodes playground={playground} metadata={metadata} />
    </>
  );
}

function Nodes({ playground, metadata }: PaneProps & { metadata: Metadata }) {
  const [isExplained, setExplained] = useState(false);
  const tree = useUnchanged(metadata.nodes, () => <Fields playground={playground} fields={metadata.nodes} />);
  return (
    <div class={isExplained ? "is-explained" : undefined} role="group" aria-label="Nodes">
      <Heading title="Nodes" note={metadata.projected && "as they would be written"}>
        <button class="quiet" aria-pressed={isExplained} onClick={() => setExplained(!isExplained)}>
          Explain
        </button>
      </Heading>
      {tree}
    </div>
  );
}

/** A list longer than this starts with its items closed, which keeps a large shader's tree cheap to draw. */
const MAX_OPEN = 6;

function Fields({ playground, fields }: PaneProps & { fields: MetadataField[] }) {
  const isOpen = fields.filter((field) => field.fields.length > 0).length <= MAX_OPEN;
  const [listed, more] = usePaged(fields);
  return (
    <>
      <ul class="tree">
        {listed.map((field, index) => (
          <Field key={`${index} ${field.name}`} playground={playground} field={field} startsOpen={isOpen} />
        ))}
      </ul>
      {more}
    </>
  );
}

function Field({ playground, field, startsOpen }: PaneProps & { field: MetadataField; startsOpen: boolean }) {
  const { name, help, value, problem, line, changed, fields } = field;
  const [isOpen, setOpen] = useState(startsOpen);
  const isNode = fields.length > 0;
  const showRaw = line === null ? undefined : () => playground.showIrLine(line);
  return (
    <li>
      {/* A plain field's row is a short cut for the pointer, to where its node's link goes. */}
      <div
        class={`field ${changed && !(isNode && isOpen) ? "is-changed" : ""}`}
        title={help}
        onClick={isNode ? undefined : showRaw}
      >
        {isNode ? (
          <button class="twist" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {name}
          </button>
        ) : (
          <span class="muted">{name}</span>
        )}
        <span class="mono">{isNode && !isOpen && !value ? nameWithin(fields) : value}</span>
        {isNode && showRaw && (
          <Link title={`Show the raw node, on line ${line}`} onClick={showRaw}>
            raw<span class="unseen"> {name}</span>
          </Link>
        )}
      </div>
      {help && <p class="help">{help}</p>}
      {problem && <p class="error">{problem}</p>}
      {isNode && isOpen && <Fields playground={playground} fields={fields} />}
    </li>
  );
}

/** Tells closed nodes apart, such as a list of resources. */
function nameWithin(fields: MetadataField[]): string | undefined {
  return fields.find(({ name }) => name.endsWith("name"))?.value;
}
