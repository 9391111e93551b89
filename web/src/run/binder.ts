// Changes what is bound to a resource, once the compiler has found that it can be read.

import type { InputBinding } from "../api/types";
import type { Playground } from "../model/playground";
import { filesOf, type RunInputs, sizeOf, withBindings } from "../model/run-inputs";
import { toBase64 } from "../model/state";
import { byteCount, NUMERIC_ORDER } from "../ui/text";
import { inputsFor } from "./inputs";
import { RunWorker } from "./run-worker";

/** All the files of a document together. Each version of it is stored whole. */
const DOCUMENT_BYTES = 20 << 20;

/** The fields of a binding that stand in for a file's contents. */
const BLANK: InputBinding = { count: undefined, width: undefined, height: undefined, slices: undefined };

/** Its methods reject with the reason if nothing was changed. */
export class Binder {
  readonly #worker = new RunWorker();
  /** Each change builds on the one before. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly playground: Playground) {}

  change(name: string, change: InputBinding): Promise<void> {
    return this.#try(name, (inputs) => withBinding(inputs, name, change));
  }

  /** Several files are slices or faces, in the order of their names. */
  async attach(name: string, chosen: File[]): Promise<void> {
    if (chosen.length === 0) return;
    const others = this.#without(name);
    const bytes = [...chosen.map(({ size }) => size), ...Object.values(others.files).map(sizeOf)].reduce(
      (a, b) => a + b,
    );
    if (bytes > DOCUMENT_BYTES) {
      const limit = `a document holds ${byteCount(DOCUMENT_BYTES)} of files, and this would make ${byteCount(bytes)}`;
      throw new Error(`${limit}; dxilc run takes larger ones`);
    }
    const read = async (file: File) => [file.name, toBase64(new Uint8Array(await file.arrayBuffer()))] as const;
    const contents = await Promise.all(chosen.toSorted((a, b) => NUMERIC_ORDER.compare(a.name, b.name)).map(read));
    await this.#try(name, (inputs) => {
      const files = new Map(Object.entries(this.#without(name).files));
      const names = contents.map(([path, base64]) => {
        while ((files.get(path) ?? base64) !== base64) path = `_${path}`;
        files.set(path, base64);
        return path;
      });
      return withBinding({ ...inputs, files: Object.fromEntries(files) }, name, { ...BLANK, files: names });
    });
  }

  remove(name: string): void {
    this.playground.update({ inputs: this.#without(name) });
  }

  dispose(): void {
    this.#worker.cancel();
  }

  #without(name: string): RunInputs {
    const { inputs } = this.playground.state.peek();
    return withBindings(inputs, Object.fromEntries(Object.entries(inputs.bindings).filter(([key]) => key !== name)));
  }

  #try(name: string, amend: (inputs: RunInputs) => RunInputs): Promise<void> {
    const { playground } = this;
    const loads = playground.loads.peek();
    const attempt = async () => {
      const original = playground.shown.peek()?.trace;
      if (!original) throw new Error("the input does not compile");
      const next = amend(playground.state.peek().inputs);
      const alone = withBindings(next, { [name]: next.bindings[name] ?? {} });
      const bound = await (await this.#worker.copyOf(original)).boundResources(inputsFor(original, alone));
      if (bound?.error) throw new Error(bound.error.message.replace(`'${name}': `, ""));
      if (loads === playground.loads.peek()) playground.update({ inputs: amend(playground.state.peek().inputs) });
    };
    const result = this.#queue.then(attempt);
    this.#queue = result.catch(() => undefined);
    return result;
  }
}

export function bindingOf({ bindings }: RunInputs, name: string): InputBinding | undefined {
  return Object.hasOwn(bindings, name) ? bindings[name] : undefined;
}

export function hasFiles(binding: InputBinding | undefined): boolean {
  return binding !== undefined && filesOf(binding).length > 0;
}

function withBinding(inputs: RunInputs, name: string, change: InputBinding): RunInputs {
  const fields = Object.entries({ ...bindingOf(inputs, name), ...change }).filter(([, value]) => value !== undefined);
  const all = Object.entries({ ...inputs.bindings, [name]: Object.fromEntries(fields) });
  return withBindings(inputs, Object.fromEntries(all.filter(([, binding]) => Object.keys(binding).length > 0)));
}
