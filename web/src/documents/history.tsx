// A document's versions, with the text of the chosen one.

import { useState } from "preact/hooks";
import { useLoaded } from "../model/answers";
import { baseName } from "../model/paths";
import type { State } from "../model/state";
import { readDocument } from "../share/document";
import { Empty } from "../ui/pane";
import { signed, when } from "../ui/text";
import type { SessionProps } from "./dialog";
import type { Listed } from "./library";

export function History({ session, header, onDone }: SessionProps & { header: Listed; onDone(): void }) {
  const [chosen, setChosen] = useState(0);
  const loaded = useLoaded(async () => {
    const stored = await session.library.store.versions(header.id);
    return stored.map(({ time, json }) => ({ time, state: readDocument(json) }));
  }, [header.revision]);
  const versions = loaded instanceof Error ? [] : (loaded ?? []);
  const state = versions[chosen]?.state;

  async function restore() {
    if (!state || (header.id !== session.label.peek().id && !(await session.open(header.id)))) return;
    session.revert(state);
    onDone();
  }

  return (
    <div class="versions" role="group" aria-label="History">
      <div class="library-bar">
        <h3 class="gap clipped">
          <span class="muted">History of</span> {header.name}
        </h3>
        <button disabled={!state || (chosen === 0 && !header.isUnsaved)} onClick={restore}>
          Restore this version
        </button>
      </div>
      {loaded && versions.length === 0 && <Empty>No version of it is stored.</Empty>}
      {versions.length > 0 && (
        <select
          class="mono"
          aria-label="Versions"
          size={7}
          onChange={({ currentTarget }) => setChosen(currentTarget.selectedIndex)}
        >
          {versions.map(({ time, state }, index) => (
            <option selected={index === chosen}>
              {when(time)} · {describeChange(versions[index + 1]?.state, state)}
            </option>
          ))}
        </select>
      )}
      {state && <Text state={state} />}
    </div>
  );
}

function describeChange(before: State | undefined, after: State): string {
  if (!before) return "the oldest";
  const texts = new Map(before.files.map(({ name, text }) => [name, text]));
  const changed = after.files.filter(
    ({ name, text, isFromDisk }) => texts.get(name) !== text && (texts.has(name) || !isFromDisk),
  );
  const parts = changed
    .slice(0, 2)
    .map(({ name, text }) => `${baseName(name)} ${signed(text.length - (texts.get(name)?.length ?? 0))}`);
  if (changed.length > 2) parts.push(`${changed.length - 2} more`);
  if (after.files[0].name !== before.files[0].name) parts.unshift(`compiles ${baseName(after.files[0].name)}`);
  else if (after.files.length < before.files.length) parts.push("fewer files");
  if (before.flags !== after.flags) parts.push("flags");
  if (JSON.stringify(before.inputs) !== JSON.stringify(after.inputs)) parts.push("inputs");
  return parts.join(", ") || "no edits";
}

/** The input and the files that were written here. The others are as in their folder. */
function Text({ state: { binary, flags, files } }: { state: State }) {
  return (
    <div class="scroll padded" role="group" aria-label="Text of the version" tabIndex={0}>
      <p class="mono muted">{binary?.name ?? flags}</p>
      {files
        .filter(({ isFromDisk, text }, index) => text !== "" && (index === 0 || !isFromDisk))
        .map(({ name, text }) => (
          <>
            {files.length > 1 && <h3>{name}</h3>}
            <pre class="mono">{text}</pre>
          </>
        ))}
    </div>
  );
}
