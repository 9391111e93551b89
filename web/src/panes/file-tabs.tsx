// The tabs of the input and its included files, with the means to add, rename and remove one.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isSameFile } from "../model/playground";
import type { SourceFile, State } from "../model/state";
import { IconButton } from "../ui/controls";
import { Tabs } from "../ui/tabs";
import type { PaneProps } from "./links";

export function FileTabs({ playground, isReadOnly }: PaneProps & { isReadOnly: boolean }) {
  const [naming, setNaming] = useState<"new" | "open" | null>(null);
  const state = playground.state.value;
  const { files, view } = state;
  const open = files[view.file] ?? files[0];
  const findings = playground.verdict.value?.trace?.summary.diagnostics ?? [];
  const hasError = (name: string) => findings.some((f) => f.severity === "error" && isSameFile(f.file ?? "", name));
  const withFiles = (files: SourceFile[], file: number) => ({
    files: files as State["files"],
    view: { ...view, file },
  });

  function name(name: string) {
    if (naming === "new") playground.update(withFiles([...files, { name, text: "" }], files.length));
    else playground.update(withFiles(files.with(view.file, { ...open, name }), view.file));
  }

  if (naming) {
    const taken = files.filter((file) => naming === "new" || file !== open);
    const initial = naming === "new" ? "" : open.name;
    return <NameField initial={initial} taken={taken} onName={name} onDone={() => setNaming(null)} />;
  }
  return (
    <>
      {files.length > 1 && (
        <Tabs
          label="Files"
          tabs={files.map(({ name }) => ({ label: name, isFlagged: hasError(name) }))}
          chosen={files.indexOf(open)}
          onChoose={(file) => playground.updateView({ file })}
        />
      )}
      <span class="gap" />
      {!isReadOnly && open !== files[0] && (
        <>
          <IconButton icon="edit" label={`Rename ${open.name}`} onClick={() => setNaming("open")} />
          <IconButton
            icon="close"
            label={`Remove ${open.name}`}
            onClick={() => playground.load(withFiles(files.toSpliced(view.file, 1), 0), `Removed ${open.name}.`)}
          />
        </>
      )}
      {!isReadOnly && <IconButton icon="plus" label="Add a file to include" onClick={() => setNaming("new")} />}
    </>
  );
}

interface NameFieldProps {
  initial: string;
  taken: SourceFile[];
  onName(name: string): void;
  onDone(): void;
}

function NameField({ initial, taken, onName, onDone }: NameFieldProps) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);

  function onKeyDown({ key, currentTarget }: KeyboardEvent) {
    const input = currentTarget as HTMLInputElement;
    const name = input.value.trim();
    input.setCustomValidity(taken.some((file) => isSameFile(file.name, name)) ? "Another file has this name." : "");
    const isNamed = key === "Enter" && name !== "" && input.reportValidity();
    if (isNamed) onName(name);
    if (isNamed || key === "Escape")
      setTimeout(() => input.closest(".pane")?.querySelector<HTMLElement>(".cm-content")?.focus());
  }

  return (
    <input
      ref={field}
      class="mono gap"
      aria-label="File name"
      placeholder="common.hlsli, then Enter"
      defaultValue={initial}
      onKeyDown={onKeyDown}
      onBlur={onDone}
    />
  );
}
