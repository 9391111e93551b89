// A document as a zip: its files at their paths, and a manifest with the rest. Opening it gives the document back.

import { normalPath } from "../model/paths";
import { fromBase64, type State, toBase64 } from "../model/state";
import { readDocument, writeDocument } from "../share/document";
import type { Folder } from "../folders/folder";

export const MANIFEST = "dxil-playground.json";

/** The stored format, with the `entry` of the zip that holds a file in place of its contents. */
interface Manifest {
  files: { name: string; entry: string }[];
  binary: { name: string; entry: string } | null;
  inputs?: object;
  /** The images and tables that the run is given. */
  attached?: { name: string; entry: string }[];
}

export async function writeArchive(state: State): Promise<Uint8Array> {
  const { strToU8, zipSync } = await import("fflate");
  const entries = new Map<string, Uint8Array>([[MANIFEST, new Uint8Array()]]);
  const add = (name: string, bytes: Uint8Array) => {
    // Unpacking must not write outside its folder, nor make what opening a folder skips.
    let entry =
      normalPath(name)
        .replace(/^\/|:/g, "")
        .replace(/(?<=^|\/)\./g, "_") || "_";
    while (entries.has(entry)) entry = `_${entry}`;
    entries.set(entry, bytes);
    return { name, entry };
  };
  const manifest: Manifest = {
    ...JSON.parse(writeDocument({ ...state, inputs: { ...state.inputs, files: {} } })),
    files: state.files.map(({ name, text }) => add(name, strToU8(text))),
    binary: state.binary && add(state.binary.name, fromBase64(state.binary.base64)),
    attached: Object.entries(state.inputs.files).map(([name, base64]) => add(name, fromBase64(base64))),
  };
  entries.set(MANIFEST, strToU8(JSON.stringify(manifest, null, 2)));
  return zipSync(Object.fromEntries(entries));
}

export async function readArchive(folder: Folder): Promise<State> {
  try {
    const manifest = JSON.parse((await folder.read(MANIFEST)).text) as Manifest;
    const files = await Promise.all(
      manifest.files.map(async ({ name, entry }) => ({ name, text: (await folder.read(entry)).text })),
    );
    const readBinary = async (entry: string) =>
      toBase64(new Uint8Array(await (await folder.file(entry)).arrayBuffer()));
    const binary = manifest.binary && { name: manifest.binary.name, base64: await readBinary(manifest.binary.entry) };
    const attached = (manifest.attached ?? []).map(async ({ name, entry }) => [name, await readBinary(entry)] as const);
    const inputs = { ...manifest.inputs, files: Object.fromEntries(await Promise.all(attached)) };
    return readDocument(JSON.stringify({ ...manifest, files, binary, inputs }));
  } catch (cause) {
    throw new Error(`${MANIFEST} in ${folder.name} is damaged, or names a file that is not there.`, { cause });
  }
}
