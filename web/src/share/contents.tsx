// The list of what a link or a snippet holds.

import { writeArchive } from "../documents/archive";
import { useLoaded } from "../model/answers";
import { baseName, withoutEnding } from "../model/paths";
import { sizeOf } from "../model/run-inputs";
import { type BinaryFile, fromBase64, type State } from "../model/state";
import { saveFile } from "../page/download";
import { Link } from "../ui/controls";
import { byteCount, count, lineCount } from "../ui/text";
import { sharedClient } from "../worker/client";

interface ContentsProps {
  state: State;
  /** The document that `state` was taken from. */
  whole: State;
  /** Whether this way to share holds the values that were typed in Run. */
  hasInputs: boolean;
}

export function Contents({ state, whole, hasInputs }: ContentsProps) {
  const { binary, files, flags, inputs, baseline } = state;
  const values = hasInputs ? Object.keys(inputs.values).length : 0;
  const left = binary ? 0 : whole.files.length - files.length;
  const omitted = Object.keys(whole.inputs.files).filter((name) => !hasInputs || !Object.hasOwn(inputs.files, name));
  const saveAll = async () => {
    const name = `${withoutEnding(baseName((binary ?? files[0]).name))}.zip`;
    saveFile(name, await writeArchive({ ...state, inputs: whole.inputs }));
  };
  return (
    <div class="contents">
      <h3>What it holds</h3>
      <ul aria-label="What it holds" tabIndex={0}>
        {binary ? (
          <Binary binary={binary} />
        ) : (
          files.map(({ name, text }) => <Item name={name} note={lineCount(text)} />)
        )}
        {flags && <Item name={flags} note="flags" />}
        {baseline?.binary && <Binary binary={baseline.binary} />}
        {baseline?.files?.map(({ name, text }) => (
          <Item name={name} note={`of A, ${lineCount(text)}`} />
        ))}
        {baseline?.flags && <Item name={baseline.flags} note="flags of A" />}
        {values > 0 && <Item name="Run" note={count(values, "edited value")} />}
        {hasInputs &&
          Object.entries(inputs.files).map(([name, base64]) => <Item name={name} note={byteCount(sizeOf(base64))} />)}
      </ul>
      {omitted.length > 0 && (
        <p class="warning">
          {hasInputs ? "Too large for a link" : "A snippet holds no images or tables"}, and so left out:{" "}
          {omitted.join(", ")}. <Link onClick={saveAll}>Save it all as a zip</Link>
        </p>
      )}
      <p class="muted">
        Also the chosen pass, the view and the layout.
        {left > 0 && ` It leaves out ${count(left, "file")} that the compile did not read.`}
      </p>
    </div>
  );
}

function Binary({ binary: { name, base64 } }: { binary: BinaryFile }) {
  const identity = useLoaded(() => sharedClient.identify(name, fromBase64(base64)), [name, base64]);
  const embedded = identity instanceof Error ? [] : (identity?.sources?.files ?? []);
  return (
    <>
      <Item name={name} note={count(atob(base64).length, "byte")} />
      {embedded.map(([path]) => (
        <Item name={path} note="source, inside the container" />
      ))}
    </>
  );
}

function Item({ name, note }: { name: string; note: string }) {
  return (
    <li>
      <span class="mono gap">{name}</span> <span class="muted">{note}</span>
    </li>
  );
}
