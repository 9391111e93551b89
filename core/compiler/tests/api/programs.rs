//! Random compute shaders whose results are exact: they use integers, and floats only where no rounding can happen.

use fastrand::Rng;

const PRELUDE: &str = "\
struct Item { uint key; uint2 pair; uint list[3]; };
cbuffer Constants { uint scale; uint3 table[3]; Item first; };
StructuredBuffer<Item> Items;
RWStructuredBuffer<uint> Out;
RWStructuredBuffer<Item> Log;
RWStructuredBuffer<uint3> Vectors;
groupshared Item parked[4];
groupshared uint mine[4][3];
static uint total = 5;
static const uint primes[4] = { 2, 3, 5, 7 };
";
const LOCALS: &str = "uint a = x, b = y ^ 3; uint3 v = uint3(x, 1, y); uint2x2 m = uint2x2(v.xy, y, 9); \
                      uint cells[2][3] = { 1, 2, 3, v }; Item item = Items[x % 4];";
const RESULT: &str = "a + 3 * b + dot(v, uint3(5, 7, 11)) + m[0][1] + 13 * m._m10 + cells[x & 1][y % 3] + item.key + item.pair.y + item.list[2]";

struct Generator {
    random: Rng,
    functions: u32,
    loops: u32,
}

pub fn generate(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), functions: 0, loops: 0 };
    let mut source = PRELUDE.to_owned();
    for index in 0..3 {
        let body = generator.block(3 - index / 2);
        source += &format!("uint f{index}(uint lane, uint x, inout uint y) {{\n{LOCALS}\n{body}return {RESULT};\n}}\n");
        generator.functions += 1;
    }
    source
        + "[numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {
             mine[lane][0] = mine[lane][1] = mine[lane][2] = lane;
             uint y = scale;
             Out[4 * lane] = f2(lane, lane, y);
             Out[4 * lane + 1] = f1(lane, 2, y);
             Out[4 * lane + 2] = y;
             Out[4 * lane + 3] = total + mine[lane][y % 3];
           }"
}

impl Generator {
    /// One of the templates, with `$E` an expression, `$C` a condition, `$P` a place, `$N` a small number, `$F` a
    /// function's number and `$B` a block.
    fn fill(&mut self, templates: &[&str], depth: u32) -> String {
        let template = templates[self.random.usize(..templates.len())];
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            text += &match &part[..1] {
                "E" => self.expression(depth.min(2)),
                "C" => self.fill(
                    &["($E < $E)", "($E == $E)", "((int)$E >= 2)", "($E & 1)", "($E > 3 && $E != 4)", "any(v > $E)"],
                    depth / 2,
                ),
                "P" => self.fill(
                    &[
                        "a",
                        "b",
                        "y",
                        "total",
                        "v.y",
                        "v[$E % 3]",
                        "m[$E & 1].x",
                        "cells[$E & 1][$E % 3]",
                        "item.pair.y",
                        "item.list[$E % 3]",
                        "mine[lane][$E % 3]",
                    ],
                    0,
                ),
                "N" => self.random.u32(1..5).to_string(),
                "F" => self.random.u32(..self.functions).to_string(),
                _ => self.block(depth),
            };
            text += &part[1..];
        }
        text
    }

    fn expression(&mut self, depth: u32) -> String {
        const LEAVES: &[&str] = &[
            "a",
            "b",
            "x",
            "y",
            "lane",
            "scale",
            "total",
            "v.z",
            "m._m01",
            "item.key",
            "first.pair.x",
            "0u",
            "$Nu",
            "0xfffffffeu",
        ];
        const NODES: &[&str] = &[
            "($E + $E)",
            "($E - $E)",
            "($E * $E)",
            "($E & $E)",
            "($E | $E)",
            "($E ^ $E)",
            "($E << $N)",
            "($E >> $E)",
            "(uint)((int)$E >> $N)",
            "($E / $Nu)",
            "($E % ($E | 1))",
            "(uint)((int)$E / $N)",
            "(~$E)",
            "($C ? $E : $E)",
            "min($E, $E)",
            "(uint)max((int)$E, -$N)",
            "countbits($E)",
            "firstbithigh($E)",
            "table[$E % 3][$E % 3]",
            "first.list[$E % 3]",
            "primes[$E & 3]",
            "Items[$E & 7].list[$E % 3]",
            "mul(m, v.xy).y",
            "(uint)((uint64_t)$E * $E >> 32)",
            "(uint)((float)($E & 255) * 4.0 + 0.5)",
            "(uint)$C",
            "(v.zxy + $E).y",
            "$P",
        ];
        if depth == 0 || self.random.u8(..5) == 0 { self.fill(LEAVES, 0) } else { self.fill(NODES, depth - 1) }
    }

    fn block(&mut self, depth: u32) -> String {
        (0..self.random.u32(1..4)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        const SIMPLE: &[&str] = &[
            "$P = $E;",
            "$P += $E;",
            "$P ^= $E;",
            "$P++;",
            "v.zx = v.xy + $E;",
            "m = transpose(m) + $E;",
            "item = first;",
            "item = Items[$E & 3];",
            "cells[0] = cells[1];",
            "if ($C) return $E;",
            "a += WaveActiveSum($E);",
            "if ($C) return WavePrefixSum($E);",
            "{ uint key = $E & 3; for (;;) if (key == WaveReadLaneFirst(key)) { b += WaveActiveSum($E); break; } }",
            // What is never set, or never runs, must not get a valid shader refused.
            "{ Item part; part.key = $E; parked[lane] = part; Log[lane] = parked[lane]; a += parked[lane].key; }",
            "{ Item part; part.pair.x = $E; if ($C) part.pair.y = 1; Item copy = part; a ^= copy.pair.x; }",
            "{ uint3 size = uint3($E, b, 5); if ((size * 2).z > 10) Vectors[lane] = size; a += size.x; }",
            "{ uint3 size = uint3(1, a, $E); if ((size + v).x - v.x == 0) Vectors[lane] = size.zyx * v; }",
            "{ float4 part; part.xy = $E & 7; float4 scaled = part * 2 + lane; a += (uint)scaled.y; }",
        ];
        const BRANCHES: &[&str] = &[
            "if ($C) {\n$B}",
            "if ($C) {\n$B} else {\n$B}",
            "[branch] if ($C) {\n$B}",
            "[flatten] if ($C) { a = $E; } else { b = $E; }",
            "switch ($E & 3) { case 0: {\n$B} case 1: {\n$B} break; default: {\n$B} }",
        ];
        const LOOPS: &[&str] = &[
            "for (uint # = 0; # < $N; ++#) {\nb += #;\n$B}",
            "[unroll] for (int # = $N; # > 0; --#) {\n$Bv[# % 3] += a;\n}",
            "{ uint count# = $E & 3; [unroll] for (uint # = 0; # < count#; ++#) {\nb += #;\n$B} }",
            "{ uint start# = $E; [unroll] for (uint # = start#; # < start# + 2; ++#) {\nb += #;\n$B} }",
            "[loop] for (uint # = $E & 3; # < 4; #++) {\n$B}",
            "{ uint # = 0; do {\n$B} while (++# < (x & 3)); }",
        ];
        match self.random.u8(..10) {
            0 if self.loops > 0 => {
                self.fill(&["if ($C) break;", "if ($C) continue;", "if ($C) { a ^= WaveActiveSum($E); break; }"], 1)
            }
            1 if self.functions > 0 => self.fill(&["a = f$F(lane, $E, b);", "b += f$F(lane, $E, v.x);"], 1),
            2..5 if depth > 0 => self.fill(BRANCHES, depth - 1),
            5..7 if depth > 0 && self.loops < 2 => {
                self.loops += 1;
                let text = self.fill(LOOPS, depth - 1).replace('#', &format!("i{}", self.loops));
                self.loops -= 1;
                text
            }
            _ => self.fill(SIMPLE, 2),
        }
    }
}
