// Reads the files that an author put in an element, or named with `src`.

import { readText } from "../model/decode";
import { INPUT_NAME, newState, type State, toBase64 } from "../model/state";
import { sharedClient } from "../worker/client";
import { blocksIn, codeOf } from "./code-blocks";
import { readMarker } from "./marker";
import { dedent } from "./dedent";

/** A block with `data-name` is a file to include, and the first without one is the input. */
export async function readContent(element: HTMLElement): Promise<State> {
  const blocks = blocksIn(element).map((block) => ({
    name: block.getAttribute("data-name"),
    path: block.getAttribute("data-path"),
    text: textOf(block),
  }));
  const includes = blocks.flatMap(({ name, text }) => (name ? [{ name, text }] : []));
  const inline = blocks.length > 0 ? blocks.find(({ name }) => !name)?.text : dedent(element.textContent);
  const src = element.getAttribute("src");
  const state = src ? await fetchInput(src) : newState(inline ?? "");
  const path = blocks.find(({ name }) => !name)?.path ?? INPUT_NAME;
  return { ...state, files: [{ ...state.files[0], name: path }, ...includes] };
}

/** A script is indented with the page's markup. In a `pre`, every space is meant. */
function textOf(block: Element): string {
  const code = codeOf(block);
  return block.matches("script") ? dedent(code) : (readMarker(code)?.source ?? code).replace(/\n$/, "");
}

async function fetchInput(src: string): Promise<State> {
  const response = await fetch(src).catch(() => null);
  if (!response?.ok) throw new Error(`${src} ${response ? `gave status ${response.status}` : "could not be fetched"}.`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const name = new URL(response.url).pathname.split("/").at(-1) ?? src;
  const { language } = await sharedClient.identify(name, bytes);
  if (language === "container") return newState("", { binary: { name, base64: toBase64(bytes) } });
  return newState((await readText(name, new Blob([bytes]))).trimEnd());
}
