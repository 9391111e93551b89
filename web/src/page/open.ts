// Opens files, folders and zips, each as a new document. What is no shader is refused, and changes nothing.

import { useEffect, useState } from "preact/hooks";
import type { EmbeddedSources } from "../api/types";
import { takeAsBaseline } from "../compare/baseline";
import { MANIFEST, readArchive } from "../documents/archive";
import type { Session } from "../documents/session";
import { firstShader, HEADER, SHADER } from "../folders/entries";
import { checkSize, type Folder } from "../folders/folder";
import { fromDrop, fromZip, pickFiles, pickFolder } from "../folders/sources";
import { readText } from "../model/decode";
import { quoted } from "../model/flags";
import { baseName, isSameFile, missingInclude, normalPath } from "../model/paths";
import { newState, type SourceFile, type State, toBase64 } from "../model/state";
import { sharedClient } from "../worker/client";

export function chooseFiles(session: Session): Promise<void> {
  return reporting(session, async () => openFiles(session, await pickFiles({ multiple: true })));
}

export function chooseFolder(session: Session): Promise<void> {
  return reporting(session, async () => {
    const folder = await pickFolder();
    if (folder) await openFolder(session, folder);
  });
}

/** What a drop would do: open a document, or on the Compare pane become side A. */
type Drop = "open" | "compare";

/** Takes what is dropped anywhere on the page, and tells what files that are being dragged over it would do. */
export function useDrop(session: Session): Drop | null {
  const [over, setOver] = useState<Drop | null>(null);
  useEffect(() => {
    const listener = (event: DragEvent) => {
      const { type, dataTransfer } = event;
      if (!dataTransfer?.types.includes("Files")) return;
      // A resource in the Run pane takes files for itself.
      if (event.target instanceof Element && event.target.closest("[data-takes-files]")) return setOver(null);
      // The editor would otherwise insert the file's text at the pointer.
      event.preventDefault();
      event.stopPropagation();
      const drop = event.target instanceof Element && event.target.closest(".pane-compare") ? "compare" : "open";
      setOver(type === "dragover" ? drop : null);
      if (type !== "drop") return;
      const files = [...dataTransfer.files];
      void reporting(session, async () => {
        if (drop === "compare" && files[0]) return takeAsBaseline(session.playground, files[0]);
        const folder = await fromDrop(dataTransfer);
        await (folder ? openFolder(session, folder) : openFiles(session, files));
      });
    };
    const abort = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, listener, { capture: true, signal: abort.signal });
    }
    return () => abort.abort();
  }, [session]);
  return over;
}

async function reporting({ playground }: Session, open: () => Promise<void>): Promise<void> {
  try {
    await open();
  } catch (error) {
    playground.notice.value = { text: `Nothing was opened. ${(error as Error).message}` };
  }
}

async function openFolder(session: Session, folder: Folder): Promise<void> {
  if (folder.has(MANIFEST)) return session.create(await readArchive(folder), folder.name);
  const path = await firstShader(folder);
  if (path === undefined) throw new Error(`${folder.name} has no file with the ending of a shader, such as .hlsl.`);
  session.create(newState("", { files: [await folder.read(path)] }), folder.name, { folder });
  session.playground.fitFlags();
}

interface Text extends SourceFile {
  /** Whether it is IR, or has an entry point. */
  isProgram: boolean;
}

/** Each zip and each compiled shader makes a document, and all source files together make one. */
async function openFiles(session: Session, files: File[]): Promise<void> {
  const { playground } = session;
  const texts: Text[] = [];
  const refusals: string[] = [];
  let hasOpened = false;
  for (const file of files) {
    try {
      const text = await openOrRead(session, file);
      if (text) texts.push(text);
      else hasOpened = true;
    } catch (error) {
      refusals.push((error as Error).message);
    }
  }

  const missing = missingInclude(playground.result.peek()?.trace?.summary.diagnostics ?? []);
  const included = [...texts.flatMap(({ text }) => includesOf(text)), ...(missing && !hasOpened ? [missing] : [])];
  const isIncluded = ({ name }: Text) => included.some((path) => isSameFile(baseName(path), name));
  const isSource = (file: Text) =>
    file.isProgram || isIncluded(file) || SHADER.test(file.name) || HEADER.test(file.name);
  refusals.push(
    ...texts.filter((file) => !isSource(file)).map(({ name }) => `${name} is not HLSL, LLVM IR or a compiled shader.`),
  );
  // The likeliest input comes first.
  const rank = (file: Text) =>
    4 * Number(isIncluded(file)) + 2 * Number(HEADER.test(file.name)) + Number(!file.isProgram);
  const sources = texts.filter(isSource).sort((a, b) => rank(a) - rank(b));
  const [input, ...others] = sources.map(({ name, text }) => ({ name, text }));

  const isAwaited = !hasOpened && missing !== null && sources.some(({ name }) => isSameFile(name, baseName(missing)));
  if (input && isAwaited && sources.every((file) => rank(file) > 1)) addIncludes(session, [input, ...others], missing);
  else if (input) session.create(newState("", { files: [input, ...others] }), input.name);
  if (input) playground.fitFlags();
  if (refusals.length === 0) return;
  const rest = refusals.length > 3 ? ` So it is with ${refusals.length - 3} more.` : "";
  playground.notice.value = {
    text: `${input || hasOpened ? "Not all was" : "Nothing was"} opened. ${refusals.slice(0, 3).join(" ")}${rest}`,
  };
}

/** Opens a zip or a compiled shader at once, and gives the text of anything else. */
async function openOrRead(session: Session, file: File): Promise<Text | null> {
  const { name } = file;
  if (/\.zip$/i.test(name)) {
    await openFolder(session, await fromZip(file));
    return null;
  }
  checkSize(name, file.size);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { language, entries, sources } = await sharedClient.identify(name, bytes);
  if (language !== "container")
    return { name, text: await readText(name, file), isProgram: language === "ir" || entries.length > 0 };
  const openBinary = () => session.create(newState("", { binary: { name, base64: toBase64(bytes) } }), name);
  if (sources) {
    session.create(stateOf(sources), `${name}, sources`);
    const action = { label: "Open the compiled shader", run: openBinary };
    session.playground.notice.value = {
      text: `These are the sources and flags in ${name}, compiled again here.`,
      action,
    };
  } else {
    openBinary();
  }
  return null;
}

function stateOf({ files, args }: EmbeddedSources): State {
  const sources = files.map(([path, text]) => ({ name: normalPath(path), text: text.replace(/\r\n?/g, "\n") }));
  return newState("", { files: sources as State["files"], flags: args.map(quoted).join(" ") });
}

function includesOf(text: string): string[] {
  return [...text.matchAll(/^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm)].map(([, path = ""]) => path);
}

/** Gives the open document the header that it lacks, and those that came with it. None of its files is replaced. */
function addIncludes({ playground }: Session, headers: SourceFile[], missing: string): void {
  const { files } = playground.state.peek();
  const folder = files[0].name.slice(0, -baseName(files[0].name).length);
  const placed = (name: string) => (isSameFile(name, baseName(missing)) ? missing : name);
  const added = headers
    .map(({ name, text }) => ({
      name: normalPath(/^([\\/]|\w:)/.test(placed(name)) ? placed(name) : folder + placed(name)),
      text,
    }))
    .filter(({ name }) => !files.some((file) => isSameFile(file.name, name)));
  playground.update({ files: [...files, ...added] });
  playground.notice.value = { text: `Added ${added.map(({ name }) => name).join(", ")} to this document.` };
}
