// sample WORDS SHADER DDS [SHADER DDS]...
//
// Runs one group of each compute shader through Direct3D 12, and prints a line of the words that it wrote. Each shader
// holds its root signature: a UAV, and then a table with the texture. The DDS files have the DX10 header.

#include "direct3d.h"

#include <string.h>

enum { HEIGHT = 3, WIDTH = 4, DEPTH = 6, LEVELS = 7, FORMAT = 32, DIMENSION = 33, MISC = 34, ARRAY = 35, HEADER = 37 };
enum { MISC_CUBE = 4 };

static ID3D12Resource *upload_texture(ID3D12Device *device, ID3D12GraphicsCommandList *list, const uint32_t *dds) {
  int is_volume = dds[DIMENSION] == D3D12_RESOURCE_DIMENSION_TEXTURE3D;
  unsigned layers = dds[ARRAY] * (dds[MISC] & MISC_CUBE ? 6 : 1);
  D3D12_HEAP_PROPERTIES heap = {.Type = D3D12_HEAP_TYPE_DEFAULT};
  D3D12_RESOURCE_DESC desc = {
      .Dimension = dds[DIMENSION],
      .Width = dds[WIDTH],
      .Height = dds[HEIGHT],
      .DepthOrArraySize = is_volume ? dds[DEPTH] : layers,
      .MipLevels = dds[LEVELS],
      .Format = dds[FORMAT],
      .SampleDesc.Count = 1,
  };
  ID3D12Resource *texture;
  check(ID3D12Device_CreateCommittedResource(device, &heap, D3D12_HEAP_FLAG_NONE, &desc, D3D12_RESOURCE_STATE_COPY_DEST,
                                             NULL, &IID_ID3D12Resource, (void **)&texture),
        "create a texture");

  const char *texels = (const char *)(dds + HEADER);
  for (unsigned index = 0; index < layers * dds[LEVELS]; index++) {
    D3D12_TEXTURE_COPY_LOCATION from = {.Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
    D3D12_TEXTURE_COPY_LOCATION to = {texture, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX, .SubresourceIndex = index};
    UINT rows;
    UINT64 row_bytes, bytes;
    ID3D12Device_GetCopyableFootprints(device, &desc, index, 1, 0, &from.PlacedFootprint, &rows, &row_bytes, &bytes);
    D3D12_SUBRESOURCE_FOOTPRINT footprint = from.PlacedFootprint.Footprint;
    from.pResource = create_buffer(device, rows * footprint.Depth * footprint.RowPitch);
    char *staged = map(from.pResource);
    for (unsigned row = 0; row < rows * footprint.Depth; row++, texels += row_bytes)
      memcpy(staged + row * footprint.RowPitch, texels, row_bytes);
    ID3D12GraphicsCommandList_CopyTextureRegion(list, &to, 0, 0, 0, &from, NULL);
  }
  D3D12_RESOURCE_BARRIER barrier = {.Transition = {texture, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES,
                                                   D3D12_RESOURCE_STATE_COPY_DEST,
                                                   D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE}};
  ID3D12GraphicsCommandList_ResourceBarrier(list, 1, &barrier);
  return texture;
}

static void bind_texture(ID3D12Device *device, ID3D12GraphicsCommandList *list, const uint32_t *dds) {
  D3D12_DESCRIPTOR_HEAP_DESC desc = {D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 1, D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE};
  ID3D12DescriptorHeap *heap;
  check(ID3D12Device_CreateDescriptorHeap(device, &desc, &IID_ID3D12DescriptorHeap, (void **)&heap), "create a heap");
  D3D12_SHADER_RESOURCE_VIEW_DESC view = {dds[FORMAT], .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
  if (dds[DIMENSION] == D3D12_RESOURCE_DIMENSION_TEXTURE3D) {
    view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE3D;
    view.Texture3D.MipLevels = dds[LEVELS];
  } else if (dds[MISC] & MISC_CUBE) {
    view.ViewDimension = dds[ARRAY] > 1 ? D3D12_SRV_DIMENSION_TEXTURECUBEARRAY : D3D12_SRV_DIMENSION_TEXTURECUBE;
    view.TextureCubeArray = (D3D12_TEXCUBE_ARRAY_SRV){.MipLevels = dds[LEVELS], .NumCubes = dds[ARRAY] > 1 ? dds[ARRAY] : 0};
  }
  ID3D12Device_CreateShaderResourceView(device, upload_texture(device, list, dds), view.ViewDimension ? &view : NULL,
                                        ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(heap));
  ID3D12GraphicsCommandList_SetDescriptorHeaps(list, 1, &heap);
  ID3D12GraphicsCommandList_SetComputeRootDescriptorTable(list, 1,
                                                          ID3D12DescriptorHeap_GetGPUDescriptorHandleForHeapStart(heap));
}

int main(int argc, char **argv) {
  if (argc < 4 || argc % 2) {
    fputs("usage: sample WORDS SHADER DDS [SHADER DDS]...\n", stderr);
    return 2;
  }
  int count = atoi(argv[1]);
  ID3D12Device *device = create_device();
  for (int next = 2; next < argc; next += 2) {
    struct file shader = read_file(argv[next]);
    ID3D12Resource *buffer = create_buffer(device, count * sizeof(uint32_t));
    ID3D12GraphicsCommandList *list = begin_list(device, shader, shader, buffer);
    bind_texture(device, list, (const uint32_t *)read_file(argv[next + 1]).bytes);
    ID3D12GraphicsCommandList_Dispatch(list, 1, 1, 1);
    execute_and_wait(device, list);
    const uint32_t *words = map(buffer);
    for (int i = 0; i < count; i++)
      printf("%u%c", words[i], i + 1 < count ? ' ' : '\n');
    fflush(stdout);
  }
  finish();
}
