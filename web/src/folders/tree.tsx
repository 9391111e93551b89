// The Files pane: the document's files and those of its folder, as a tree with search.

import { useComputed } from "@preact/signals";
import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { SessionProps } from "../documents/dialog";
import type { Session } from "../documents/session";
import { pathKey } from "../model/paths";
import type { Playground } from "../model/playground";
import { Icon, IconButton, Link } from "../ui/controls";
import { usePaged } from "../ui/paged";
import { Empty, Pane } from "../ui/pane";
import { count } from "../ui/text";
import { findEntries, HEADER, SHADER } from "./entries";
import type { Folder } from "./folder";
import { followDisk } from "./follow";
import { matches, type TreeRow, treeRows } from "./rows";
import { pickFolder } from "./sources";

/** Up to so many files, every folder starts open. */
const FEW_FILES = 24;
const FIRST_ROWS = 400;

/** A list that stays the same object while its items do, so that typing does not redraw the tree. */
function useStableList(read: () => string[]): string[] {
  const joined = useComputed(() => read().join("\n")).value;
  return useMemo(() => joined.split("\n").filter(Boolean), [joined]);
}

export function FilesPane({ session }: SessionProps) {
  const { playground } = session;
  const folder = playground.folder.value;
  const [search, setSearch] = useState("");
  const [onlyEntries, setOnlyEntries] = useState(false);
  const [toggled, setToggled] = useState(new Map<string, boolean>());
  const held = useStableList(() => playground.state.value.files.map(({ name }) => name));
  const open = useComputed(() => playground.state.value.files[playground.state.value.view.file]?.name ?? "").value;
  const inFolder = folder?.paths.value;
  const stages = folder?.stages.value;

  useEffect(() => {
    if (!folder) return;
    const abort = new AbortController();
    void followDisk(folder, playground, abort.signal);
    return () => abort.abort();
  }, [folder]);
  useEffect(() => {
    const abort = new AbortController();
    if (folder) void findEntries(folder, playground, abort.signal);
    return () => abort.abort();
  }, [folder, inFolder]);

  const paths = useMemo(
    () => [...new Set([...held, ...(inFolder ?? []).filter((path) => SHADER.test(path) || HEADER.test(path))])],
    [held, inFolder],
  );
  const isFiltered = search.trim() !== "" || onlyEntries;
  const isExpanded = (path: string) =>
    toggled.get(path) ??
    (isFiltered || paths.length <= FEW_FILES || open.startsWith(path) || held[0]?.startsWith(path) === true);
  const rows = useMemo(() => {
    const listed = paths.filter((path) => matches(path, search) && (!onlyEntries || stages?.get(path)?.length));
    return treeRows(listed, isExpanded);
  }, [paths, search, onlyEntries, onlyEntries && stages, toggled, open]);

  function choose({ path, isFolder }: TreeRow) {
    if (isFolder) setToggled(new Map(toggled).set(path, !isExpanded(path)));
    else void chooseFile(playground, path);
  }

  function filter(change: () => void) {
    change();
    setToggled(new Map());
  }

  const bar = (
    <>
      <input
        type="search"
        aria-label="Search files"
        placeholder="Search"
        value={search}
        onInput={({ currentTarget }) => filter(() => setSearch(currentTarget.value))}
        onKeyDown={({ key }) => {
          const first = rows.find(({ isFolder }) => !isFolder);
          if (key === "Enter" && first) choose(first);
        }}
      />
      {folder && (
        <IconButton
          icon="filter"
          label="Only files with entry points"
          isPressed={onlyEntries}
          onClick={() => filter(() => setOnlyEntries(!onlyEntries))}
        />
      )}
    </>
  );
  return (
    <Pane name="Files" bar={bar}>
      <Tree {...{ playground, rows, open, isExpanded }} input={held[0]} onChoose={choose} />
      {folder ? <Totals folder={folder} files={paths.length} /> : <Reconnect session={session} />}
    </Pane>
  );
}

/** A file with entry points is compiled, unless the input includes it. Any other is only shown. */
async function chooseFile(playground: Playground, path: string): Promise<void> {
  if (!playground.showFile(path)) await playground.readFromFolder([path]);
  if (!playground.showFile(path)) return;
  playground.showPane("input");
  const isUsed = playground.result.peek()?.trace?.summary.files.some((used) => pathKey(used) === pathKey(path));
  const stages = playground.folder.peek()?.stages.peek().get(path);
  if (!isUsed && (stages ? stages.length > 0 : SHADER.test(path))) playground.compileFile(path);
}

interface TreeProps {
  playground: Playground;
  rows: TreeRow[];
  /** The paths of the file in the editor, and of the one that is compiled. */
  open: string;
  input: string | undefined;
  isExpanded(path: string): boolean;
  onChoose(row: TreeRow): void;
}

function Tree({ playground, rows, open, input, isExpanded, onChoose }: TreeProps) {
  const id = useId();
  const tree = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState<string | null>(null);
  const at = Math.max(
    0,
    rows.findIndex(({ path }) => path === (cursor ?? open)),
  );
  const [listed, more] = usePaged(rows, FIRST_ROWS, at + 1);
  const summary = () => playground.result.value?.trace?.summary;
  const used = new Set(useStableList(() => summary()?.files.map(pathKey) ?? []));
  const errors = () => summary()?.diagnostics.filter(({ severity }) => severity === "error") ?? [];
  const faulty = new Set(useStableList(() => errors().map(({ file }) => pathKey(file ?? ""))));
  const edited = new Set(
    useStableList(() => playground.state.value.files.filter((file) => !file.isFromDisk).map(({ name }) => name)),
  );
  const folder = playground.folder.value;

  useLayoutEffect(() => setCursor(null), [open]);
  useLayoutEffect(() => tree.current?.children[at]?.scrollIntoView({ block: "nearest" }), [rows[at]?.path]);

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[at];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const isOpenFolder = row.isFolder && isExpanded(row.path);
    const parent = rows.findLastIndex((other, index) => index < at && other.depth < row.depth);
    const moves: Record<string, number> = {
      ArrowUp: at - 1,
      ArrowDown: at + 1,
      ArrowRight: at + Number(isOpenFolder),
      ArrowLeft: parent,
      Home: 0,
      End: rows.length - 1,
    };
    const toggleKey = row.isFolder && (isOpenFolder ? "ArrowLeft" : "ArrowRight");
    if (["Enter", " ", toggleKey].includes(event.key)) onChoose(row);
    else if (event.key in moves) setCursor((rows[moves[event.key] ?? at] ?? row).path);
    else return;
    event.preventDefault();
  }

  if (rows.length === 0)
    return (
      <div class="scroll">
        <Empty>No file fits.</Empty>
      </div>
    );
  return (
    <div class="scroll">
      <div
        ref={tree}
        class="tree"
        role="tree"
        aria-label="Files"
        aria-activedescendant={`${id}-${at}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {listed.map((row, index) => {
          const { path, label, depth, isFolder } = row;
          const key = pathKey(path);
          return (
            <div
              key={path}
              id={`${id}-${index}`}
              role="treeitem"
              class={faulty.has(key) ? "error" : isFolder || used.has(key) ? undefined : "muted"}
              style={{ "--depth": depth }}
              title={path}
              aria-level={depth + 1}
              aria-expanded={isFolder ? isExpanded(path) : undefined}
              aria-selected={path === open}
              data-cursor={index === at || undefined}
              onClick={() => {
                setCursor(path);
                onChoose(row);
              }}
            >
              {isFolder && <Icon name={isExpanded(path) ? "down" : "right"} />}
              <span class="name">{path === input ? <strong>{label}</strong> : label}</span>
              {folder?.has(path) && edited.has(path) && <span class="warning">edited</span>}
              <span class="effect">{faulty.has(key) ? "!" : folder?.stages.value.get(path)?.join(" ")}</span>
            </div>
          );
        })}
      </div>
      {more}
    </div>
  );
}

function Totals({ folder, files }: { folder: Folder; files: number }) {
  const shaders = useMemo(() => folder.paths.value.filter((path) => SHADER.test(path)), [folder.paths.value]);
  const stages = folder.stages.value;
  const isSearching = shaders.some((path) => !stages.has(path));
  const found = shaders.filter((path) => stages.get(path)?.length).length;
  return (
    <p class="totals">
      <span>{count(files, "file")}</span>
      <span>{isSearching ? `${found} so far` : found} with entry points</span>
    </p>
  );
}

function Reconnect({ session }: SessionProps) {
  const link = session.label.value.folder;
  return (
    link && (
      <p class="totals">
        <span>
          These are the files that were read. <Link onClick={() => reconnect(session)}>Open {link.name} again</Link>
        </span>
      </p>
    )
  );
}

async function reconnect(session: Session): Promise<void> {
  const { id, folder: link } = session.label.peek();
  try {
    const folder = (link && (await session.folders.find(link, true))) ?? (await pickFolder());
    if (folder && id === session.label.peek().id) session.connect(folder);
  } catch (error) {
    session.playground.notice.value = { text: (error as Error).message };
  }
}
