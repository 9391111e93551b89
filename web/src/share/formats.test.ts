// Links and stored documents, of every version.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { DEFAULT_VIEW, newState, toBase64 } from "../model/state";
import { FORMAT_VERSION, readDocument, FormatError, writeDocument } from "./document";
import { readFragment, writeFragment } from "./link";

/** Never change a fixture: each stands for the links and drafts that people already have. */
const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").trim();

/** What the fixtures of every version hold. */
const STATE = newState("", {
  files: [
    {
      name: "input",
      text: '#include "scale.hlsli"\n// naïve 影 🌓\nRWBuffer<float> Out;\n[numthreads(1, 1, 1)] void main() { Out[0] = SCALE * N; }\n',
    },
    { name: "scale.hlsli", text: "#define SCALE 2.5\n" },
  ],
  flags: "-T cs_6_6 -D N=3",
  stage: "dxil-op-lower",
  view: { ...DEFAULT_VIEW, file: 1, tab: "registers", diff: true, base: "codegen", wrap: false, fold: true },
});

const linkTo = (json: string) => `#v1=${deflateSync(json).toString("base64url")}`;
const FILES = [{ name: "input", text: "x" }];

describe.each(Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1))("format %i", (version) => {
  test("its link opens", async () => expect(await readFragment(fixture(`v${version}.link`))).toEqual(STATE));
  test("its draft opens", () => expect(readDocument(fixture(`v${version}.draft`))).toEqual(STATE));
});

test("any state comes back from its link and its draft", async () => {
  const binary = { name: "a b.dxil", base64: toBase64(Uint8Array.from({ length: 256 }, (_, byte) => byte)) };
  for (const state of [STATE, newState(""), newState("\0\r\n\ud800</script>{{ x }}", { binary })]) {
    const fragment = await writeFragment(state);
    expect(fragment).toMatch(/^#v1=[\w-]+$/);
    expect(await readFragment(fragment)).toEqual(state);
    expect(readDocument(writeDocument(state))).toEqual(state);
  }
});

test("a layout, a pointer, a note and a comparison come back from a link", async () => {
  const state = newState("x", {
    view: {
      ...DEFAULT_VIEW,
      exact: true,
      tool: "compare",
      layout: { preset: "writing", collapsed: ["ir"], maximised: "details" },
    },
    pointer: { lines: [3, 5], instruction: 2 },
    note: "Look <here>",
    baseline: { files: [{ name: "input", text: "y" }], binary: null, flags: "-Od" },
  });
  expect(await readFragment(await writeFragment(state))).toEqual(state);
});

test("a document of release 0.1.0 keeps its Run pane open", () => {
  expect(readDocument(JSON.stringify({ version: 1, files: FILES, view: { run: true } })).view.tool).toBe("run");
});

test("a link survives what mail and chat programs do to it", async () => {
  const link = fixture("v1.link");
  for (const mangled of [`${link}).`, link.replace("=", "%3D")]) expect(await readFragment(mangled)).toEqual(STATE);
});

test("a link that is cut short or altered is refused", async () => {
  const link = fixture("v1.link");
  for (let at = 4; at < link.length - 1; at += 7) {
    await expect(readFragment(link.slice(0, at))).rejects.toThrow("damaged or cut short");
    const altered = link.slice(0, at) + (link[at] === "A" ? "B" : "A") + link.slice(at + 1);
    await expect(readFragment(altered)).rejects.toThrow(FormatError);
  }
});

test("each refusal says why", async () => {
  await expect(readFragment("#installation")).rejects.toThrow("not a link to a shader");
  await expect(readFragment("#v99=abc")).rejects.toThrow("format 99, which needs a newer release");
});

test("a link cannot expand without bound", { timeout: 60_000 }, async () => {
  await expect(readFragment(linkTo(" ".repeat(33 << 20)))).rejects.toThrow("limit of 32 MB");
});

test.each([
  null,
  "text",
  { files: FILES },
  { version: 1, files: [] },
  { version: 1, files: [{ name: "input", text: 3 }] },
  { version: 1, files: FILES, flags: ["-T"] },
  { version: 1, files: FILES, binary: { name: "a", base64: "!" } },
])("the document %j is refused", (document) => {
  expect(() => readDocument(JSON.stringify(document))).toThrow(FormatError);
});

test("unknown fields are ignored, and a senseless view gets the defaults", () => {
  const view = {
    file: 7,
    tab: "gone",
    diff: "no",
    base: 3,
    later: true,
    tool: "gone",
    layout: { preset: 1, collapsed: ["gone"], maximised: [] },
  };
  const pointer = { lines: [0, 1e99], instruction: -1 };
  expect(readDocument(JSON.stringify({ version: 1, files: FILES, view, pointer, note: 5, later: 1 }))).toEqual(
    newState("x"),
  );
});
