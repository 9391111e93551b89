// Each line's cost beside it in the editor: a count, a bar for its share of the dearest line's, and its change.

import { GutterMarker } from "@codemirror/view";
import type { Counts } from "../api/types";
import { signed } from "../ui/text";
import { KIND_LABELS, kindsIn, sumOf } from "./counts";

export class CostMarker extends GutterMarker {
  readonly #total: number;
  readonly #change: number;
  readonly #percent: number;
  readonly #title: string;

  /** `most` is the count of the file's dearest line. */
  constructor(counts: Counts, before: Partial<Counts>, most: number) {
    super();
    this.#total = sumOf(counts);
    this.#change = this.#total - sumOf(before);
    this.#percent = Math.round((100 * this.#total) / Math.max(1, most));
    const lines = kindsIn(counts, before).map((kind) => {
      const change = counts[kind] - (before[kind] ?? 0);
      return `${KIND_LABELS[kind][0]}: ${counts[kind]}${change === 0 ? "" : ` (${signed(change)})`}`;
    });
    this.#title = lines.join("\n");
  }

  override eq(other: CostMarker): boolean {
    return other.#title === this.#title && other.#percent === this.#percent;
  }

  override toDOM(): Node {
    const dom = Object.assign(document.createElement("div"), { className: "line-cost", title: this.#title });
    dom.style.setProperty("--share", `${this.#percent}%`);
    if (this.#change !== 0) {
      const className = this.#change < 0 ? "change ok" : "change error";
      dom.append(Object.assign(document.createElement("span"), { className, textContent: `${signed(this.#change)} ` }));
    }
    dom.append(String(this.#total));
    return dom;
  }
}
