// The container: its digest, and each part with its size and fields.

import type { ContainerPart, Summary } from "../api/types";
import { useAnswer } from "../model/answers";
import { Empty } from "../ui/pane";
import { Heading, Table } from "../ui/table";
import { count } from "../ui/text";
import type { RemoteTrace } from "../worker/client";

export function ContainerParts({ trace }: { trace: RemoteTrace }) {
  const container = useAnswer(trace, { kind: "container" });
  if (container === undefined) return null;
  if (container instanceof Error) return <Empty>{container.message}</Empty>;
  if (container === null) return <Empty>{whyAbsent(trace.summary)}</Empty>;
  const { size, digest, digestOk, signed, parts } = container;
  return (
    <>
      <Heading title="DXBC" note={count(size, "byte")}>
        {signed ? (
          <span class={digestOk ? "ok" : "error"}>The digest is {digestOk ? "right" : "wrong"}</span>
        ) : (
          <span class="warning">It is not signed</span>
        )}
      </Heading>
      <div class="budget" aria-hidden="true">
        {parts.map((part, index) => (
          <span class={`hue-${index % 2}`} style={{ flex: `${part.size}` }} title={part.name} />
        ))}
      </div>
      <p class="caption mono">{digest}</p>
      {parts.map((part) => (
        <Part part={part} />
      ))}
    </>
  );
}

function whyAbsent({ language, ok }: Summary): string {
  if (language === "container")
    return ok ? "This is bare bitcode, with no container around it." : "No parts can be read from this file.";
  return ok ? "These flags ask for no container." : "There is no container, as the compile did not finish.";
}

function Part({ part: { name, help, offset, size, fields } }: { part: ContainerPart }) {
  return (
    <div class="picture" role="group" aria-label={name}>
      <Heading title={name} note={`${count(size, "byte")} at offset ${offset}`} />
      <p class="muted">{help}</p>
      {fields.length > 0 && (
        <Table class="fields" label={`Fields of ${name}`}>
          {fields.map(([field, value]) => (
            <tr>
              <th scope="row">{field}</th>
              <td class="mono">{value}</td>
            </tr>
          ))}
        </Table>
      )}
    </div>
  );
}
