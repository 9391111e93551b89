// Checks of the arguments that programs pass, since JavaScript has no compiler to catch a wrong one.

export interface CompileOptions {
  /** dxc's flags, such as `["-T", "cs_6_6"]`. */
  args?: string[];
  /** What `#include` can find, by path. */
  files?: Record<string, string>;
  /** What diagnostics call the source. Unless it ends in `.hlsl` or `.ll`, the language is told from the text. */
  name?: string;
}

export function check(isRight: boolean, name: string, expected: string, value: unknown): void {
  if (!isRight) throw new TypeError(`${name} must be ${expected}, not ${kindOf(value)}`);
}

/** Such as `String`, `Array` or `Map`. Unlike `instanceof`, it holds for values from another frame. */
function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function kindOf(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  const kind = typeof value === "object" && classOf(value) !== "Object" ? classOf(value) : typeof value;
  return `${/^[aeio]/i.test(kind) ? "an" : "a"} ${kind}`;
}

export function checkString(name: string, value: unknown): void {
  check(typeof value === "string", name, "a string", value);
}

export function checkObject(name: string, value: unknown): void {
  check(classOf(value) === "Object", name, "a plain object", value);
}

/** Gives the `Job` of the worker's protocol, which is no part of the API's types. */
export function toJob(source: string | Uint8Array, options: CompileOptions): object {
  check(typeof source === "string" || classOf(source) === "Uint8Array", "source", "a string or a Uint8Array", source);
  checkObject("options", options);
  const { args = [], files = {}, name = "input" } = options;
  check(Array.isArray(args), "options.args", 'an array, such as ["-T", "ps_6_6"]', args);
  for (const [index, arg] of args.entries()) checkString(`options.args[${index}]`, arg);
  checkObject("options.files", files);
  const includes = Object.entries(files);
  for (const [path, text] of includes) checkString(`options.files[${JSON.stringify(path)}]`, text);
  checkString("options.name", name);
  const bytes = typeof source === "string" ? new TextEncoder().encode(source) : source;
  return { name, bytes, includes, unread: "", args, flags: "" };
}
