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
  await expect(pane(app).getByRole("group", { name: "Outputs" })).toContainText("[0].re");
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
  await picture.waitFor();
  const corners = await picture.evaluate((canvas: HTMLCanvasElement) =>
    [0, canvas.height - 1].flatMap((y) =>
      [0, canvas.width - 1].map((x) => canvas.getContext("2d")?.getImageData(x, y, 1, 1).data.join(" ")),
    ),
  );
  expect(corners).toEqual(["0 0 51 255", "255 0 51 255", "0 255 51 255", "0 0 0 0"]);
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
