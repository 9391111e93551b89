// A root signature: what each parameter costs, who sees it, and which resources it covers.

import type { RootParameter, RootSignature } from "../api/types";
import { type PaneProps, PlaceLink } from "../panes/links";
import { Empty } from "../ui/pane";
import { Heading, Table } from "../ui/table";

export function RootSignatures({ playground, signatures }: PaneProps & { signatures: RootSignature[] }) {
  if (signatures.length === 0) return <Empty>The input holds no root signature. An application can give one.</Empty>;
  return signatures.map(({ entry, subobject, version, flags, cost, budget, parameters, uncovered }) => (
    <div class="picture">
      <Heading title={entry} note={`${subobject ? `${subobject} subobject, ` : ""}version ${version}`}>
        <span class={cost > budget ? "error" : undefined}>
          {cost} of {budget} DWORDs
        </span>
      </Heading>
      <div class="budget" aria-hidden="true">
        {parameters
          .filter((parameter) => parameter.cost > 0)
          .map((parameter, index) => (
            <span
              class={`hue-${index % 2}`}
              style={{ width: `${(100 * parameter.cost) / Math.max(budget, cost)}%` }}
              title={parameter.text}
            />
          ))}
      </div>
      {uncovered.length > 0 && <p class="error">Nothing covers {uncovered.join(", ")}.</p>}
      <Table label={`Root parameters of ${entry}`} columns={["#", "Parameter", "Visible to", "Cost"]}>
        {parameters.map((parameter) => (
          <Parameter playground={playground} parameter={parameter} />
        ))}
      </Table>
      {flags.length > 0 && <p class="caption mono">{flags.join(" | ")}</p>}
    </div>
  ));
}

function Parameter({ playground, parameter }: PaneProps & { parameter: RootParameter }) {
  const { index, kind, text, visibility, cost, covers, place } = parameter;
  return (
    <>
      <tr>
        <td class="mono">{index}</td>
        <td>
          <PlaceLink playground={playground} place={place}>
            {kind}
          </PlaceLink>
        </td>
        <td>{visibility}</td>
        <td class="mono">{cost}</td>
      </tr>
      <tr class="parameter">
        <td />
        <td colSpan={3}>
          <p class="mono muted">{text}</p>
          <p>
            covers {covers.length > 0 ? <span class="mono">{covers.join(", ")}</span> : "no resource of this shader"}
          </p>
        </td>
      </tr>
    </>
  );
}
