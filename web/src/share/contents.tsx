// The list of what a link or a snippet holds.

import { useLoaded } from "../model/answers";
import { type BinaryFile, fromBase64, type State } from "../model/state";
import { count, lineCount } from "../ui/text";
import { sharedClient } from "../worker/client";

interface ContentsProps {
  state: State;
  /** The document that `state` was taken from. */
  whole: State;
  /** Whether this way to share holds the values that were typed in Run. */
  hasInputs: boolean;
}

export function Contents({ state: { binary, files, flags, inputs, baseline }, whole, hasInputs }: ContentsProps) {
  const values = hasInputs ? Object.keys(inputs.values).length : 0;
  const left = binary ? 0 : whole.files.length - files.length;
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
      </ul>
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
