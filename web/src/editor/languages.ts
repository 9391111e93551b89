// Highlighting for HLSL and LLVM IR. It matches tokens by pattern, and only affects colours.

import { StreamLanguage, type StringStream } from "@codemirror/language";

const HLSL_KEYWORDS = (
  "break case cbuffer centroid class column_major const continue default discard do else enum export extern false " +
  "for globallycoherent groupshared if in inline inout linear namespace nointerpolation noperspective operator out " +
  "packoffset precise register return row_major sample sizeof snorm static struct switch tbuffer template this true " +
  "typedef typename uniform unorm using volatile while"
).split(" ");

const HLSL_KEYWORD_SET = new Set(HLSL_KEYWORDS);
const HLSL_NUMERIC =
  /^(void|vector|matrix|(bool|half|double|dword|(min1[026])?(float|u?int)(\d\d_t)?)([1-4](x[1-4])?)?)$/;
const HLSL_OBJECT =
  /^((RW|RasterizerOrdered|Append|Consume|Feedback)?(Texture([123]D|Cube)(MS)?(Array)?|(Structured|ByteAddress|Constant|Texture)?Buffer)|Sampler(Comparison)?State|(In|Out)putPatch|(Point|Line|Triangle)Stream|Ray(Desc|Query|tracingAccelerationStructure))$/;

function skipBlockComment(stream: StringStream, state: { inComment: boolean }): string {
  state.inComment = !stream.match(/^.*?\*\//);
  if (state.inComment) stream.skipToEnd();
  return "comment";
}

export const hlsl = StreamLanguage.define({
  name: "hlsl",
  startState: () => ({ inComment: false }),
  token(stream, state) {
    if (state.inComment || stream.match("/*")) return skipBlockComment(stream, state);
    if (stream.eatSpace()) return null;
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^#\s*\w*/)) return "meta";
    if (stream.match(/^"(\\.|[^"\\])*"?/)) return "string";
    if (stream.match(/^\.?\d([eE][-+]|[\w.])*/)) return "number";
    if (!stream.match(/^\w+/)) {
      stream.next();
      return null;
    }
    const word = stream.current();
    if (HLSL_KEYWORD_SET.has(word)) return "keyword";
    if (HLSL_NUMERIC.test(word) || HLSL_OBJECT.test(word)) return "typeName";
    return /^SV_/i.test(word) ? "meta" : null;
  },
  languageData: { commentTokens: { line: "//", block: { open: "/*", close: "*/" } } },
});

const LLVM_TOKENS: [RegExp, string | null][] = [
  [/^\s+/, null],
  [/^;.*/, "comment"],
  [/^c?"[^"]*"?/, "string"],
  [/^%(dx\.types|struct|class|hostlayout|__cblayout)[-\w$.]*/, "typeName"],
  [/^%("[^"]*"|[-\w$.]+)/, "variableName"],
  // The overload types that end an intrinsic's name can be longer than the rest of the line, so they are muted.
  [/^@(llvm|dx\.op)\.[\w.]*?(?=\.([fip]\d+|v\d+[fi]\d+|tdx)[.(])/, "labelName"],
  [/^\.[-\w$.]+(?=\()/, "meta"],
  [/^@("[^"]*"|[-\w$.]+)/, "labelName"],
  [/^[!#][-\w$.]*/, "meta"],
  [/^[-\w$.]+:(?=\s*(;|$))/, "labelName"],
  [/^(i\d+|half|float|double|void|ptr|label|token|metadata|target(?=\())\b/, "typeName"],
  [/^(-?\d([eE][-+]|[\w.])*|(true|false|null|undef|poison|zeroinitializer)\b)/, "number"],
  [/^x\b/, null],
  [/^\w+/, "keyword"],
];

export const llvm = StreamLanguage.define({
  name: "llvm",
  token(stream) {
    for (const [pattern, style] of LLVM_TOKENS) if (stream.match(pattern)) return style;
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: ";" } },
});
