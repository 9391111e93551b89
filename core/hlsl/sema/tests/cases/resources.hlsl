#define HAS_TYPE(T, e) _Static_assert(std::is_same<T, __decltype(e)>::value, #e)

struct Item { float4 color; uint count; };
Texture2D<float2> image : register(t0, space1);
TextureCube cube;
Texture2D<uint> numbers;
RWStructuredBuffer<Item> items : register(t1); // error: invalid-register
RWByteAddressBuffer bytes;
ConstantBuffer<Item> constants;
SamplerState linearClamp : register(t2);
RWBuffer untyped; // error: template-argument
Texture2D<Item> structured; // error: invalid-element
ConstantBuffer<int> number; // error: invalid-element
float loose : packoffset(c0); // error: invalid-annotation
row_major float4 notMatrix; // error: invalid-modifier
static uniform int both; // error: invalid-modifier
const float tuned = 1; // warning: ignored-initializer
groupshared uint total;

cbuffer Frame : register(b0) {
  float3 crossing : packoffset(c0.z); // error: invalid-annotation
  static const int count = 2;
}

void uses(float2 uv, uint i) {
  uint status, width;
  HAS_TYPE(float2, image.Sample(linearClamp, uv, int2(1, 1), 0, status));
  HAS_TYPE(float4, image.GatherRed(linearClamp, uv));
  HAS_TYPE(float4, cube.Sample(SamplerDescriptorHeap[i], uv.xyy, 0.5));
  HAS_TYPE(float2, image.mips[1][uint2(i, i)]);
  HAS_TYPE(Item, bytes.Load<Item>(0));
  Item copy = constants;
  Item zero = (Item)0;
  Texture2D fromHeap = ResourceDescriptorHeap[i];
  image.GetDimensions(width, status);
  InterlockedMax(total, -1, uv.x);
  InterlockedAdd(items[0].count, constants.count);
  InterlockedAdd(items[0].color.x, 1); // error: no-overload
  InterlockedAdd(numbers[i.xx], 1); // error: invalid-argument
  image[i]; // error: invalid-subscript
  image[i.xx] = 0; // error: not-assignable
  constants.count = 0; // error: not-assignable
  tuned = 2; // error: not-assignable
  image.Sample(uv); // error: no-overload
  image.Smaple(linearClamp, uv); // error: no-member
  image.GatherRaw(linearClamp, uv); // error: sampled-type
  SamplerState wrong = ResourceDescriptorHeap[i]; // error: type-mismatch
}

struct [raypayload] Payload {
  float4 color : read(caller) : write(miss, closesthit);
  float unread : write(caller); // error: payload-access
};
RaytracingShaderConfig config = { 16, 8 };
TriangleHitGroup group = { "any" }; // error: invalid-subobject

[domain("square")] // error: invalid-attribute
[WaveSize(24)] // error: invalid-attribute
[numthreads(count, 1)] // error: invalid-attribute
void entry() {}

struct [raypayload] Spare { float unused : read() : write(); };
Texture2D shifted : register(t1[2]); // warning: ignored-attributes
