// The Input pane's bar: which file is open, with the means to add, rename, remove and compile one.

import { useState } from "preact/hooks";
import { baseName, isSameFile, normalPath } from "../model/paths";
import type { Playground } from "../model/playground";
import type { SourceFile, State } from "../model/state";
import { IconButton } from "../ui/controls";
import { NameField } from "../ui/name-field";
import { Tabs } from "../ui/tabs";
import { hasErrorIn } from "./findings";
import type { PaneProps } from "./links";

/** The most files that get tabs. More do not fit in the bar. */
export const MAX_TABS = 3;

export function FileTabs({ playground, isReadOnly, hasTree }: PaneProps & { isReadOnly: boolean; hasTree: boolean }) {
  const [naming, setNaming] = useState<"new" | SourceFile | null>(null);
  const { files, view } = playground.state.value;
  const open = files[view.file] ?? files[0];

  if (naming) {
    const oldName = naming === "new" ? "" : naming.name;
    const taken = [...files.map(({ name }) => name), ...(playground.folder.value?.paths.value ?? [])];
    const isTaken = (name: string) => taken.some((other) => other !== oldName && isSameFile(other, name));
    return (
      <NameField
        label="File name"
        placeholder="common.hlsli"
        initial={oldName}
        problemWith={(name) => (isTaken(name) ? "Another file has this name." : "")}
        onName={(name) => (naming === "new" ? addFile(playground, name) : renameFile(playground, oldName, name))}
        onDone={() => setNaming(null)}
      />
    );
  }
  return (
    <>
      <Chooser playground={playground} hasTree={hasTree} />
      {!isReadOnly && open !== files[0] && (
        <IconButton icon="play" label={`Compile ${open.name}`} onClick={() => playground.compileFile(open.name)} />
      )}
      {!isReadOnly && <IconButton icon="edit" label={`Rename ${open.name}`} onClick={() => setNaming(open)} />}
      {!isReadOnly && open !== files[0] && !(open.isFromDisk && playground.folder.value) && (
        <IconButton icon="close" label={`Remove ${open.name}`} onClick={() => removeFile(playground, open)} />
      )}
      {!isReadOnly && <IconButton icon="plus" label="Add a file to include" onClick={() => setNaming("new")} />}
    </>
  );
}

function Chooser({ playground, hasTree }: PaneProps & { hasTree: boolean }) {
  const { files, view } = playground.state.value;
  const choose = (file: number) => playground.updateView({ file });
  if (hasTree || files.length === 1) {
    const path = files[view.file]?.name ?? "";
    const name = baseName(path);
    return (
      <span class="path gap" title={path}>
        <span class="muted clipped">{path.slice(0, path.length - name.length)}</span>
        <span class="clipped">{name}</span>
      </span>
    );
  }
  return (
    <>
      {files.length <= MAX_TABS ? (
        <Tabs
          label="Files"
          tabs={files.map(({ name }) => ({ label: name, isFlagged: hasErrorIn(playground, name) }))}
          chosen={view.file}
          onChoose={choose}
        />
      ) : (
        <select class="quiet" aria-label="File" onChange={({ currentTarget }) => choose(currentTarget.selectedIndex)}>
          {files.map(({ name }, index) => (
            <option selected={index === view.file}>{name}</option>
          ))}
        </select>
      )}
      <span class="gap" />
    </>
  );
}

function setFiles(playground: Playground, files: SourceFile[], file: number): void {
  playground.update({ files: files as State["files"], view: { ...playground.state.peek().view, file } });
}

export function addFile(playground: Playground, name: string, text = ""): void {
  const { files } = playground.state.peek();
  setFiles(playground, [...files, { name: normalPath(name) || name, text }], files.length);
}

function renameFile(playground: Playground, oldName: string, name: string): void {
  const { files, view } = playground.state.peek();
  setFiles(
    playground,
    files.map((file) => (file.name === oldName ? { name, text: file.text } : file)),
    view.file,
  );
}

function removeFile(playground: Playground, file: SourceFile): void {
  setFiles(
    playground,
    playground.state.peek().files.filter((other) => other !== file),
    0,
  );
  const undo = () => playground.showFile(file.name) || addFile(playground, file.name, file.text);
  playground.notice.value = { text: `Removed ${file.name}.`, action: { label: "Undo", run: undo } };
}
