// The code of both sides, next to each other under the source lines that it came from.

import { useState } from "preact/hooks";
import type { CodeSection, SourceLine } from "../api/types";
import { baseName } from "../model/paths";
import { type PaneProps, placeOfLine, PlaceLink } from "../panes/links";
import { usePaged } from "../ui/paged";
import { Heading } from "../ui/table";
import { count } from "../ui/text";

export function CodeDifferences({ playground, sections }: PaneProps & { sections: CodeSection[] }) {
  const [isWhole, setWhole] = useState(false);
  const changed = sections.filter((section) => section.changed);
  const rows = (isWhole ? sections : changed).flatMap((section) => [{ section }, ...section.rows]);
  const [listed, more] = usePaged(rows, 200);
  const hasLines = sections.some(({ a, b }) => a ?? b);
  const note =
    changed.length === 0
      ? "is the same"
      : hasLines
        ? `differs on ${changed.length} of ${count(sections.length, "source line")}`
        : "differs, and has no source lines in common";
  return (
    <div class="code">
      <Heading title="Code" note={note}>
        <button class="quiet" aria-pressed={isWhole} onClick={() => setWhole(!isWhole)}>
          Unchanged too
        </button>
      </Heading>
      {listed.length > 0 && (
        <table class="mono" aria-label="Code of A and B">
          <thead>
            <tr>
              <th scope="col">A</th>
              <th scope="col">B</th>
            </tr>
          </thead>
          <tbody>
            {listed.map((row) =>
              "section" in row ? (
                hasLines && <SourceRow playground={playground} section={row.section} />
              ) : (
                <tr>
                  <td class={row.a && !row.same ? "is-removed" : undefined}>{row.a?.text.trim()}</td>
                  <td class={row.b && !row.same ? "is-added" : undefined}>{row.b?.text.trim()}</td>
                </tr>
              ),
            )}
          </tbody>
        </table>
      )}
      {more}
    </div>
  );
}

function SourceRow({ playground, section: { a, b } }: PaneProps & { section: CodeSection }) {
  const label = ({ file, line }: SourceLine) => `${baseName(file)}:${line}`;
  return (
    <tr class="source">
      <td>
        <span class="muted">{a ? label(a) : !b && "From no line"}</span> {a?.text}
      </td>
      <td>
        {b && (
          <PlaceLink playground={playground} place={placeOfLine(b)}>
            {label(b)}
          </PlaceLink>
        )}{" "}
        {b?.text}
      </td>
    </tr>
  );
}
