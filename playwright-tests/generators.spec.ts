// Share's HTML, pasted into pages that MkDocs and Sphinx with MyST then build.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { newState, type State } from "../web/src/model/state";
import { readFragment, writeFragment } from "../web/src/share/link";
import { expect, openApp } from "./fixtures";
import { test } from "./sites";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const PACKAGES = ["mkdocs==1.6.1", "myst-parser==5.2.1"];
const ENVIRONMENT = resolve("target", "python", PACKAGES.join("+"));
const PYTHON = join(ENVIRONMENT, process.platform === "win32" ? "Scripts" : "bin", "python");

test.beforeAll(() => {
  test.setTimeout(600_000);
  const stamp = join(ENVIRONMENT, "installed");
  if (existsSync(stamp)) return;
  execFileSync("python3", ["-m", "venv", ENVIRONMENT]);
  execFileSync(PYTHON, ["-m", "pip", "install", "--quiet", "--no-compile", ...PACKAGES]);
  writeFileSync(stamp, "");
});

const FILES: State["files"] = [
  {
    name: "fx/main.hlsl",
    text: [
      "",
      '#include "../k.h"',
      "",
      "",
      "/* {{ x }} _a_ [b](c) <i> &amp; \\* $d$",
      "```",
      "~~~",
      ":::{note}",
      "```",
      "*/",
      "  ",
      "float main(float v : V) : SV_Target {",
      "\treturn v*k*v;",
      "",
      "    // # not a heading",
      "}",
      "",
    ].join("\n"),
  },
  { name: "k.h", text: "static float k = 2;" },
];

const GENERATORS = {
  MkDocs: {
    files: { "mkdocs.yml": "site_name: A\ndocs_dir: source\ntheme: { name: mkdocs, highlightjs: false }" },
    command: ["mkdocs", "build", "-q", "-d"],
  },
  MyST: { files: { "source/conf.py": 'extensions = ["myst_parser"]' }, command: ["sphinx", "-q", "source"] },
};

for (const [name, { files, command }] of Object.entries(GENERATORS)) {
  test(`the source comes through ${name} intact`, async ({ page, site }, info) => {
    test.slow();
    const app = await openApp(
      page,
      site.url + (await writeFragment(newState("", { files: FILES, flags: "-T ps_6_0" }))),
    );
    const article = `# Title\n\nBefore.\n\n${await app.share("HTML")}\n\nAfter *this*.\n`;
    const cwd = info.outputPath();
    mkdirSync(join(cwd, "source"), { recursive: true });
    for (const [path, text] of Object.entries({ ...files, "source/index.md": article }))
      writeFileSync(join(cwd, path), text);
    execFileSync(PYTHON, ["-m", ...command, join(site.folder, "built")], { cwd });

    await page.goto(`${site.url}built/`);
    await expect(page.getByRole("region", { name: "IR" })).toContainText("fmul");
    await expect(page.locator("em")).toHaveText(["this"]);
    const link = page.getByRole("link", { name: "Open in playground" });
    expect((await readFragment(await link.evaluate((a: HTMLAnchorElement) => a.hash))).files).toEqual(FILES);
  });
}
