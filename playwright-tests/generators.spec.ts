// Share's HTML, pasted into pages that MkDocs and Sphinx with MyST then build.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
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

const BLOCK = ['// dxil-playground args="-T ps_6_6" panes="validation"', "float4 main() : SV_Target { return 1; }"];

/** Each with the manual's recipe for marked code blocks, and the folder that the recipe copies the site to. */
const GENERATORS = {
  MkDocs: {
    files: {
      "mkdocs.yml": `site_name: A\ndocs_dir: source\nuse_directory_urls: false\ntheme: { name: mkdocs, highlightjs: false }\n${recipe("yaml")}`,
      "source/block.md": ["```hlsl", ...BLOCK, "```"].join("\n"),
    },
    copy: "source/dxil-playground",
    command: ["mkdocs", "build", "-q", "-d"],
  },
  MyST: {
    files: {
      "source/conf.py": `extensions = ["myst_parser"]\n${recipe("python")}`,
      "source/block.rst": [":orphan:\n\n.. code-block:: hlsl\n", ...BLOCK].join("\n   "),
    },
    copy: "source/_static/dxil-playground",
    command: ["sphinx", "-q", "source"],
  },
};

function recipe(language: string): string {
  return readFileSync("docs/embedding.md", "utf8").split(`\`\`\`${language}\n`)[1]?.split("```")[0] ?? "";
}

for (const [name, { files, copy, command }] of Object.entries(GENERATORS)) {
  test(`the source comes through ${name} intact, and the manual's recipe works`, async ({ page, site }, info) => {
    test.slow();
    const app = await openApp(
      page,
      site.url + (await writeFragment(newState("", { files: FILES, flags: "-T ps_6_0" }))),
    );
    const article = `# Title\n\nBefore.\n\n${await app.share("HTML")}\n\nAfter *this*.\n`;
    const cwd = info.outputPath();
    cpSync("dist", join(cwd, copy), { recursive: true });
    for (const [path, text] of Object.entries({ ...files, "source/index.md": article }))
      writeFileSync(join(cwd, path), text);
    execFileSync(PYTHON, ["-m", ...command, join(site.folder, "built")], { cwd });

    await page.goto(`${site.url}built/`);
    await expect(page.getByRole("region", { name: "IR" })).toContainText(" * ");
    await expect(page.locator("em")).toHaveText(["this"]);
    const link = page.getByRole("link", { name: "Open in playground" });
    expect((await readFragment(await link.evaluate((a: HTMLAnchorElement) => a.hash))).files).toEqual(FILES);

    await page.goto(`${site.url}built/block.html`);
    await expect(page.getByRole("region", { name: "Validation" })).toContainText("Compiled for ps_6_6");
  });
}
