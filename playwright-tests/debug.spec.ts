// The debugger, and the real inputs of a run.

import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import type { Locator } from "@playwright/test";
import { type App, dxilc, expect, openApp, test } from "./fixtures";

const pane = (app: App) => app.page.getByRole("region", { name: "Run" });
const press = (app: App, name: string | RegExp) => pane(app).getByRole("button", { name }).click();
const caption = (app: App) => pane(app).locator("figcaption");
const present = (app: App) => app.lines(app.input, ".is-present");
const beside = (app: App, text: string) => app.lines(app.input).filter({ hasText: text }).locator(".line-value");
const variable = (app: App, name: string) =>
  pane(app)
    .getByRole("table", { name: "Variables" })
    .getByRole("row")
    .filter({ has: app.page.getByRole("rowheader", { name, exact: true }) })
    .locator(".value > :first-child");

async function run(app: App, source: string, flags: string): Promise<void> {
  await app.paste(source, flags);
  await app.passes.press("End");
  await app.page.getByRole("button", { name: "Run", exact: true }).click();
}

async function fill(field: Locator, text: string): Promise<void> {
  await field.fill(text);
  await field.blur();
}

/** Where a pixel is in the picture on the screen. */
async function positionOf(app: App, x: number, y: number) {
  const position = await pane(app)
    .getByRole("img")
    .evaluate(
      (canvas: HTMLCanvasElement, [x, y]) => ({
        x: ((x + 0.5) * canvas.clientWidth) / canvas.width,
        y: ((y + 0.5) * canvas.clientHeight) / canvas.height,
      }),
      [x, y] as const,
    );
  return { position };
}

async function pointAt(app: App, x: number, y: number): Promise<void> {
  await pane(app)
    .getByRole("img")
    .hover(await positionOf(app, x, y));
}

function colourAt(app: App, x: number, y: number): Promise<string | undefined> {
  const read = (canvas: HTMLCanvasElement, [x, y]: readonly [number, number]) =>
    canvas.getContext("2d")?.getImageData(x, y, 1, 1).data.join(" ");
  return pane(app)
    .getByRole("img")
    .evaluate(read, [x, y] as const);
}

async function choose(app: App, resource: string, name: string, buffer: Buffer): Promise<void> {
  const choosing = app.page.waitForEvent("filechooser");
  await press(app, `Choose a file for ${resource}`);
  await (await choosing).setFiles({ name, mimeType: "", buffer });
}

async function expectAccessible({ page }: App): Promise<void> {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

const SUMS = `RWStructuredBuffer<int> Out;
int twice(int n) {
  int doubled = 2 * n;
  return doubled;
}
[numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  int sum = -10;
  for (uint i = 0; i < id; i++) {
    int term = twice(i + 1);
    sum += term;
  }
  Out[id] = sum;
}`;

test("a thread is stepped through in both directions, and its link opens at the same step", async ({
  app,
  context,
}) => {
  await run(app, SUMS, "-T cs_6_6");
  await press(app, /^Debug$/);
  await fill(pane(app).getByLabel("Thread x"), "3");
  await expect(variable(app, "id")).toHaveText("3");
  await expect(beside(app, "int sum")).toHaveAttribute("data-value", "sum = -10");

  await app.input.locator(".debug-gutter .cm-gutterElement").nth(8).click();
  await press(app, /^Run to a breakpoint/);
  await app.page.keyboard.press("F7");
  await expect(present(app)).toContainText("int term");
  await expect(variable(app, "sum")).toHaveText("-8");
  await expect(beside(app, "sum += term")).toHaveAttribute("data-value", "sum = -4");

  await app.page.keyboard.press("F11");
  await expect(variable(app, "n")).toHaveText("2");
  await expect(pane(app).getByRole("list", { name: "Call stack" }).getByRole("listitem")).toHaveText([
    /twice line 3/,
    /main line 9/,
  ]);
  await app.page.keyboard.press("Shift+F11");
  await expect(variable(app, "term")).toHaveText("4");
  await pane(app).getByRole("slider", { name: "Iteration" }).fill("2");
  await expect(variable(app, "term")).toHaveText("6");
  await expect(app.ir.locator('.line-value[data-value="2"]:not(.is-dim)').first()).toBeVisible();
  await app.page.keyboard.press("Alt+F10");
  await expect(present(app)).toContainText("int term");
  await expectAccessible(app);

  await pane(app).getByRole("tab", { name: "Wave" }).click();
  await pane(app).getByLabel("Variable", { exact: true }).selectOption("sum");
  await expect(pane(app)).toContainText("3 inactive, 1 active");
  await expect(pane(app).getByRole("table", { name: "Lanes" }).getByRole("row").last()).toContainText("active-4");
  await expectAccessible(app);

  const other = await openApp(await context.newPage(), await app.share("Link"));
  await expect(variable(other, "i")).toHaveText("2");
  await expect(present(other)).toContainText("int term");
});

test("a container is debugged in the source that it embeds", async ({ app }) => {
  await app.openFiles({
    "ball.dxil": dxilc(["examples/nan-hunt.hlsl", "-T", "ps_6_6", "-Zi", "-Qembed_debug", "-Od", "-Fo", "-"]),
  });
  await app.notice.getByRole("button", { name: "Open the compiled shader" }).click();
  await expect(app.input).toContainText("ball.dxil");
  await app.page.getByRole("button", { name: "Run", exact: true }).click();
  await press(app, "Go to the first");
  await expect(pane(app).locator(".is-present")).toContainText("return pow(facing, 12.5)");
  await expect(variable(app, "toEye")).toHaveText("(0, 0, -1)");
});

test("the gallery's NaN is marked, traced to its operation, drawn and mended", async ({ app }) => {
  await app.openExample("Hunt down a NaN");
  await expect.poll(() => colourAt(app, 90, 90)).toBe("255 0 255 255");
  await press(app, "Go to the first");
  const culprit = pane(app).getByRole("group", { name: "What this thread did wrong" });
  await expect(culprit).toContainText(/First NaN: .*\(-0\.\d+.*= NaN/);
  await culprit.getByRole("button").first().click();
  await expect(present(app)).toContainText("return pow(facing, 12.5)");
  await expect(variable(app, "facing")).toHaveText(/^-0\./);

  await pane(app).getByLabel("Expression to draw").fill("toEye + 1.2 * (normal > -9) - 1");
  await press(app, /^Draw$/);
  await expect.poll(() => colourAt(app, 64, 64)).toBe("51 51 0 255");
  await press(app, "Draw the outputs again");
  await app.retype("facing", "saturate(facing)");
  await expect(pane(app)).not.toContainText("NaN");
});

test("faults and printed lines lead to their threads", async ({ app }) => {
  const source = `RWStructuredBuffer<int> Out;
[numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  printf("thread %u", id);
  Out[id] = 1;
}`;
  await run(app, source, "-T cs_6_6");
  await expect(pane(app).getByRole("group", { name: "Printed" }).locator("p")).toHaveText(
    [0, 1, 2, 3].map((id) => `thread ${id}`),
  );
  await fill(pane(app).getByLabel("Out Elements"), "3");
  await press(app, "Debug thread 3, 0, 0 at line 4");
  await expect(present(app)).toContainText("Out[id] = 1");
  await expect(pane(app).getByRole("group", { name: "Printed so far" })).toContainText("thread 3");
});

test("an image is sampled as its sampler says, stays with the document, and is not replaced by a damaged one", async ({
  app,
}) => {
  const source = `Texture2D T; SamplerState S; float3 tint; float time;
float4 main(float2 uv : UV, out float depth : SV_Depth) : SV_Target {
  depth = time;
  return float4(T.Sample(S, float2(uv.x + 1, 0.5)).rgb + tint, 1);
}`;
  // A blue texel, and a red one.
  const png = readFileSync("core/texture/src/fixtures/palette.png");
  await run(app, source, "-T ps_6_6");
  await fill(pane(app).getByLabel("Pixels across"), "4");
  await pane(app).getByLabel("Colour of tint").fill("#003300");
  await choose(app, "T", "two.png", png);
  await expect(pane(app)).toContainText("two.png: 2 × 1, 2 mips, R8G8B8A8_UNORM");
  await expect.poll(() => colourAt(app, 0, 0)).toBe("255 51 0 255");
  await pane(app).getByText("linear, clamp").click();
  await pane(app).getByLabel("S Address").selectOption("wrap");
  await pointAt(app, 1, 2);
  await expect(caption(app)).toHaveText("1, 2: 0.25, 0.2, 0.75, 1");
  await expectAccessible(app);

  await app.drop("cut.png", png.subarray(0, 60), pane(app).getByRole("group", { name: "T", exact: true }));
  await expect(pane(app)).toContainText("Nothing was changed: 'cut.png': it is a damaged PNG file: it ends early.");
  await app.page.reload();
  await expect.poll(() => colourAt(app, 1, 2)).toBe("64 51 191 255");
  for (const channel of ["Red", "Blue"]) await press(app, channel);
  await fill(pane(app).getByLabel("White at"), "0.25");
  await expect.poll(() => colourAt(app, 1, 2)).toBe("204 204 204 255");
  const saving = app.page.waitForEvent("download");
  await press(app, "Save as DDS");
  expect(readFileSync(await (await saving).path()).readFloatLE(148 + 16)).toBe(0.25);

  await pane(app).getByLabel("Picture", { exact: true }).selectOption("SV_Depth");
  await pane(app).getByRole("slider", { name: "Slide $Globals time" }).fill("0.5");
  await pointAt(app, 0, 0);
  await expect(caption(app)).toHaveText("0, 0: 0.5");
  await press(app, "Count seconds in $Globals time");
  await expect
    .poll(async () => Number(await pane(app).getByRole("textbox", { name: "$Globals time" }).inputValue()))
    .toBeGreaterThan(0.5);
});

test("a table is edited by field, and one too large for a link goes in a zip", async ({ app }) => {
  const source = `struct Ball { float2 at; int mass; }; StructuredBuffer<Ball> Balls; RWBuffer<float> Out;
[numthreads(1, 1, 1)] void main() { Out[0] = Balls[1].at.y * Balls[1].mass; }`;
  const out = pane(app).getByRole("table", { name: "Out" }).locator("td:last-child");
  await run(app, source, "-T cs_6_6");
  await choose(app, "Balls", "balls.csv", Buffer.from(`mass,at.x,at.y\n${"3,0.5,2.5\n".repeat(7000)}`));
  await expect(out).toHaveText("7.5");
  await pane(app).getByRole("textbox", { name: "Balls [1].mass" }).fill("-2");
  await expect(out).toHaveText("-5.0");
  await expect(pane(app)).toContainText("balls.csv is too large for a link.");

  await app.page.getByRole("button", { name: "Share", exact: true }).click();
  const saving = app.page.waitForEvent("download");
  await app.page.getByRole("dialog").getByRole("button", { name: "Save it all as a zip" }).click();
  const zip = readFileSync(await (await saving).path());
  await app.page.keyboard.press("Escape");
  await press(app, "Unbind Balls");
  await expect(out).not.toHaveText("-5.0");
  await app.openFiles({ "balls.zip": zip });
  await expect(out).toHaveText("-5.0");
});

test("a vertex and a pixel shader draw a mesh, and a slow picture ends up whole", async ({ app }) => {
  const source = `float4 vertex(float3 p : POSITION) : SV_Position { return float4(0.5 * sign(p.xy), 0.5, 1); }
float4 pixel(float4 p : SV_Position) : SV_Target { return float4(p.xy, 0, 1); }`;
  await run(app, source, "-T vs_6_6 -E vertex");
  await press(app, "Draw with pixel");
  await pane(app).getByLabel("The mesh").selectOption("quad");
  await pointAt(app, 4, 4);
  await expect(caption(app)).toHaveText("4, 4: not drawn");
  await pane(app)
    .getByRole("img")
    .click(await positionOf(app, 64, 64));
  await expect(variable(app, "p")).toHaveText(/^\(6[345]\.5, 6[345]\.5, 0\.5, 1\)$/);
  await press(app, /^Debug$/);

  await pane(app).getByLabel("The vertex or mesh shader").selectOption("");
  await fill(pane(app).getByLabel("Pixels across"), "255");
  await fill(pane(app).getByLabel("Black at"), "0.5");
  await fill(pane(app).getByLabel("White at"), "255.5");
  const wrongPixels = (canvas: HTMLCanvasElement) => {
    const bytes = canvas.getContext("2d")?.getImageData(0, 0, 255, 255).data ?? [];
    return Array.from({ length: 255 * 255 }).filter(
      (_, at) => bytes[4 * at] !== at % 255 || bytes[4 * at + 1] !== Math.floor(at / 255),
    ).length;
  };
  await expect.poll(() => pane(app).getByRole("img").evaluate(wrongPixels)).toBe(0);
});
