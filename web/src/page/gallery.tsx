// The gallery of examples, grouped by what they teach.

import { useState } from "preact/hooks";
import type { SessionProps } from "../documents/dialog";
import { Dialog } from "../ui/dialog";
import { Empty } from "../ui/pane";
import { type Example, EXAMPLE_GROUPS } from "./examples";

export function Gallery({ session, onClose }: SessionProps & { onClose(): void }) {
  const [search, setSearch] = useState("");
  const matches = ({ title, state }: Example) =>
    `${title} ${state.flags} ${state.files[0].text}`.toLowerCase().includes(search.trim().toLowerCase());
  const groups = EXAMPLE_GROUPS.map(({ group, examples }) => ({ group, examples: examples.filter(matches) })).filter(
    ({ examples }) => examples.length > 0,
  );

  function open({ title, state }: Example) {
    const { wrap, fold } = session.playground.state.peek().view;
    session.create({ ...state, view: { ...state.view, wrap, fold } }, title, { isExample: true });
    onClose();
  }

  return (
    <Dialog title="Examples" isWide onClose={onClose}>
      <input
        type="search"
        class="gallery-search"
        aria-label="Search examples"
        placeholder="Search titles and code"
        autofocus
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
        onKeyDown={(event) => {
          const first = groups[0]?.examples[0];
          if (event.key !== "Enter" || !first) return;
          event.preventDefault();
          open(first);
        }}
      />
      {groups.length === 0 && <Empty>No example mentions that.</Empty>}
      {groups.map(({ group, examples }) => (
        <div key={group} class="gallery-group">
          <h3>{group}</h3>
          <ul>
            {examples.map((example) => (
              <li key={example.title}>
                <button onClick={() => open(example)}>
                  <strong>{example.title}</strong> <span class="badge">{example.isIr ? "LLVM IR" : "HLSL"}</span>
                  <span class="lesson">{example.lesson}</span>
                </button>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </Dialog>
  );
}
