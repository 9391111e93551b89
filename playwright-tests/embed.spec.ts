// The element, marked code blocks and the iframe, in pages on another origin than the site's.

import AxeBuilder from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";
import { App, dxilc } from "./fixtures";
import { article, documentedPolicy, test } from "./sites";

const shader = (value: number) => `float main() : SV_Target { return ${value}; }`;
const embed = (attributes: string, source = shader(1)) =>
  `<dxil-playground args="-T ps_6_0" ${attributes}><script type="text/plain">${source}</script></dxil-playground>`;

const embeds = (page: Page) => page.locator("dxil-playground");
const pane = (embed: Locator, name: string) => embed.getByRole("region", { name, exact: true });
const source = (embed: Locator) => embed.getByRole("textbox", { name: "Source" });
const height = async (embed: Locator) => (await embed.boundingBox())?.height ?? 0;

async function settle(embed: Locator): Promise<void> {
  await embed.evaluate((element) => element.scrollIntoView());
  await embed.locator(".embed[aria-busy=false]").waitFor();
}

test("ten embeds load nothing before scrolling, and then share one worker and one wasm", async ({
  page,
  site,
  publish,
}) => {
  const ten = Array.from({ length: 10 }, (_, index) => embed('panes="input ir validation"', shader(index + 100)));
  await page.goto(publish("ten", article(site, "<p>Text</p>".repeat(100) + ten.join(""))), {
    waitUntil: "networkidle",
  });
  expect(await page.evaluate(() => customElements.get("dxil-playground") !== undefined)).toBe(true);
  expect(site.requests.filter((path) => /wasm|worker|mount/.test(path))).toEqual([]);

  for (const [index, element] of (await embeds(page).all()).entries()) {
    await settle(element);
    await expect(source(element)).toHaveText(shader(index + 100));
    await expect(pane(element, "Validation")).toContainText("Compiled for ps_6_0");
  }
  const parts = () => site.requests.flatMap((path) => /dxil_([a-z]+).*\.wasm$/.exec(path)?.[1] ?? []);
  await expect.poll(parts).toEqual(["first", "rest"]);
  await expect.poll(() => page.workers().length).toBe(1);
});

test("the author's choices hold, and can change later", async ({ page, site, publish }) => {
  await page.goto(publish("a", article(site, embed('pass="codegen" panes="input ir" theme="dark" readonly'))));
  const element = embeds(page);
  await settle(element);
  await expect(element.getByRole("combobox", { name: "Pass", exact: true })).toHaveValue("codegen");
  await expect(element.getByRole("region")).toHaveCount(2);
  await expect(element.locator(".embed")).toHaveCSS("color-scheme", "dark");
  await source(element).pressSequentially("oops");
  await expect(source(element)).toHaveText(shader(1));
  expect((await new AxeBuilder({ page }).include("dxil-playground").analyze()).violations).toEqual([]);

  await element.evaluate((element) => {
    element.setAttribute("panes", "metadata");
    element.setAttribute("tab", "root-signature");
  });
  await expect(element.getByRole("region")).toHaveCount(1);
  await expect(element.getByRole("tab", { selected: true })).toHaveText("Root signature");
});

test("it grows with the reader's edits, shows their errors, and takes them to the playground", async ({
  page,
  site,
  publish,
}) => {
  await page.goto(publish("a", article(site, embed('panes="input" pass="codegen"'))));
  const element = embeds(page);
  await settle(element);
  const before = await height(element);
  expect(before).toBeLessThan(120);
  await page.evaluate(() => addEventListener("keydown", ({ key }) => key === "/" && alert("the page's search")));
  await source(element).press("End");
  await page.keyboard.type("\n\n// mine");
  await expect.poll(() => height(element)).toBeGreaterThan(before + 30);
  await page.keyboard.insertText("\nfloat x = missing;");
  await expect(pane(element, "Validation")).toContainText("missing");

  // Frameworks move elements about.
  await element.evaluate((element) => document.body.prepend(element));
  await expect(pane(element, "Validation")).toContainText("missing");

  const opened = page.context().waitForEvent("page");
  await element.getByRole("link", { name: "Open in playground" }).click();
  const app = new App(await opened);
  await expect(app.source).toContainText("// mine");
  await expect(app.flags).toHaveValue("-T ps_6_0");

  await element.getByRole("button", { name: "Undo my edits" }).click();
  await expect(source(element)).toHaveText(shader(1));
});

test("styles leak neither in nor out, and the theme follows the page", async ({ page, site, publish }) => {
  const loud = "* { letter-spacing: 9px; text-transform: uppercase; font: italic 40px/3 serif; color: red !important }";
  publish("page.css", `${loud} .bar, section { display: none } html { color-scheme: dark }`);
  const body = `<link rel="stylesheet" href="page.css"><p class="pane unseen">Outside</p>${embed("")}`;
  await page.goto(publish("a", article(site, body), `${documentedPolicy(site)}; style-src 'self'`));
  await settle(embeds(page));
  const line = embeds(page).locator(".cm-line").first();
  const expected = { "letter-spacing": "normal", "text-transform": "none", "font-style": "normal" };
  for (const [property, value] of Object.entries(expected)) await expect(line).toHaveCSS(property, value);
  await expect(line).toHaveCSS("color", "rgb(223, 227, 234)");
  await expect(page.getByText("Outside")).toHaveCSS("position", "static");
  expect(await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length)).toBe(1);
});

test("src takes text or a compiled shader, and a failure leaves the fallback", async ({ page, site, publish }) => {
  publish("a.hlsl", '#include "b.h"\r\nfloat main() : SV_Target { return B; }');
  publish("fog.dxil", dxilc(["examples/fog.hlsl", "-T", "cs_6_6", "-Fo", "-"]));
  const body = `
    <dxil-playground src="a.hlsl" args="-T ps_6_0" panes="validation"><pre data-name="b.h">#define B 2</pre></dxil-playground>
    <dxil-playground src="fog.dxil" panes="metadata"></dxil-playground>
    <dxil-playground src="gone.hlsl"><pre>fallback</pre></dxil-playground>`;
  await page.goto(publish("a", article(site, body), `${documentedPolicy(site)} 'self'`));
  await expect(embeds(page).nth(0)).toContainText("Compiled for ps_6_0");
  await expect(pane(embeds(page).nth(1), "Metadata")).toContainText("cs_6_6");
  await expect(embeds(page).nth(2).getByRole("status")).toContainText("gone.hlsl gave status 404");
  await expect(page.getByText("fallback")).toBeVisible();
});

const MARKED = `<span>// dxil-playground args=&quot;-T ps_6_0&quot; panes='input validation' onclick="alert(1)"</span>`;

/** As Markdown, Sphinx with inline line numbers, MkDocs with a table of them, and Prism write a block. */
const BLOCKS = [
  `<pre><code class="language-hlsl">${MARKED}\n${shader(1)}\n</code></pre>`,
  `<div class="highlight-hlsl"><div class="highlight"><pre><span class="linenos">1</span>${MARKED}\n<span class="linenos">2</span>${shader(1)}</pre></div></div>`,
  `<div class="highlight"><table><tr><td class="linenos"><pre>1\n2</pre></td><td><div><pre><button>Copy</button><code>${MARKED}\n${shader(1)}</code></pre></div></td></tr></table></div>`,
  `<pre class="prism-code"><code><span>${MARKED}<br></span><span>${shader(1)}<br></span></code></pre>`,
];

test("marked code blocks are upgraded, later ones too", async ({ page, site, publish }) => {
  await page.goto(publish("a", article(site, `${BLOCKS.join("")}<pre>npx dxil-playground</pre>`)));
  await page.evaluate(() => {
    const block = document.querySelector("pre")?.cloneNode(true);
    if (block) document.body.append(block);
  });
  await expect(embeds(page)).toHaveCount(BLOCKS.length + 1);
  for (const element of await embeds(page).all()) {
    await settle(element);
    await expect(source(element)).toHaveText(shader(1));
    await expect(pane(element, "Validation")).toContainText("Compiled for ps_6_0");
    await expect(element).not.toHaveAttribute("onclick");
  }
  await expect(page.locator("pre:visible")).toHaveText(["npx dxil-playground"]);
});

test("a broken frame says so", async ({ page, site }) => {
  await page.goto(`${site.url}embed.html#v1=broken`);
  await expect(page.getByRole("alert")).toContainText("damaged or cut short");
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("the manual's examples show as code", async ({ page, site }) => {
    await page.goto(`${site.url}manual/`);
    await expect(page.getByText("Wave[id] = sin(id * 0.1);")).toBeVisible();
  });
});
