// A state as the fragment of a link: `#v1=`, then its document, compressed with zlib, in URL-safe base64.

import { fromBase64, type State, toBase64 } from "../model/state";
import { checkVersion, DAMAGED, FORMAT_VERSION, readDocument, FormatError, writeDocument } from "./document";

/**
 * The limit on a link's document. A short link can expand a thousandfold, and must not be able to exhaust the reader's
 * memory.
 */
const MAX_MEGABYTES = 32;

export async function writeFragment(state: State): Promise<string> {
  const packed = new Blob([writeDocument(state)]).stream().pipeThrough(new CompressionStream("deflate"));
  const base64 = toBase64(new Uint8Array(await new Response(packed).arrayBuffer()));
  return `#v${FORMAT_VERSION}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Rejects with `FormatError`. */
export async function readFragment(fragment: string): Promise<State> {
  // Mail programs encode the equals sign, and chat programs take the punctuation after a link for a part of it.
  const [, version, payload = ""] = /^#v(\d+)(?:=|%3D)([\w-]*)/i.exec(fragment) ?? [];
  if (!version) throw new FormatError("it is not a link to a shader");
  checkVersion(Number(version));
  try {
    return readDocument(await expand(fromBase64(payload.replaceAll("-", "+").replaceAll("_", "/"))));
  } catch (error) {
    throw error instanceof FormatError ? error : new FormatError(DAMAGED);
  }
}

async function expand(packed: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0; size <= MAX_MEGABYTES << 20;) {
    const { value } = await reader.read();
    if (!value) return new Blob(chunks).text();
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  throw new FormatError(`it expands past the limit of ${MAX_MEGABYTES} MB`);
}
