// The gallery's examples: the files of `examples/`, in the groups and order of its index.

import index from "../../../examples/index.json";
import { type Preset, startOf, type Tool } from "../model/layout";
import { toRunInputs } from "../model/run-inputs";
import { DEFAULT_VIEW, newState, type State, type Tab } from "../model/state";

export interface Example {
  title: string;
  /** What it teaches. */
  lesson: string;
  isIr: boolean;
  state: State;
}

interface Entry {
  file: string;
  includes?: string[];
  /** Where it opens. */
  stage?: string;
  tab?: string;
  tool?: string;
  /** The flags that it is compared with. */
  flagsA?: string;
  /** Those of its run, as a document stores them. */
  inputs?: Record<string, unknown>;
  preset?: string;
}

const FOLDER = "../../../examples/";
const TEXTS = import.meta.glob<string>("../../../examples/*.{hlsl,hlsli,ll}", {
  query: "?raw",
  import: "default",
  eager: true,
});

function read(name: string): string {
  const text = TEXTS[FOLDER + name];
  if (text === undefined) throw new Error(`examples/index.json names ${name}, which does not exist`);
  return text.replaceAll("\r\n", "\n");
}

/** A file starts with comment lines: its flags, its title, and what it teaches. The flags move to the toolbar. */
function load({ file, includes = [], stage, tab, tool, flagsA, inputs = {}, preset }: Entry): Example {
  const text = read(file);
  const header = text.slice(0, text.indexOf("\n\n")).split("\n");
  const [flags = "", title = "", ...lesson] = header.map((line) => line.replace(/^(\/\/|;) */, ""));
  const state = newState("", {
    files: [
      { name: file, text: text.slice(text.indexOf("\n") + 1) },
      ...includes.map((name) => ({ name, text: read(name) })),
    ],
    flags,
    stage: stage ?? null,
    view: {
      ...DEFAULT_VIEW,
      ...(preset && startOf(preset as Preset)),
      tab: (tab as Tab | undefined) ?? DEFAULT_VIEW.tab,
      tool: (tool as Tool | undefined) ?? null,
    },
    inputs: toRunInputs(inputs),
    baseline: flagsA === undefined ? null : { files: null, binary: null, flags: flagsA },
  });
  return { title, lesson: lesson.join(" "), isIr: file.endsWith(".ll"), state };
}

export const EXAMPLE_GROUPS = index.map(({ group, examples }) => ({ group, examples: examples.map(load) }));

export const FIRST_EXAMPLE = EXAMPLE_GROUPS[0]?.examples[0] as Example;
