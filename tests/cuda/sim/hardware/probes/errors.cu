// What the runtime refuses, and what it accepts just inside each limit. No error here outlives its call.
//
// A call's line has the code that it returned, then cudaGetLastError(). A launch's line has cudaGetLastError(), then
// what cudaDeviceSynchronize() returned.
#include "arrays.cuh"

constexpr size_t kKiB = 1024;

__device__ u32 device_table[4];

__global__ void nothing() {}
__global__ void __launch_bounds__(128) at_most_128_threads() {}

__global__ void shared_16_kib(u32* out) {
  __shared__ u32 tile[4 * kKiB];
  tile[threadIdx.x] = 1;
  __syncthreads();
  *out = tile[blockDim.x - 1];
}

template <size_t kBytes>
__global__ void local_array(u32* out) {
  volatile u32 array[kBytes / 4];
  array[*out % 8] = 1;
  *out = array[*out % 8];
}

// Volatile accesses keep their order, so 80 values are live at once: too many for 1,024 threads, but not for 256.
#define TEN(step, tens)                                                                                           \
  step(tens##0) step(tens##1) step(tens##2) step(tens##3) step(tens##4) step(tens##5) step(tens##6) step(tens##7) \
      step(tens##8) step(tens##9)
#define EIGHTY(step) \
  TEN(step, 1) TEN(step, 2) TEN(step, 3) TEN(step, 4) TEN(step, 5) TEN(step, 6) TEN(step, 7) TEN(step, 8)
#define LOAD(i) "ld.volatile.u32 live" #i ", [%0];\n"
#define STORE(i) "st.volatile.u32 [%0], live" #i ";\n"

__global__ void many_registers(u32* data) {
  asm volatile("{ .reg .u32 live<90>;\n" EIGHTY(LOAD) EIGHTY(STORE) "}" : : "l"(data + threadIdx.x) : "memory");
}

static void report(const std::string& label, cudaError_t first, cudaError_t second) {
  std::printf("%s: %s %s\n", label.c_str(), cudaGetErrorName(first), cudaGetErrorName(second));
  std::fflush(stdout);
}

static void call(const std::string& label, cudaError_t returned) { report(label, returned, cudaGetLastError()); }

template <class... Arguments>
void launch(const std::string& label, void (*kernel)(Arguments...), dim3 grid, dim3 block, size_t shared_bytes = 0,
            Arguments... arguments) {
  kernel<<<grid, block, shared_bytes>>>(arguments...);
  const cudaError_t launched = cudaGetLastError();
  report("launch, " + label, launched, cudaDeviceSynchronize());
}

static std::string text(dim3 size) {
  return std::to_string(size.x) + "x" + std::to_string(size.y) + "x" + std::to_string(size.z);
}

static void launches() {
  for (const dim3 grid : {dim3(0), dim3(1, 0), dim3(1, 1, 0), dim3(65536), dim3(0x80000000), dim3(1, 65535),
                          dim3(1, 65536), dim3(1, 1, 65535), dim3(1, 1, 65536)}) {
    launch("grid " + text(grid), nothing, grid, 1);
  }
  for (const dim3 block :
       {dim3(0), dim3(1, 0), dim3(1, 1, 0), dim3(1024), dim3(1025), dim3(1, 1024), dim3(1, 1025), dim3(1, 1, 64),
        dim3(1, 1, 65), dim3(32, 32), dim3(32, 33), dim3(16, 16, 5), dim3(65536, 65536)}) {
    launch("block " + text(block), nothing, 1, block);
  }
  for (const dim3 block : {dim3(128), dim3(129), dim3(16, 8), dim3(16, 9)}) {
    launch("bounds of 128, block " + text(block), at_most_128_threads, 1, block);
  }
  const Buffer<u32> data(1024);
  launch("80 live registers, 256 threads", many_registers, 1, 256, 0, data.get());
  launch("80 live registers, 1024 threads", many_registers, 1, 1024, 0, data.get());
  launch("local array of 1 KiB", local_array<kKiB>, 1, 1, 0, data.get());
  launch("local array of 513 KiB", local_array<513 * kKiB>, 1, 1, 0, data.get());
  call("cudaLaunchKernel, empty grid",
       cudaLaunchKernel(reinterpret_cast<const void*>(nothing), 0, 1, nullptr, 0, nullptr));
  call("cudaLaunchKernel, null function",
       cudaLaunchKernel(static_cast<const void*>(nullptr), 1, 1, nullptr, 0, nullptr));
  call("cudaLaunchKernel, host function",
       cudaLaunchKernel(reinterpret_cast<const void*>(text), 1, 1, nullptr, 0, nullptr));

  const auto allow = [](int bytes) {
    return cudaFuncSetAttribute(shared_16_kib, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  };
  launch("48 KiB dynamic", nothing, 1, 1, 48 * kKiB);
  launch("48 KiB + 1 dynamic", nothing, 1, 1, 48 * kKiB + 1);
  launch("16 KiB static, 32 KiB dynamic", shared_16_kib, 1, 1, 32 * kKiB, data.get());
  launch("16 KiB static, 32 KiB + 1 dynamic", shared_16_kib, 1, 1, 32 * kKiB + 1, data.get());
  call("allow 80 KiB dynamic", allow(80 * kKiB));
  launch("80 KiB of 80 allowed", shared_16_kib, 1, 1, 80 * kKiB, data.get());
  launch("80 KiB + 1 of 80 allowed", shared_16_kib, 1, 1, 80 * kKiB + 1, data.get());
  call("allow 240 KiB dynamic", allow(240 * kKiB));
  call("allow 1 KiB dynamic", allow(kKiB));
  launch("2 KiB of 1 allowed", shared_16_kib, 1, 1, 2 * kKiB, data.get());
}

static void allocations() {
  int on_host = 0;
  u8* data = reinterpret_cast<u8*>(&on_host);
  call("malloc of 0", cudaMalloc(&data, 0));
  print_exact<u32>("malloc of 0 gives null", {data == nullptr});
  call("malloc of 2^50", cudaMalloc(&data, 1ull << 50));
  call("malloc of -1", cudaMalloc(&data, ~size_t(0)));
  call("malloc into null", cudaMalloc(static_cast<void**>(nullptr), 4));
  size_t pitch = 1;
  call("pitched malloc of width 0", cudaMallocPitch(&data, &pitch, 0, 4));
  call("pitched malloc of 2^20 x 2^30", cudaMallocPitch(&data, &pitch, 1 << 20, 1 << 30));
  call("free of null", cudaFree(nullptr));
  call("free of a host pointer", cudaFree(&on_host));
  MUST(cudaMalloc(&data, 1000));
  call("free of an interior pointer", cudaFree(data + 512));
  call("cudaFreeHost of a device pointer", cudaFreeHost(data));
  call("cudaFreeHost of a plain pointer", cudaFreeHost(&on_host));
  call("cudaFreeHost of null", cudaFreeHost(nullptr));
  call("cudaFreeArray of null", cudaFreeArray(nullptr));
  call("free", cudaFree(data));
  call("second free", cudaFree(data));
  call("copy to a freed pointer", cudaMemcpy(data, &on_host, 4, cudaMemcpyHostToDevice));
  call("copy from a freed pointer", cudaMemcpy(&on_host, data, 4, cudaMemcpyDeviceToHost));
  call("memset of a freed pointer", cudaMemset(data, 0, 4));
}

static void copies() {
  const Buffer<u8> small(1000), large(4096);
  std::vector<u8> vector(8192);
  u8 *const host = vector.data(), *const a = small.get(), *const b = large.get();
  call("copy to the end", cudaMemcpy(a, host, 1000, cudaMemcpyHostToDevice));
  call("copy 1 past the end", cudaMemcpy(a, host, 1001, cudaMemcpyHostToDevice));
  call("copy past the end from an offset", cudaMemcpy(a + 996, host, 8, cudaMemcpyHostToDevice));
  call("copy from 1 past the end", cudaMemcpy(host, a, 1001, cudaMemcpyDeviceToHost));
  call("device copy past the source's end", cudaMemcpy(b, a, 2000, cudaMemcpyDeviceToDevice));
  call("asynchronous copy past the end", cudaMemcpyAsync(a, b, 2000, cudaMemcpyDeviceToDevice));
  call("memset to the end", cudaMemset(a, 0, 1000));
  call("memset 1 past the end", cudaMemset(a, 0, 1001));
  call("memset of a host pointer", cudaMemset(host, 0, 4));
  call("memset of null", cudaMemset(nullptr, 0, 4));
  call("memset of 0 bytes at null", cudaMemset(nullptr, 0, 0));
  call("copy to null", cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  call("copy from null", cudaMemcpy(a, nullptr, 4, cudaMemcpyHostToDevice));
  call("copy to a null host pointer", cudaMemcpy(nullptr, a, 4, cudaMemcpyDeviceToHost));
  call("copy of 0 bytes between nulls", cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  call("copy of kind 7", cudaMemcpy(a, host, 4, static_cast<cudaMemcpyKind>(7)));

  const char* const kinds[] = {"host to host", "host to device", "device to host", "device to device"};
  for (int actual = 0; actual < 4; ++actual) {
    for (int stated = 0; stated < 4; ++stated) {
      call(std::string(kinds[actual]) + " stated as " + kinds[stated],
           cudaMemcpy(actual & 1 ? a : host, actual & 2 ? b : host + 64, 4, static_cast<cudaMemcpyKind>(stated)));
    }
  }

  call("2D copy, width over the target's pitch", cudaMemcpy2D(a, 8, host, 16, 12, 2, cudaMemcpyHostToDevice));
  call("2D copy, width over the source's pitch", cudaMemcpy2D(a, 16, host, 8, 12, 2, cudaMemcpyHostToDevice));
  call("2D copy, one row over the pitch", cudaMemcpy2D(a, 8, host, 8, 12, 1, cudaMemcpyHostToDevice));
  call("2D copy of 0 rows", cudaMemcpy2D(a, 16, host, 16, 12, 0, cudaMemcpyHostToDevice));
  call("2D copy, last row to the end", cudaMemcpy2D(a, 300, host, 100, 100, 4, cudaMemcpyHostToDevice));
  call("2D copy, last row past the end", cudaMemcpy2D(a, 300, host, 101, 101, 4, cudaMemcpyHostToDevice));
  call("2D memset, width over the pitch", cudaMemset2D(a, 8, 0, 12, 2));
  call("2D memset past the end", cudaMemset2D(a, 300, 0, 101, 4));

  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(12, 2, 2);
  copy.kind = cudaMemcpyHostToDevice;
  call("3D copy without source or target", cudaMemcpy3D(&copy));
  copy.srcPtr = make_cudaPitchedPtr(host, 16, 16, 2);
  copy.dstPtr = make_cudaPitchedPtr(a, 8, 8, 2);
  call("3D copy, width over the pitch", cudaMemcpy3D(&copy));
  copy.dstPtr = make_cudaPitchedPtr(a, 512, 16, 2);
  call("3D copy past the end", cudaMemcpy3D(&copy));

  const Array<float> array({4, 4, 0}, std::vector<float>(16));
  call("copy past an array's width", cudaMemcpy2DToArray(array.get(), 4, 0, host, 16, 16, 4, cudaMemcpyHostToDevice));
  call("copy past an array's height", cudaMemcpy2DToArray(array.get(), 0, 1, host, 16, 16, 4, cudaMemcpyHostToDevice));
  call("copy to an array stated as to the host",
       cudaMemcpy2DToArray(array.get(), 0, 0, host, 16, 16, 4, cudaMemcpyDeviceToHost));

  void* address = nullptr;
  call("symbol to its end", cudaMemcpyToSymbol(device_table, host, 12, 4));
  call("symbol past its end", cudaMemcpyToSymbol(device_table, host, 16, 4));
  call("from a symbol past its end", cudaMemcpyFromSymbol(host, device_table, 17));
  call("symbol in the wrong direction", cudaMemcpyToSymbol(device_table, host, 4, 0, cudaMemcpyDeviceToHost));
  call("symbol named by a string", cudaMemcpyToSymbol("device_table", host, 4));
  call("device pointer as a symbol", cudaMemcpyToSymbol(static_cast<const void*>(a), host, 4));
  call("address of a host variable", cudaGetSymbolAddress(&address, vector));
}

static void create_texture(const std::string& label, const cudaResourceDesc& resource,
                           const cudaTextureDesc& how = {}) {
  cudaTextureObject_t texture = 0;
  const cudaError_t error = cudaCreateTextureObject(&texture, &resource, &how, nullptr);
  call("texture, " + label, error);
  if (error == cudaSuccess) MUST(cudaDestroyTextureObject(texture));
}

static void create_array(const std::string& label, cudaExtent extent,
                         cudaChannelFormatDesc format = cudaCreateChannelDesc<u8>()) {
  cudaArray_t array = nullptr;
  const cudaError_t error = cudaMalloc3DArray(&array, &format, extent);
  call("array, " + label, error);
  if (error == cudaSuccess) MUST(cudaFreeArray(array));
}

static void textures() {
  const Buffer<u8> memory(2100 * kKiB);
  u8* const base = memory.get();
  std::vector<float> host(64);
  for (const size_t pitch : {0, 16, 20, 32, 48, 64, 96}) {
    create_texture("5 floats in a pitch of " + std::to_string(pitch), pitched_resource<float>(base, 5, 3, pitch));
  }
  for (const size_t offset : {1, 4, 16, 32, 256, 512}) {
    create_texture("pitched at offset " + std::to_string(offset), pitched_resource<float>(base + offset, 5, 3, 32));
    create_texture("linear at offset " + std::to_string(offset), linear_resource<float>(base + offset, 64));
  }
  create_texture("9 floats in a pitch of 32", pitched_resource<float>(base, 9, 3, 32));
  for (const dim3 size : {dim3(0, 1), dim3(1, 0), dim3(131072, 1), dim3(131073, 1), dim3(1, 65000), dim3(1, 65001),
                          dim3(1, 65536), dim3(1, 65537)}) {
    create_texture("pitched " + text(size), pitched_resource<u8>(base, size.x, size.y, size.x / 32 * 32 + 32));
  }
  create_texture("pitch of 2^21 - 32", pitched_resource<u8>(base, 1, 1, (1 << 21) - 32));
  create_texture("pitch of 2^21", pitched_resource<u8>(base, 1, 1, 1 << 21));
  create_texture("pitched past its allocation", pitched_resource<u8>(base, 1024, 4096, 1024));
  create_texture("linear past its allocation", linear_resource<float>(base, 2 * memory.bytes()));
  create_texture("linear of 0 bytes", linear_resource<float>(base, 0));
  create_texture("linear of 6 bytes of floats", linear_resource<float>(base, 6));
  create_texture("linear at null", linear_resource<float>(nullptr, 64));
  create_texture("three channels", linear_resource<float3>(base, 48));
  create_texture("double texels", linear_resource<double>(base, 64));

  cudaTextureDesc filtered = {}, normalised = {};
  filtered.filterMode = cudaFilterModeLinear;
  normalised.readMode = cudaReadModeNormalizedFloat;
  create_texture("filtered s32", pitched_resource<s32>(base, 5, 3, 32), filtered);
  create_texture("filtered u8", pitched_resource<u8>(base, 5, 3, 32), filtered);
  create_texture("filtered linear memory", linear_resource<float>(base, 64), filtered);
  create_texture("s32 as normalised float", pitched_resource<s32>(base, 5, 3, 32), normalised);
  create_texture("float as normalised float", pitched_resource<float>(base, 5, 3, 32), normalised);
  call("destroy texture 0", cudaDestroyTextureObject(0));

  for (const dim3 size : {dim3(0, 0, 0), dim3(131072, 0, 0), dim3(131073, 0, 0), dim3(131072, 1, 0), dim3(131073, 1, 0),
                          dim3(1, 65536, 0), dim3(1, 65537, 0), dim3(16384, 1, 1), dim3(16385, 1, 1), dim3(1, 16385, 1),
                          dim3(1, 1, 16384), dim3(1, 1, 32769), dim3(4, 0, 4)}) {
    create_array(text(size), make_cudaExtent(size.x, size.y, size.z));
  }
  create_array("three channels", {4, 4, 0}, {32, 32, 32, 0, cudaChannelFormatKindFloat});
  create_array("unequal channels", {4, 4, 0}, {16, 8, 0, 0, cudaChannelFormatKindUnsigned});
  create_array("64-bit channel", {4, 4, 0}, {64, 0, 0, 0, cudaChannelFormatKindFloat});

  const Array<float> plain({4, 4, 0}, host);
  for (const cudaResourceDesc& resource : {plain.resource(), linear_resource<float>(base, 64)}) {
    cudaSurfaceObject_t surface = 0;
    const cudaError_t error = cudaCreateSurfaceObject(&surface, &resource);
    call(
        resource.resType == cudaResourceTypeArray ? "surface on an array without the flag" : "surface on linear memory",
        error);
    if (error == cudaSuccess) MUST(cudaDestroySurfaceObject(surface));
  }
}

static void devices_and_events() {
  cudaDeviceProp properties;
  int value = 0;
  call("device 0", cudaSetDevice(0));
  call("device 99", cudaSetDevice(99));
  call("device -1", cudaSetDevice(-1));
  call("properties of device 99", cudaGetDeviceProperties(&properties, 99));
  call("attribute of device 99", cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));

  cudaEvent_t recorded, unrecorded, untimed, refused;
  cudaStream_t stream;
  float milliseconds = 0;
  MUST(cudaEventCreate(&recorded));
  MUST(cudaEventCreate(&unrecorded));
  MUST(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  MUST(cudaEventRecord(recorded));
  MUST(cudaEventRecord(untimed));
  MUST(cudaDeviceSynchronize());
  call("elapsed time to an unrecorded event", cudaEventElapsedTime(&milliseconds, recorded, unrecorded));
  call("elapsed time to an untimed event", cudaEventElapsedTime(&milliseconds, recorded, untimed));
  call("elapsed time to a null event", cudaEventElapsedTime(&milliseconds, recorded, nullptr));
  call("query of an unrecorded event", cudaEventQuery(unrecorded));
  call("synchronize on an unrecorded event", cudaEventSynchronize(unrecorded));
  call("wait for an unrecorded event", cudaStreamWaitEvent(nullptr, unrecorded));
  call("record of a null event", cudaEventRecord(nullptr));
  call("event with flags 0x100", cudaEventCreateWithFlags(&refused, 0x100));
  call("stream with flags 0x100", cudaStreamCreateWithFlags(&stream, 0x100));
  call("destroy the default stream", cudaStreamDestroy(nullptr));
  for (const cudaEvent_t event : {recorded, unrecorded, untimed}) MUST(cudaEventDestroy(event));
}

static void last_error() {
  cudaSetDevice(99);
  const cudaError_t peeked = cudaPeekAtLastError();
  report("peek twice", peeked, cudaPeekAtLastError());
  call("get twice", cudaGetLastError());
  cudaSetDevice(99);
  call("success after a failure", cudaDeviceSynchronize());
  cudaSetDevice(99);
  call("failure after a failure", cudaMemset(nullptr, 0, 4));
  nothing<<<0, 1>>>();
  nothing<<<1, 1>>>();
  call("synchronize after a refused and a good launch", cudaDeviceSynchronize());
  for (const cudaError_t error :
       {cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation, cudaErrorInvalidConfiguration,
        cudaErrorLaunchOutOfResources, cudaErrorIllegalAddress}) {
    std::printf("text of %s: %s\n", cudaGetErrorName(error), cudaGetErrorString(error));
  }
}

void probe() {
  launches();
  allocations();
  textures();
  devices_and_events();
  last_error();
  copies();
}
