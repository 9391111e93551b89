// node direct3d-test/sampling.js DXILC WORK
//
// Reads textures of random bytes in `dxilc run` and through Direct3D 12, and compares the two. `run` makes WORK.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CASES } from "./sampling-cases.js";

const THREADS = 256;
const [dxilc, work] = process.argv.slice(2);
const output = (program, ...args) => execFileSync(program, args, { encoding: "utf8" });
const isInteger = ({ format: [name] }) => name.endsWith("INT");

function shaderOf(test) {
  const { format, type, sampler, samplerType = "SamplerState", read } = test;
  const texel = !isInteger(test) ? "float4" : format[0].endsWith("UINT") ? "uint4" : "int4";
  return `${type}<${texel}> T; ${samplerType} S; RWStructuredBuffer<${texel}> Out;
    [RootSignature("UAV(u0), DescriptorTable(SRV(t0)), StaticSampler(s0${sampler && `, ${sampler}`})")]
    [numthreads(${THREADS}, 1, 1)] void main(uint i : SV_GroupIndex) {
      float4 p = (((i + 1) * uint4(2654435761, 2246822519, 3266489917, 668265263) >> 24) + 0.5) / 256;
      Out[i] = ${read};
    }`;
}

function ddsOf({ name, format: [formatName, number, bytes], type, size: [width, height, slices], levels }) {
  const isVolume = type === "Texture3D";
  const isCube = type.includes("Cube");
  const block = formatName.startsWith("BC") ? 4 : 1;
  const along = (side, level) => Math.ceil(Math.max(1, side >> level) / block);
  const count = (level) => along(width, level) * along(height, level) * (isVolume ? along(slices, level) : slices);
  const outputLength = bytes * Array.from({ length: levels }, (_, level) => count(level)).reduce((a, b) => a + b);
  const header = new Uint32Array(37);
  header.set([0x20534444, 124, 0x21007, height, width, 0, isVolume ? slices : 0, levels]);
  header.set([32, 4, 0x30315844], 19);
  const dimension = isVolume ? 4 : type.includes("1D") ? 2 : 3;
  header.set([number, dimension, isCube ? 4 : 0, isVolume ? 1 : slices / (isCube ? 6 : 1)], 32);
  return Buffer.concat([Buffer.from(header.buffer), createHash("shake128", { outputLength }).update(name).digest()]);
}

/** Writes the files of a case, and gives their paths and the words that the interpreter computes. */
function prepare(test, index) {
  const [source, container, dds, inputs] = ["hlsl", "dxil", "dds", "json"].map((end) => join(work, `${index}.${end}`));
  writeFileSync(source, shaderOf(test));
  writeFileSync(dds, ddsOf(test));
  const bindings = [
    { slot: "t0", file: `${index}.dds` },
    { slot: "u0", count: THREADS },
  ];
  writeFileSync(inputs, JSON.stringify({ bindings }));
  output(dxilc, source, "-T", "cs_6_0", "-Fo", container);
  const { results } = JSON.parse(output(dxilc, "run", container, "--inputs", inputs, "--json"));
  return {
    paths: [container, dds],
    ours: new Uint32Array(Uint8Array.from(Buffer.from(results["u0 space0"], "hex")).buffer),
  };
}

/** Denormals may be flushed, and any NaN is as good as another. */
function distance(a, b) {
  const apart = Math.abs(a - b);
  return Object.is(a, b) || apart < 2 ** -126 ? 0 : apart || Infinity;
}

const prepared = CASES.map(prepare);
const paths = prepared.flatMap(({ paths }) => paths);
const lines = output(join(import.meta.dirname, "start"), "sample", `${4 * THREADS}`, ...paths).split("\n");
for (const [index, test] of CASES.entries()) {
  const words = [prepared[index].ours, Uint32Array.from(lines[index].split(" "))];
  const [ours, theirs] = words.map((words) => [...(isInteger(test) ? words : new Float32Array(words.buffer))]);
  const distances = ours.map((value, at) => distance(value, theirs[at]));
  const worst = distances.indexOf(Math.max(...distances));
  const isClose = distances[worst] <= test.tolerance && new Set(theirs).size > 1;
  const detail = isClose ? "" : `: thread ${worst >> 2} has ${ours[worst]}, and Direct3D ${theirs[worst]}`;
  console.log(`${isClose ? "ok" : "FAILED"} ${test.name}, within ${distances[worst].toPrecision(2)}${detail}`);
  if (!isClose) process.exitCode = 1;
}
