// dispatch SHADER WORD...
//
// Runs one group of a compute shader through Direct3D 12, with the words in a RWStructuredBuffer<uint> at u0, and
// prints the words afterwards.

#include "direct3d.h"

static struct file root_signature(void) {
  D3D12_ROOT_PARAMETER u0 = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV};
  D3D12_ROOT_SIGNATURE_DESC desc = {.NumParameters = 1, .pParameters = &u0};
  ID3DBlob *blob;
  check(vkd3d_serialize_root_signature(&desc, D3D_ROOT_SIGNATURE_VERSION_1_0, &blob, NULL), "serialize a root signature");
  return (struct file){ID3D10Blob_GetBufferPointer(blob), ID3D10Blob_GetBufferSize(blob)};
}

int main(int argc, char **argv) {
  int count = argc - 2;
  if (count < 1) {
    fputs("usage: dispatch SHADER WORD...\n", stderr);
    return 2;
  }
  ID3D12Device *device = create_device();
  ID3D12Resource *buffer = create_buffer(device, count * sizeof(uint32_t));
  uint32_t *words = map(buffer);
  for (int i = 0; i < count; i++)
    words[i] = strtoul(argv[2 + i], NULL, 0);

  ID3D12GraphicsCommandList *list = begin_list(device, read_file(argv[1]), root_signature(), buffer);
  ID3D12GraphicsCommandList_Dispatch(list, 1, 1, 1);
  execute_and_wait(device, list);

  for (int i = 0; i < count; i++)
    printf("%u%c", words[i], i + 1 < count ? ' ' : '\n');
  finish();
}
