// The page as the tests drive it. A test fails if the page throws, or asks anything of another origin.

import { execFileSync } from "node:child_process";
import { type BrowserContext, test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

export class App {
  readonly passes: Locator;
  readonly input: Locator;
  readonly ir: Locator;
  readonly metadata: Locator;
  readonly validation: Locator;
  readonly instruction: Locator;
  readonly summary: Locator;
  readonly source: Locator;
  readonly flags: Locator;
  readonly notice: Locator;
  readonly documents: Locator;
  readonly tree: Locator;

  constructor(readonly page: Page) {
    const region = (name: string) => page.getByRole("region", { name, exact: true });
    this.passes = page.getByRole("listbox", { name: "Passes" });
    this.input = region("Input");
    this.ir = region("IR");
    this.metadata = region("Metadata");
    this.validation = region("Validation");
    this.instruction = region("Instruction");
    this.summary = page.getByRole("group", { name: "About this pass" });
    this.source = this.input.getByRole("textbox", { name: "Source" });
    this.flags = page.getByRole("textbox", { name: "Flags" });
    this.notice = page.locator(".notice[role=status]");
    this.documents = page.getByRole("dialog", { name: "Documents" });
    this.tree = page.getByRole("tree", { name: "Files" });
  }

  /** Waits until the panes have caught up with the state. */
  async settle(): Promise<void> {
    await this.page.locator("main[aria-busy=false]").waitFor();
  }

  async openExample(title: string): Promise<void> {
    await this.page.getByRole("button", { name: "Examples", exact: true }).click();
    await this.page.getByRole("dialog").getByRole("button", { name: title }).click();
    await this.settle();
  }

  async showDocuments(): Promise<Locator> {
    await this.page.getByRole("button", { name: /^Documents:/ }).click();
    const list = this.documents.getByRole("list", { name: "Documents", exact: true }).getByRole("listitem");
    await list.first().waitFor();
    return list;
  }

  async openDocument(name: string): Promise<void> {
    await this.showDocuments();
    await this.documents.getByRole("button", { name: `Open ${name}`, exact: true }).click();
    await expect(this.documents).toBeHidden();
    await this.settle();
  }

  /** Types at the start of the open file, key by key. */
  async typeAtStart(text: string): Promise<void> {
    await this.source.press("ControlOrMeta+Home");
    await this.page.keyboard.type(text);
  }

  async openFiles(files: Record<string, string | Uint8Array>): Promise<void> {
    const choosing = this.page.waitForEvent("filechooser");
    await this.page.getByRole("button", { name: "Open", exact: true }).click();
    const payloads = Object.entries(files).map(([name, body]) => ({ name, mimeType: "", buffer: Buffer.from(body) }));
    await (await choosing).setFiles(payloads);
  }

  /** What the Share dialog gives in one of its forms. */
  async share(form: string): Promise<string> {
    await this.page.getByRole("button", { name: "Share", exact: true }).click();
    const dialog = this.page.getByRole("dialog", { name: "Share" });
    await dialog.getByRole("tab", { name: form }).click();
    await dialog.getByRole("button", { name: /^Copy the (link|snippet)/ }).click();
    await expect(dialog.getByText("Copied")).toBeAttached();
    await this.page.keyboard.press("Escape");
    return this.clipboard();
  }

  /** Replaces the open file's text, as pasting does. */
  async paste(text: string, flags?: string): Promise<void> {
    if (flags !== undefined) await this.flags.fill(flags);
    await this.source.press("ControlOrMeta+a");
    await this.source.evaluate((element, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.settle();
  }

  /** Double-clicks a word of the input, and types over it. */
  async retype(word: string, replacement: string): Promise<void> {
    await this.page.mouse.dblclick(...(await this.pointAt(this.source, word)));
    await this.page.keyboard.insertText(replacement);
    await this.settle();
  }

  /** The middle of the last place outside comments where an editor shows some text. */
  async pointAt(editor: Locator, text: string): Promise<[x: number, y: number]> {
    return editor.evaluate((element, text) => {
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      const range = document.createRange();
      for (let node; (node = walker.nextNode());) {
        const at = node.parentElement?.closest(".tok-comment") ? -1 : (node.textContent ?? "").lastIndexOf(text);
        if (at < 0) continue;
        range.setStart(node, at);
        range.setEnd(node, at + text.length);
      }
      range.startContainer.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest" });
      const box = range.getClientRects()[0];
      if (!box) throw new Error(`the editor does not show ${text}`);
      return [box.x + box.width / 2, box.y + box.height / 2] as [number, number];
    }, text);
  }

  pass(id: string): Locator {
    return this.passes.getByRole("option").filter({ has: this.page.getByText(id, { exact: true }) });
  }

  async choosePass(id: string): Promise<void> {
    await this.settle();
    if ((await this.pass(id).count()) === 0) await this.unfoldPasses();
    await this.pass(id).click();
    await this.settle();
  }

  async unfoldPasses(): Promise<void> {
    await this.page.getByRole("button", { name: "Fold unchanged passes", pressed: true }).click();
  }

  async chooseTab(name: string): Promise<void> {
    await this.metadata.getByRole("tab", { name }).click();
  }

  /** The whole of the shown IR, of which only a part is in the DOM. */
  async irText(): Promise<string> {
    await this.ir.getByRole("button", { name: "Copy the IR" }).click();
    return this.clipboard();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** The lines that a pane's editor has in the DOM, with these classes. */
  lines(pane: Locator, classes = ""): Locator {
    return pane.locator(`.cm-line${classes}`);
  }

  async drop(name: string, bytes: Uint8Array, target = this.input): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [name, [...bytes]] as const,
    );
    await target.dispatchEvent("drop", { dataTransfer });
  }
}

/** Notes every uncaught error and rejection of a context's pages, and every dialog that a script opens. */
export function watchForFaults(context: BrowserContext, faults: string[]): void {
  context.on("weberror", (error) => faults.push(error.error().stack ?? error.error().message));
  context.on("dialog", (dialog) => {
    if (dialog.type() === "alert") faults.push(`a script ran: ${dialog.message()}`);
    void dialog.accept();
  });
  // CodeMirror catches what its extensions throw, and logs it.
  const isFault = /Security Policy|Hydration|^(CodeMirror|update listener|\w+Error)/i;
  context.on("console", (line) => isFault.test(line.text()) && faults.push(line.text()));
}

export async function openApp(page: Page, url = "./"): Promise<App> {
  await page.goto(url);
  const app = new App(page);
  await app.passes.getByRole("option").first().waitFor({ state: "attached" });
  await app.settle();
  return app;
}

export const test = base.extend<{ app: App; faults: string[] }>({
  faults: [
    async ({ context }, use) => {
      const faults: string[] = [];
      watchForFaults(context, faults);
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],

  app: async ({ page, context, baseURL, faults }, use) => {
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(baseURL ?? "").origin) faults.push(`asked for ${request.url()}`);
    });
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await use(await openApp(page));
  },
});

/** What the command line writes to standard output. `DXILC` names a binary to use in place of Cargo's. */
export function dxilc(args: string[]): Buffer {
  const binary = process.env.DXILC;
  return binary ? execFileSync(binary, args) : execFileSync("cargo", ["run", "-q", "-p", "dxilc", "--", ...args]);
}
