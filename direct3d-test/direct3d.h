// What the programs here share: a device, buffers, and running a list of commands.

#define COBJMACROS
#define INITGUID
#define VKD3D_NO_VULKAN_H
#define WIDL_C_INLINE_WRAPPERS
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// vkd3d.h names these Vulkan types, of which nothing here is used.
typedef void *VkInstance, *VkPhysicalDevice, *VkDevice, *VkQueue, *PFN_vkGetInstanceProcAddr;
typedef uint64_t VkImage;
typedef int VkFormat;

#include <vkd3d_windows.h>
#include <vkd3d.h>

static void check(HRESULT result, const char *step) {
  if (FAILED(result)) {
    fprintf(stderr, "Direct3D failed to %s: %#x\n", step, (unsigned)result);
    exit(1);
  }
}

// vkd3d demands a way to signal events, although waiting on a fence with none needs no event.
static HRESULT ignore_event(HANDLE event) { return S_OK; }

static ID3D12Device *create_device(void) {
  struct vkd3d_instance_create_info instance = {
      .type = VKD3D_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pfn_signal_event = ignore_event,
      .wchar_size = sizeof(WCHAR),
  };
  struct vkd3d_device_create_info info = {
      .type = VKD3D_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .minimum_feature_level = D3D_FEATURE_LEVEL_11_0,
      .instance_create_info = &instance,
  };
  ID3D12Device *device;
  check(vkd3d_create_device(&info, &IID_ID3D12Device, (void **)&device), "create a device");
  return device;
}

struct file {
  char *bytes;
  size_t size;
};

static struct file read_file(const char *path) {
  enum { MOST_BYTES = 1 << 20 };
  FILE *stream = fopen(path, "rb");
  if (!stream) {
    perror(path);
    exit(1);
  }
  struct file file = {malloc(MOST_BYTES), 0};
  file.size = fread(file.bytes, 1, MOST_BYTES, stream);
  fclose(stream);
  return file;
}

// A buffer that both the shader and this program can write.
static ID3D12Resource *create_buffer(ID3D12Device *device, size_t bytes) {
  D3D12_HEAP_PROPERTIES heap = ID3D12Device_GetCustomHeapProperties(device, 0, D3D12_HEAP_TYPE_READBACK);
  D3D12_RESOURCE_DESC desc = {
      .Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
      .Width = bytes,
      .Height = 1,
      .DepthOrArraySize = 1,
      .MipLevels = 1,
      .SampleDesc.Count = 1,
      .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
      .Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS,
  };
  ID3D12Resource *buffer;
  check(ID3D12Device_CreateCommittedResource(device, &heap, D3D12_HEAP_FLAG_NONE, &desc, D3D12_RESOURCE_STATE_COMMON,
                                             NULL, &IID_ID3D12Resource, (void **)&buffer),
        "create a buffer");
  return buffer;
}

static void *map(ID3D12Resource *buffer) {
  void *contents;
  check(ID3D12Resource_Map(buffer, 0, NULL, &contents), "map a buffer");
  return contents;
}

// A list that has the shader set, and the buffer as its first root parameter.
static ID3D12GraphicsCommandList *begin_list(ID3D12Device *device, struct file shader, struct file root_signature,
                                             ID3D12Resource *buffer) {
  ID3D12RootSignature *signature;
  check(ID3D12Device_CreateRootSignature(device, 0, root_signature.bytes, root_signature.size,
                                         &IID_ID3D12RootSignature, (void **)&signature),
        "create a root signature");
  D3D12_COMPUTE_PIPELINE_STATE_DESC desc = {.pRootSignature = signature, .CS = {shader.bytes, shader.size}};
  ID3D12PipelineState *pipeline;
  check(ID3D12Device_CreateComputePipelineState(device, &desc, &IID_ID3D12PipelineState, (void **)&pipeline),
        "load the shader");
  ID3D12CommandAllocator *allocator;
  check(ID3D12Device_CreateCommandAllocator(device, D3D12_COMMAND_LIST_TYPE_DIRECT, &IID_ID3D12CommandAllocator,
                                            (void **)&allocator),
        "create a command allocator");
  ID3D12GraphicsCommandList *list;
  check(ID3D12Device_CreateCommandList(device, 0, D3D12_COMMAND_LIST_TYPE_DIRECT, allocator, pipeline,
                                       &IID_ID3D12GraphicsCommandList, (void **)&list),
        "create a command list");
  ID3D12GraphicsCommandList_SetComputeRootSignature(list, signature);
  ID3D12GraphicsCommandList_SetComputeRootUnorderedAccessView(list, 0, ID3D12Resource_GetGPUVirtualAddress(buffer));
  return list;
}

static void execute_and_wait(ID3D12Device *device, ID3D12GraphicsCommandList *list) {
  check(ID3D12GraphicsCommandList_Close(list), "record the commands");
  D3D12_COMMAND_QUEUE_DESC desc = {.Type = D3D12_COMMAND_LIST_TYPE_DIRECT};
  ID3D12CommandQueue *queue;
  check(ID3D12Device_CreateCommandQueue(device, &desc, &IID_ID3D12CommandQueue, (void **)&queue), "create a queue");
  ID3D12Fence *fence;
  check(ID3D12Device_CreateFence(device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence, (void **)&fence), "create a fence");
  ID3D12CommandQueue_ExecuteCommandLists(queue, 1, (ID3D12CommandList **)&list);
  check(ID3D12CommandQueue_Signal(queue, fence, 1), "signal the fence");
  check(ID3D12Fence_SetEventOnCompletion(fence, 1, NULL), "wait for the fence");
}

// The driver's threads are still running, so its exit handlers are skipped.
static _Noreturn void finish(void) {
  fflush(stdout);
  _exit(0);
}
