// Running a shader in the page.

import { type App, expect, test } from "./fixtures";

const pane = (app: App) => app.page.getByRole("region", { name: "Run" });
const open = (app: App) => app.page.getByRole("button", { name: "Run", exact: true }).click();

const ENDLESS = `RWBuffer<uint> Out;
[numthreads(1, 1, 1)] void main() {
  while (Out[0] != 12345678) Out[1] = Out[1] + 1;
}`;

test("a prefix sum in group memory is right at the first and the last stage, and follows an edited input", async ({
  app,
}) => {
  await app.openExample("Prefix sum");
  const fields = pane(app).getByRole("group", { name: "Inputs" }).getByRole("textbox");
  const sums = pane(app).getByRole("group", { name: "Outputs" }).locator("td:last-child");
  await expect(fields).toHaveCount(16);
  await fields.nth(2).fill("1000");
  const values = await fields.evaluateAll((all: HTMLInputElement[]) => all.map(({ value }) => Number(value)));
  const expected = values.map((_, last) => `${values.slice(0, last + 1).reduce((sum, value) => sum + value)}`);

  for (const stage of ["codegen", (await app.passes.locator(".name").last().textContent()) ?? ""]) {
    await app.choosePass(stage);
    await expect(pane(app)).toContainText(`after ${stage}`);
    await expect(sums).toHaveText(expected);
  }
});

test("Check every pass marks each stage, until the source changes", async ({ app }) => {
  await app.openExample("Templates cost nothing");
  await open(app);
  await expect(pane(app).getByRole("group", { name: "Outputs" })).toContainText(/Element\s*re\s*im/);
  await pane(app).getByRole("button", { name: "Check every pass" }).click();
  await expect(app.passes.getByRole("option").last()).toContainText("same results");
  await expect(app.pass("preprocess")).toContainText("not run");
  await expect(app.passes).not.toContainText("different results");
  await expect(pane(app)).toContainText(/The results are the same at \d\d stages/);

  await app.retype("0.5", "2");
  await expect(app.passes).not.toContainText("same results");
});

test("a pixel shader's picture has the expected colours", async ({ app }) => {
  await app.paste(
    `float4 main(float2 uv : UV) : SV_Target {
  if (all(uv > 0.5)) discard;
  return float4(uv > 0.5, 0.2, 1);
}`,
    "-T ps_6_6",
  );
  await app.passes.press("End");
  await open(app);
  const picture = pane(app).getByRole("img");
  const corners = (canvas: HTMLCanvasElement) =>
    [0, canvas.height - 1].flatMap((y) =>
      [0, canvas.width - 1].map((x) => canvas.getContext("2d")?.getImageData(x, y, 1, 1).data.join(" ")),
    );
  await expect.poll(() => picture.evaluate(corners)).toEqual(["0 0 51 255", "255 0 51 255", "0 255 51 255", "0 0 0 0"]);
});

test("an endless loop ends with a message that names its line, and the page stays alive", async ({ app }) => {
  await app.paste(ENDLESS);
  await open(app);
  await expect(pane(app)).toContainText(/stopped\s*line 3 .*steps/, { timeout: 60_000 });
  await app.retype("while", "if");
  await expect(pane(app).getByRole("group", { name: "Outputs" })).toContainText("1 value written");
});

test("a long run shows progress and can be cancelled, and compiling goes on meanwhile", async ({ app }) => {
  await open(app);
  await pane(app).getByLabel("Million steps").fill("100000");
  await app.paste(ENDLESS);
  await expect(pane(app).getByRole("progressbar")).toBeVisible();
  await app.choosePass("dxil-op-lower");
  await expect(app.validation).toContainText("No findings at dxil-op-lower");
  await pane(app).getByRole("button", { name: "Cancel" }).click();
  await expect(pane(app)).toContainText("The run was cancelled.");
  await expect(pane(app).getByRole("progressbar")).toHaveCount(0);
});

test("a typed value is used exactly, or refused beside its field", async ({ app }) => {
  await app.paste(`cbuffer C { uint64_t big; int whole; float real; }; ByteAddressBuffer B;
RWStructuredBuffer<uint64_t> Big; RWBuffer<int> Whole; RWBuffer<float> Real; RWByteAddressBuffer Raw;
[numthreads(1, 1, 1)] void main() { Big[0] = big; Whole[0] = whole; Real[0] = real; Real[1] = asfloat(B.Load(0)); Raw.Store<int>(0, -5); }`);
  await app.passes.press("End");
  await open(app);
  const field = (name: string) => pane(app).getByRole("textbox", { name });
  const output = (name: string) => pane(app).getByRole("table", { name, exact: true }).locator("td:last-child");
  await expect(output("Raw")).toHaveText("-5or 4294967291, unsigned");

  await field("C big").fill("9007199254740993");
  await expect(output("Big")).toHaveText("9007199254740993");
  for (const [typed, shown] of [
    ["NaN", "NaN"],
    ["Infinity", "inf"],
    ["-0", "-0.0"],
  ] as const) {
    await field("C real").fill(typed);
    await expect(output("Real").first()).toHaveText(shown);
  }
  for (const typed of ["7.5", "3000000000"]) {
    await field("C whole").fill("12");
    await expect(output("Whole")).toHaveText("12");
    await field("C whole").fill(typed);
    await expect(field("C whole")).toHaveAccessibleDescription(/^Not used: it must be a whole number from -2147483648/);
    await expect(field("C whole")).not.toHaveClass("is-edited");
  }
  await field("B byte 0").fill("1.5");
  await expect(field("B byte 0")).toHaveAccessibleDescription(/a float's bits as 1\.5f/);
  await field("B byte 0").fill("1.5f");
  await expect(output("Real").last()).toHaveText("1.5");
});

test("a constant keeps its value when the cbuffer is reordered", async ({ app }) => {
  const source = (members: string) =>
    `cbuffer C { ${members} }; RWBuffer<int> Out;\n[numthreads(1, 1, 1)] void main() { Out[0] = a; Out[1] = b; }`;
  await app.paste(source("int a; int b;"));
  await open(app);
  await pane(app).getByRole("textbox", { name: "C a" }).fill("77");
  await app.paste(source("int b; int a;"));
  await expect(pane(app).getByRole("table", { name: "C" }).getByRole("rowheader")).toHaveText(["b", "a"]);
  await expect(pane(app).getByRole("table", { name: "Out" }).locator("td:last-child")).toHaveText(["77", /^\d$/]);
});

test("a picture shows the only output, whichever it is", async ({ app }) => {
  await open(app);
  for (const [semantic, colour] of [
    ["SV_Target1", "255 255 255 255"],
    ["SV_Depth", "255 255 255 255"],
  ]) {
    await app.paste(`float main() : ${semantic} { return 1; }`, "-T ps_6_6");
    await expect(pane(app).getByRole("figure")).toContainText(`${semantic}`);
    const corner = (canvas: HTMLCanvasElement) => canvas.getContext("2d")?.getImageData(0, 0, 1, 1).data.join(" ");
    await expect.poll(() => pane(app).getByRole("img").evaluate(corner)).toBe(colour);
  }
});
