// The gallery of examples, grouped by what they teach.

import { useState } from "preact/hooks";
import type { PaneProps } from "../panes/links";
import { Dialog } from "../ui/dialog";
import { Empty } from "../ui/pane";
import { type Example, EXAMPLE_GROUPS } from "./examples";

export function Gallery({ playground, onClose }: PaneProps & { onClose(): void }) {
  const [search, setSearch] = useState("");
  const matches = ({ title, state }: Example) =>
    `${title} ${state.flags} ${state.files[0].text}`.toLowerCase().includes(search.trim().toLowerCase());
  const groups = EXAMPLE_GROUPS.map(({ group, examples }) => ({ group, examples: examples.filter(matches) })).filter(
    ({ examples }) => examples.length > 0,
  );

  function open({ title, state }: Example) {
    const { files, view } = playground.state.peek();
    const isExample = EXAMPLE_GROUPS.some(({ examples }) => examples.some(({ state }) => state.files === files));
    const { wrap, fold } = view;
    playground.load({ ...state, view: { ...state.view, wrap, fold } }, isExample ? undefined : `Opened “${title}”.`);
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
