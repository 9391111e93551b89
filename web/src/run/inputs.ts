// A document's inputs, as the compiler takes them.

import type { Inputs } from "../api/types";
import type { RunInputs } from "../model/run-inputs";
import { fromBase64 } from "../model/state";
import type { RemoteTrace } from "../worker/client";

/** The bytes of the files that were used last. Decoding them for each run would take longer than most runs. */
let decoded = new Map<string, Uint8Array>();

/** The first letters of the target, such as `ps`. */
export function stageOf(trace: RemoteTrace | undefined): string | undefined {
  return trace?.summary.target?.split("_")[0];
}

/** `side` is that of a square picture, in place of the document's size. */
export function inputsFor(trace: RemoteTrace, inputs: RunInputs, side?: number): Inputs {
  const { seed, groupsX, groupsY, groupsZ, vertices, primitives, pixels, pixelsDown, waveSize, values, draw } = inputs;
  const isPixelShader = stageOf(trace) === "ps";
  decoded = new Map(Object.values(inputs.files).map((base64) => [base64, decoded.get(base64) ?? fromBase64(base64)]));
  return {
    seed,
    dispatch: [groupsX, groupsY, groupsZ],
    vertices,
    primitives,
    picture: isPixelShader ? [side ?? pixels, side ?? (pixelsDown || pixels)] : undefined,
    draw: (isPixelShader && draw) || undefined,
    waveSize,
    steps: inputs.millionSteps * 1e6,
    values,
    // A binding outlasts edits in which its resource is missing for a while.
    bindings: Object.entries(inputs.bindings).map(([name, binding]) => ({ ...binding, name, optional: true })),
    files: Object.fromEntries(Object.entries(inputs.files).map(([name, text]) => [name, decoded.get(text) ?? text])),
  };
}
