// LLVM's tests, any list of passes, and the reducer.

import { type App, expect, openApp, test } from "./fixtures";

const TEST = `; RUN: opt -S -dxil-legalize -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
; RUN: opt -S -passes=instcombine,dxil-legalize %s | FileCheck %s --check-prefix=TWO
; RUN: llc %s --filetype=obj -o - | obj2yaml

define float @negate(float %x) {
; CHECK: fsub float -0.000000e+00, %x
; CHECK-NEXT: ret i32
; TWO: fsub
  %y = fneg float %x
  ret float %y
}
`;

const pane = (app: App) => app.page.getByRole("region", { name: "LLVM" });
const passNames = (app: App) => app.passes.locator(".name");

async function openTab(app: App, name: string) {
  await app.page.getByRole("button", { name: "LLVM", exact: true }).click();
  await pane(app).getByRole("tab", { name }).click();
  return pane(app).getByRole("tabpanel", { name });
}

test.use({ serviceWorkers: "allow" });

function overlapping(statements: number) {
  const body = Array.from({ length: statements }, (_, i) => `if (Out[${i}] > sum) sum = sum * 3 + Out[${i + 1}];`);
  return `RWBuffer<uint> Out : register(u0); RWBuffer<uint> Many[4] : register(u1); RWBuffer<uint> One : register(u3);
    [numthreads(1, 1, 1)] void main() { uint sum = 0;\n${body.join("\n")}\nMany[0][0] = sum; One[0] = sum; }`;
}

test("nothing of the pane is downloaded until it opens", async ({ context }) => {
  const requests: string[] = [];
  context.on("request", (request) => requests.push(request.url()));
  const app = await openApp(await context.newPage());
  await app.page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));
  expect(requests.filter((url) => url.includes("/llvm"))).toEqual([]);
  await expect((await openTab(app, "Pass list")).getByRole("checkbox").first()).toBeVisible();
  expect(requests.filter((url) => url.includes("/llvm"))).not.toEqual([]);
});

test("a pasted test offers its RUN lines, marks its checks and refreshes them", async ({ app }) => {
  await app.paste(TEST);
  const runs = pane(app).getByRole("radio");
  await expect(passNames(app)).toHaveText(["input", "dxil-legalize"]);
  await expect(app.flags).toHaveValue(/-mtriple=dxil-pc-shadermodel6.3-library/);
  await expect(app.lines(app.input, ".check-matched")).toHaveText([/CHECK: fsub/]);
  await expect(app.lines(app.input, ".check-failed")).toHaveText([/CHECK-NEXT: ret i32/]);

  await app.lines(app.input, ".check-matched").click();
  await expect(pane(app).locator("[aria-current]")).toContainText("%y = fsub float");
  await pane(app).getByRole("button", { name: "CHECK-NEXT on line 7: failed" }).click();
  await expect(pane(app).locator("[aria-current]")).toContainText("ret float %y");

  await runs.nth(2).click();
  await expect(pane(app).getByText("Not run: the command 'obj2yaml' is not built in.")).toBeVisible();
  await runs.nth(1).click();
  await expect(passNames(app)).toHaveText(["input", "instcombine", "dxil-legalize"]);
  await expect(app.lines(app.input, ".check-matched")).toHaveText([/TWO: fsub/]);

  await runs.nth(0).click();
  await pane(app).getByRole("button", { name: "Update checks" }).click();
  await expect(pane(app).getByText("Passed, with 4 checks.")).toBeVisible();
  await expect(app.source).toContainText("ret float [[Y]]");

  await app.paste("float4 main() : SV_Target { return 1; }");
  await expect(app.flags).toHaveValue(/^-T ps_6_\d$/);
  await expect(pane(app)).toBeHidden();
});

test("the gallery's test passes", async ({ app }) => {
  await app.openExample("A test with RUN and CHECK lines");
  await expect(pane(app).getByRole("img", { name: "passed" })).toHaveCount(2);
});

test("a stage becomes a test for the next pass", async ({ app }) => {
  await app.paste(overlapping(1).replace("u3", "u9"), "-T cs_6_0");
  await app.choosePass("codegen");
  await openTab(app, "Test");
  await pane(app).getByRole("button", { name: "Stage to test" }).click();
  await expect(passNames(app)).toHaveText(["input", "mem2reg"]);
  await expect(pane(app).getByText(/^Passed, with \d+ checks/)).toBeVisible();
});

test("passes are switched off, moved, repeated and added, and the link holds the list", async ({ app, context }) => {
  await app.paste(overlapping(1), "-T cs_6_0 -passes=mem2reg,inline,sroa");
  const editor = await openTab(app, "Pass list");
  await editor.getByRole("checkbox", { name: "sroa" }).uncheck();
  await editor.getByRole("button", { name: "Move inline up" }).click();
  await editor.getByRole("button", { name: "Repeat mem2reg" }).click();
  await app.choosePass("inline");
  await editor.getByRole("combobox").selectOption("print<dxil-resources>");
  const names = ["preprocess", "codegen", "inline", "print<dxil-resources>", "mem2reg", "mem2reg.2"];
  await expect(passNames(app)).toHaveText(names);
  await expect(app.ir.getByRole("group", { name: "What this pass printed" })).toContainText("Lower Bound: 3");

  const opened = await openApp(await context.newPage(), await app.share("Link"));
  await expect(passNames(opened)).toHaveText(names);
  await editor.getByRole("button", { name: "Back to the usual passes" }).click();
  await expect(editor.getByRole("checkbox", { name: "dxil-validate" })).toBeChecked();
});

test("editing from a stage keeps the rest of a list of passes", async ({ app }) => {
  await app.paste(overlapping(1), "-T cs_6_0 -passes=mem2reg,inline,sroa");
  await app.choosePass("mem2reg");
  await app.ir.getByRole("button", { name: "Edit from here" }).click();
  await expect(passNames(app)).toHaveText(["input", "inline", "sroa"]);
});

test("the reducer keeps an error, and its result opens", async ({ app }) => {
  await app.paste(overlapping(10), "-T cs_6_0");
  const reducer = await openTab(app, "Reduce");
  await reducer.getByRole("button", { name: "Keep this error" }).click();
  await expect(reducer.getByRole("status")).toHaveText(/^Reduced: from \d{3} to 1?\d instructions/, {
    timeout: 60_000,
  });
  await reducer.getByRole("button", { name: "Open the result" }).click();
  await expect(app.source).toContainText("target triple");
  await expect(app.validation).toContainText("resource Many at register 1 overlaps with resource One");
});

test("the reducer shows its progress, and can be cancelled", async ({ app }) => {
  await app.paste(overlapping(400), "-T cs_6_0");
  const reducer = await openTab(app, "Reduce");
  // It is cancelled from inside the page, where no delay lets it finish first.
  await reducer.evaluate((panel) => {
    const cancel = () => panel.querySelector<HTMLElement>("progress ~ button")?.click();
    const observer = new MutationObserver(() => panel.textContent.includes("Reducing: from") && cancel());
    observer.observe(panel, { subtree: true, childList: true, characterData: true });
  });
  await reducer.getByRole("button", { name: "Keep this error" }).click();
  await expect(reducer.getByRole("status")).toHaveText(/^Cancelled: from \d+ to/, { timeout: 60_000 });
  await expect(reducer.getByRole("button", { name: "Open the result" })).toBeVisible();
});
