// The snippets that the Share dialog writes.

import { expect, test } from "vitest";
import { readMarker } from "../embed/marker";
import { type Appearance, DEFAULT_APPEARANCE, readAppearance, withSettings } from "../embed/options";
import { DEFAULT_VIEW, newState } from "../model/state";
import { elementSnippet, frameSnippet, markdownSnippet } from "./snippets";

const SITE = new URL("https://example.org/lab/");
const APPEARANCE: Appearance = { panes: ["ir", "metadata"], theme: "dark", isReadOnly: true, maxLines: 9 };

test("the element's snippet escapes markup and templates", () => {
  const files = [
    { name: "input", text: "</pre></script> &lt; {{ a }} {% b %}" },
    { name: '"><b>', text: "" },
  ] as const;
  const state = newState("", { files: [...files], flags: '-D A="<i>"' });
  expect(elementSnippet(state, DEFAULT_APPEARANCE, SITE).split("\n")).toEqual([
    "<div>",
    '<script type="module" src="https://example.org/lab/embed.js"></script>',
    '<dxil-playground args="-D A=&quot;&lt;i&gt;&quot;">',
    "<pre>",
    "&lt;/pre&gt;&lt;/script&gt; &amp;lt; &#123;{ a }} &#123;% b %}",
    "</pre>",
    '<pre data-name="&quot;&gt;&lt;b&gt;">&#10;',
    "</pre>",
    "</dxil-playground>",
    "</div>",
  ]);
});

test("a marked block reads back as what it was made from", () => {
  const view = { ...DEFAULT_VIEW, tab: "rootSignature", base: "sroa.2" } as const;
  const state = newState("// ```\nfloat x;", { flags: '-D A="b c"', stage: "scalarizer<load-store>", view });
  const [opening, ...lines] = markdownSnippet(state, APPEARANCE, false)?.split("\n") ?? [];
  expect([opening, lines.pop()]).toEqual(["````hlsl", "````"]);
  const marker = readMarker(lines.join("\n"));
  const attributes = (name: string) => marker?.attributes.get(name) ?? null;
  expect(withSettings(newState(marker?.source ?? ""), attributes)).toEqual(state);
  expect(readAppearance(attributes)).toEqual(APPEARANCE);
});

test("there is no block for what a block cannot hold", () => {
  const file = { name: "a", text: "" };
  for (const state of [newState("", { files: [file, file] }), newState("", { flags: `-D A="'"` })]) {
    expect(markdownSnippet(state, DEFAULT_APPEARANCE, false)).toBeNull();
  }
});

test("the frame's snippet has the appearance in its query", () => {
  expect(frameSnippet("#v1=abc", APPEARANCE, SITE)).toContain(
    'src="https://example.org/lab/embed.html?panes=ir+metadata&amp;theme=dark&amp;readonly=&amp;max-lines=9#v1=abc"',
  );
});
