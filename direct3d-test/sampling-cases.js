// The textures, samplers and reads that `sampling.js` compares, each with the tolerance that Direct3D 11.3's functional
// specification gives it. In `read`, `p` is a float4 from 0 to 1 that differs in each thread and is never on the edge of
// a texel.

/** Converting to a float may be off by a few of its last bits. */
const CONVERTED = 1e-6;
/** From sRGB, half a step of the encoded byte: at most this, at the bright end. */
const SRGB = 0.5 * (2.3 / 255);
/** A BC1 to BC5 texel may be off by about 3% of the distance between its endpoints. This is 1% of the whole range. */
const BLOCK = 1 / 255 + 0.01;
/** Positions and levels of detail have 8 bits of fraction, so each filtered axis may be off by this share of the range. */
const AXIS = 1 / 256;

/** Name, number in `DXGI_FORMAT`, bytes of a texel or a block, and tolerance. */
const FORMATS = [
  ["R32G32B32A32_FLOAT", 2, 16, 0],
  ["R32G32B32A32_UINT", 3, 16, 0],
  ["R16G16B16A16_FLOAT", 10, 8, 0],
  ["R16G16B16A16_UNORM", 11, 8, CONVERTED],
  ["R16G16B16A16_SNORM", 13, 8, CONVERTED],
  ["R16G16B16A16_SINT", 14, 8, 0],
  ["R32G32_FLOAT", 16, 8, 0],
  ["R10G10B10A2_UNORM", 24, 4, CONVERTED],
  ["R10G10B10A2_UINT", 25, 4, 0],
  ["R11G11B10_FLOAT", 26, 4, 0],
  ["R8G8B8A8_UNORM", 28, 4, CONVERTED],
  ["R8G8B8A8_UNORM_SRGB", 29, 4, SRGB],
  ["R8G8B8A8_UINT", 30, 4, 0],
  ["R8G8B8A8_SNORM", 31, 4, CONVERTED],
  ["R8G8B8A8_SINT", 32, 4, 0],
  ["R16G16_FLOAT", 34, 4, 0],
  ["R16G16_UNORM", 35, 4, CONVERTED],
  ["R32_FLOAT", 41, 4, 0],
  ["R32_SINT", 43, 4, 0],
  ["R8G8_UNORM", 49, 2, CONVERTED],
  ["R8G8_SNORM", 51, 2, CONVERTED],
  ["R16_FLOAT", 54, 2, 0],
  ["R16_UINT", 57, 2, 0],
  ["R8_UNORM", 61, 1, CONVERTED],
  ["A8_UNORM", 65, 1, CONVERTED],
  ["BC1_UNORM", 71, 8, BLOCK],
  ["BC1_UNORM_SRGB", 72, 8, BLOCK + SRGB],
  ["BC2_UNORM", 74, 16, BLOCK],
  ["BC3_UNORM", 77, 16, BLOCK],
  ["BC4_UNORM", 80, 8, BLOCK],
  ["BC4_SNORM", 81, 8, 2 * BLOCK],
  ["BC5_UNORM", 83, 16, BLOCK],
  ["BC5_SNORM", 84, 16, 2 * BLOCK],
  ["B5G6R5_UNORM", 85, 2, CONVERTED],
  ["B5G5R5A1_UNORM", 86, 2, CONVERTED],
  ["B8G8R8A8_UNORM", 87, 4, CONVERTED],
  ["B8G8R8X8_UNORM", 88, 4, CONVERTED],
  ["BC6H_UF16", 95, 16, 0],
  ["BC6H_SF16", 96, 16, 0],
  ["BC7_UNORM", 98, 16, CONVERTED],
  ["BC7_UNORM_SRGB", 99, 16, SRGB],
  ["B4G4R4A4_UNORM", 115, 2, CONVERTED],
];

const format = (name) => FORMATS.find((row) => row[0] === name);
const usual = { format: format("R16G16B16A16_UNORM"), type: "Texture2D", size: [16, 8, 1], levels: 4, sampler: "" };
const filter = (name) => `filter = FILTER_${name}`;
const linear = filter("MIN_MAG_MIP_LINEAR");
const address = (u, v = u) => `addressU = TEXTURE_ADDRESS_${u}, addressV = TEXTURE_ADDRESS_${v}`;
const row = (name, sampler, read, axes, more = {}) => ({
  ...usual,
  name,
  sampler,
  read,
  tolerance: CONVERTED + axes * AXIS,
  ...more,
});
const wide = "T.SampleLevel(S, 5 * p.xy - 2, 0)";
const levels = "T.SampleLevel(S, p.xy, 5 * p.z - 1)";
const direction = "2 * p.xyz - float3(1, 1.002, 1.001)";
const cube = { type: "TextureCube", size: [8, 8, 6] };
const depth = { format: ["R16_UNORM", 56, 2], samplerType: "SamplerComparisonState" };

export const CASES = [
  ...FORMATS.map((format) => ({
    ...usual,
    name: format[0],
    format,
    size: [32, 32, 1],
    read: "T.Load(int3(p.xy * (32u >> (i & 1)), i & 1))",
    tolerance: format[3],
  })),
  ...["WRAP", "MIRROR", "CLAMP", "BORDER", "MIRROR_ONCE"].flatMap((mode) => [
    row(`${mode}, point`, `${filter("MIN_MAG_MIP_POINT")}, ${address(mode)}`, wide, 0),
    row(`${mode}, linear`, `${linear}, ${address(mode)}`, wide, 2),
  ]),
  row(
    "a black border",
    `${linear}, ${address("BORDER", "WRAP")}, borderColor = STATIC_BORDER_COLOR_OPAQUE_BLACK`,
    wide,
    2,
  ),
  row("odd sizes", linear, levels, 3, { size: [13, 7, 1], levels: 3 }),
  row("bytes, filtered", linear, levels, 3, { format: format("R8G8B8A8_UNORM") }),
  row("sRGB, filtered", linear, levels, 3, { format: format("R8G8B8A8_UNORM_SRGB") }),
  ...[
    "MIN_MAG_MIP_POINT",
    "MIN_MAG_POINT_MIP_LINEAR",
    "MIN_POINT_MAG_LINEAR_MIP_POINT",
    "MIN_LINEAR_MAG_MIP_POINT",
  ].map((name) => row(name, filter(name), levels, 3)),
  row("bias and limits", `${linear}, mipLODBias = 0.75, minLOD = 0.5, maxLOD = 2.25`, levels, 3),
  row("offsets", linear, "T.SampleLevel(S, p.xy, 1, int2(-3, 2))", 2),
  row("gradients", linear, "T.SampleGrad(S, p.xy, float2(exp2(i % 5) / 16, 0), float2(0, exp2(i % 3) / 8))", 3),
  row(
    "slanted gradients",
    filter("MIN_MAG_LINEAR_MIP_POINT"),
    "T.SampleGrad(S, p.xy, exp2(i % 4) * float2(0.05, 0.075), 0)",
    2,
  ),
  row("gather", `${linear}, ${address("MIRROR", "CLAMP")}`, "T.GatherGreen(S, 3 * p.xy - 1, int2(1, -2))", 0),
  row("1D array", linear, "T.SampleLevel(S, float2(p.x, 5 * p.y - 1), 3 * p.z)", 2, {
    type: "Texture1DArray",
    size: [16, 1, 3],
  }),
  row("array", linear, "T.SampleLevel(S, float3(p.xy, 5 * p.z - 1), 3 * p.w)", 3, {
    type: "Texture2DArray",
    size: [16, 8, 3],
  }),
  row("volume", linear, "T.SampleLevel(S, 3 * p.xyz - 1, 3 * p.w)", 4, { type: "Texture3D", size: [16, 8, 4] }),
  row("cube, point", filter("MIN_MAG_MIP_POINT"), `T.SampleLevel(S, ${direction}, 0)`, 0, cube),
  row("cube, linear", linear, `T.SampleLevel(S, ${direction}, 3 * p.w)`, 3, cube),
  row("cube, gather", linear, `T.Gather(S, ${direction})`, 1, cube),
  row("cube array", linear, `T.SampleLevel(S, float4(${direction}, i & 1), 1)`, 2, {
    type: "TextureCubeArray",
    size: [8, 8, 12],
  }),
  ...["LESS", "GREATER_EQUAL"].map((test) =>
    row(
      test,
      `${filter("COMPARISON_MIN_MAG_MIP_LINEAR")}, comparisonFunc = COMPARISON_${test}`,
      "T.SampleCmpLevelZero(S, p.xy, p.z)",
      2,
      depth,
    ),
  ),
  row("gather, compared", filter("COMPARISON_MIN_MAG_MIP_LINEAR"), "T.GatherCmp(S, p.xy, p.z)", 0, depth),
];
