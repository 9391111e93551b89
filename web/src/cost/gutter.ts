// Each line's cost beside it in the editor: a count, a bar for its share of the dearest line's, and its change.

import { GutterMarker } from "@codemirror/view";
import type { Counts } from "../api/types";
import { signed } from "../ui/text";
import { type Kind, KIND_LABELS, KINDS, kindsIn, sumOf } from "./counts";

/** One is made for every line at each keystroke, so all but its bar's length waits until it is in view. */
export class CostMarker extends GutterMarker {
  readonly #percent: number;

  /** `most` is the count of the file's dearest line. */
  constructor(
    private readonly counts: Counts,
    private readonly before: Partial<Counts>,
    most: number,
  ) {
    super();
    this.#percent = Math.round((100 * sumOf(counts)) / Math.max(1, most));
  }

  override eq(other: CostMarker): boolean {
    const isSame = (kind: Kind) => other.counts[kind] === this.counts[kind] && other.before[kind] === this.before[kind];
    return other.#percent === this.#percent && KINDS.every(isSame);
  }

  override toDOM(): Node {
    const { counts, before } = this;
    const lines = kindsIn(counts, before).map((kind) => {
      const change = counts[kind] - (before[kind] ?? 0);
      return `${KIND_LABELS[kind][0]}: ${counts[kind]}${change === 0 ? "" : ` (${signed(change)})`}`;
    });
    const total = sumOf(counts);
    const change = total - sumOf(before);
    const dom = Object.assign(document.createElement("div"), { className: "line-cost", title: lines.join("\n") });
    dom.style.setProperty("--share", `${this.#percent}%`);
    if (change !== 0) {
      const className = change < 0 ? "change ok" : "change error";
      dom.append(Object.assign(document.createElement("span"), { className, textContent: `${signed(change)} ` }));
    }
    dom.append(String(total));
    return dom;
  }
}
