// How quickly the page answers in Chromium: to a keystroke, and to scrolling.

/* global document, addEventListener, requestAnimationFrame, MutationObserver */

import { settle } from "../with-page.js";
import { GROWING, LONG_SHADER } from "./shaders.js";

export const percentile95 = (values) => values.toSorted((a, b) => a - b)[Math.ceil(0.95 * values.length) - 1];

/** Milliseconds from the key's event to the end of the frame that has the new results in all panes. */
async function timeKey(page, key) {
  const measuring = await page.evaluateHandle(() => ({
    result: new Promise((resolve) => {
      const main = document.querySelector("main");
      let start;
      addEventListener("keydown", (event) => (start = event.timeStamp), { once: true, capture: true });
      new MutationObserver((_, observer) => {
        if (main.ariaBusy === "true") return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      }).observe(main, { attributeFilter: ["aria-busy"] });
    }),
  }));
  await page.keyboard.press(key);
  return measuring.evaluate(({ result }) => result);
}

/** Types a key and deletes it again, so many times. */
async function timeKeys(page, key, rounds) {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push(await timeKey(page, key), await timeKey(page, "Backspace"));
  return times;
}

async function paste(page, text) {
  const buffer = Buffer.from(text);
  const name = `long${text.length}.hlsl`;
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await (await choosing).setFiles({ name, mimeType: "text/plain", buffer });
  await page.getByRole("button", { name: `Documents: ${name}` }).waitFor();
  await settle(page);
}

export async function typing(page, report) {
  const source = page.getByRole("textbox", { name: "Source" });
  const examples = page.getByRole("dialog").getByRole("listitem");
  const times = [];
  for (let index = 0, count = 1; index < count; index++) {
    await page.getByRole("button", { name: "Examples" }).click();
    count = await examples.count();
    await examples.nth(index).click();
    await page.getByRole("radio", { name: "Overview" }).click();
    await page.getByRole("tab", { name: "Decoded" }).click();
    await settle(page);
    // A new first line leaves the example valid, and moves every place in it.
    await source.press("ControlOrMeta+Home");
    times.push(...(await timeKeys(page, "Enter", 3)));
  }
  report("keystroke on the examples, 95th percentile", percentile95(times), "ms", 50);

  await page.getByRole("button", { name: "Examples" }).click();
  await examples.first().click();
  await page.getByRole("tab", { name: "Decoded" }).click();
  await paste(page, LONG_SHADER);
  for (const pass of ["dxil-validate", "dxil-cbuffer-access"]) {
    await page.getByRole("listbox", { name: "Passes" }).getByRole("option").filter({ hasText: pass }).click();
    await settle(page);
    // Into the last constant.
    for (const key of ["ControlOrMeta+End", "ArrowLeft", "ArrowLeft", "ArrowLeft"]) await source.press(key);
    const times = await timeKeys(page, "5", 20);
    report(`keystroke on 2,000 lines at ${pass}, 95th percentile`, percentile95(times), "ms", 150);
  }
}

export async function scrolling(page, report) {
  const [, generate] = GROWING.statements;
  await paste(page, generate(10_000));
  const frames = await page.locator(".pane-ir .cm-scroller").evaluate(async (scroller) => {
    const frames = [];
    for (let last = await new Promise(requestAnimationFrame); frames.length < 300;) {
      scroller.scrollTop += 100;
      const now = await new Promise(requestAnimationFrame);
      frames.push(now - last);
      last = now;
    }
    return frames;
  });
  report("frame while scrolling 20,000 lines, 95th percentile", percentile95(frames), "ms", 34);
}
