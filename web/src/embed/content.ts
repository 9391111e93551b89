// Reads the files that an author put in an element, or named with `src`.

import { readText } from "../model/decode";
import { INPUT_NAME, newState, type State, toBase64 } from "../model/state";
import { sharedClient } from "../worker/client";
import { blocksIn, codeOf } from "./code-blocks";
import { readMarker } from "./marker";
import { dedent } from "./dedent";

/** The blocks with `data-side="a"`, or the file that `src-a` names, are side A of a comparison. */
export async function readContent(element: HTMLElement): Promise<State> {
  const blocks = blocksIn(element);
  const ofA = blocks.filter((block) => block.getAttribute("data-side") === "a");
  const ofB = blocks.filter((block) => !ofA.includes(block));
  const state = await readSide(ofB, element.getAttribute("src"), blocks.length > 0 ? "" : dedent(element.textContent));
  const srcA = element.getAttribute("src-a");
  if (ofA.length === 0 && !srcA) return state;
  const { files, binary, flags } = await readSide(ofA, srcA, "");
  return { ...state, baseline: { files: binary ? null : files, binary, flags } };
}

/** A block with `data-name` is a file to include, and the first without one is the input. */
async function readSide(blocks: Element[], src: string | null, bareText: string): Promise<State> {
  const includes = blocks.flatMap((block) => {
    const name = block.getAttribute("data-name");
    return name ? [{ name, text: textOf(block) }] : [];
  });
  const input = blocks.find((block) => !block.getAttribute("data-name"));
  const state = src ? await fetchInput(src) : newState(input ? textOf(input) : bareText);
  const name = input?.getAttribute("data-path") ?? INPUT_NAME;
  return { ...state, files: [{ ...state.files[0], name }, ...includes] };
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
