// RUN: -T ps_6_0
// `lights` and `turns` are read from the constant buffer. `changed` is not a mere copy, and `late` not on every path.
struct Light { float2 at; float power; };
struct Settings { float scale; Light lights[3]; float2x2 turns[2]; float changed[2]; float late[2]; };
cbuffer Constants { Settings settings; float others[2]; };
static Settings own;

float4 main(uint i : INDEX) : SV_Target {
  own = settings;
  own.changed[1] = 5;
  if (i > 7) own.late = others;
  return float4(own.lights[i].power, own.turns[i]._m01, own.changed[i], own.late[i]);
}
