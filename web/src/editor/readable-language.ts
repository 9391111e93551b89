// Highlighting for readable DXIL. It matches tokens by pattern, and only affects colours.

import { StreamLanguage } from "@codemirror/language";

const TOKENS: [RegExp, string | null][] = [
  [/^(\s+|u[/%<>]\S*(?= ))/, null],
  [/^;.*/, "comment"],
  [/^"[^"]*"?/, "string"],
  [/^%("[^"]*"|[-\w$.]+)/, "variableName"],
  [/^(@("[^"]*"|[-\w$.]+)|[A-Za-z_]\w*(?=\()|[-\w$.]+:(?=\s*(;|$)))/, "labelName"],
  [/^(-?\d([eE][-+]|[\w.])*|(true|false|null|undef|poison|-?inf|NaN)\b)/, "number"],
  [/^\w+(?=:)/, "meta"],
];

/** A keyword comes first on its line or after the `=`, and no operator follows it. Other words are names. */
const BEFORE_KEYWORD = /^\s*(%[^=]+= )?$/;
const AFTER_NAME = /^([[.]| u?[-+*/%<>=!&|^?]+ )/;

export const readableDxil = StreamLanguage.define({
  name: "readable-dxil",
  token(stream) {
    for (const [pattern, style] of TOKENS) if (stream.match(pattern)) return style;
    if (stream.match(/^\.?[A-Za-z_$][\w$.]*/)) {
      const isFirst = /^[a-z]+$/.test(stream.current()) && BEFORE_KEYWORD.test(stream.string.slice(0, stream.start));
      return isFirst && !stream.match(AFTER_NAME, false) ? "keyword" : "typeName";
    }
    stream.next();
    return null;
  },
});
