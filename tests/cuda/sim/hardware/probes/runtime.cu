// Runtime calls that succeed: copies, fills, pitches, streams, events and launches.
#include "arrays.cuh"

__device__ u32 device_table[6] = {1, 2, 3, 4, 5, 6};
__constant__ u32 constant_table[6];

__global__ void multiply_add(u32* data, u32 factor, u32 term) { data[threadIdx.x] = data[threadIdx.x] * factor + term; }
__global__ void add_tables() { device_table[threadIdx.x] += constant_table[threadIdx.x]; }

__global__ void __launch_bounds__(128) bounded(u32* data) {
  __shared__ u32 tile[100];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

static void linear_copies() {
  const std::vector<u8> source = counting<u8>(16);
  const Buffer<u8> a(16), b(16);
  MUST(cudaMemcpy(a.get() + 3, source.data() + 1, 9, cudaMemcpyHostToDevice));
  print_exact("host to device at offsets", a.read());
  MUST(cudaMemcpy(b.get() + 1, a.get() + 4, 7, cudaMemcpyDeviceToDevice));
  print_exact("device to device", b.read());

  std::vector<u8> first(16), second(16);
  MUST(cudaMemcpy(first.data(), source.data() + 8, 5, cudaMemcpyHostToHost));
  print_exact("host to host", first);
  MUST(cudaMemcpy(a.get(), source.data(), 16, cudaMemcpyDefault));
  MUST(cudaMemcpy(b.get(), a.get() + 2, 14, cudaMemcpyDefault));
  MUST(cudaMemcpy(first.data(), b.get(), 16, cudaMemcpyDefault));
  MUST(cudaMemcpy(second.data(), first.data(), 16, cudaMemcpyDefault));
  print_exact("each direction by default", second);

  MUST(cudaMemset(a.get() + 1, 0x1234, 5));
  MUST(cudaMemsetAsync(a.get() + 9, -1, 3));
  print_exact("memset takes the low byte", a.read());
}

static void pitched_copies() {
  std::vector<u8> source = counting<u8>(60);
  const Buffer<u8> a(60), b(60);
  MUST(cudaMemcpy2D(a.get() + 1, 10, source.data(), 7, 4, 5, cudaMemcpyHostToDevice));
  print_exact("2D host to device", a.read());
  MUST(cudaMemcpy2DAsync(b.get(), 3, a.get() + 2, 10, 3, 4, cudaMemcpyDeviceToDevice));
  print_exact("2D device to device", b.read());
  std::vector<u8> back(30);
  MUST(cudaMemcpy2D(back.data(), 6, a.get(), 10, 5, 5, cudaMemcpyDefault));
  print_exact("2D device to host", back);
  MUST(cudaMemset2D(a.get() + 2, 10, 0xee, 6, 3));
  print_exact("2D memset", a.read());

  const Buffer<u8> volume(8 * 4 * 3);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(source.data(), 5, 5, 4);
  copy.srcPos = make_cudaPos(1, 1, 0);
  copy.dstPtr = make_cudaPitchedPtr(volume.get(), 8, 8, 4);
  copy.dstPos = make_cudaPos(2, 0, 1);
  copy.extent = make_cudaExtent(3, 3, 2);
  copy.kind = cudaMemcpyHostToDevice;
  MUST(cudaMemcpy3D(&copy));
  print_exact("3D host to device at positions", volume.read());
  MUST(cudaMemset3D(copy.dstPtr, 0xee, make_cudaExtent(3, 2, 2)));
  print_exact("3D memset", volume.read());
}

// Offsets and widths count bytes in the 2D calls, and elements on an array's side of the 3D call.
static void array_copies() {
  std::vector<u16> source = counting<u16>(24);
  const Array<u16> plane({5, 4, 0}, std::vector<u16>(20)), other({5, 4, 0}, std::vector<u16>(20));
  MUST(cudaMemcpy2DToArray(plane.get(), 2, 1, source.data(), 8, 6, 3, cudaMemcpyHostToDevice));
  print_exact("2D to an array", plane.read<u16>());
  const Buffer<u16> out(12);
  MUST(cudaMemcpy2DFromArray(out.get(), 8, plane.get(), 4, 1, 6, 3, cudaMemcpyDeviceToDevice));
  print_exact("2D from an array", out.read());
  MUST(cudaMemcpy2DArrayToArray(other.get(), 0, 2, plane.get(), 2, 1, 4, 2));
  print_exact("2D between arrays", other.read<u16>());

  const Array<u16> volume({4, 3, 2}, std::vector<u16>(24));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(source.data(), 8, 4, 3);
  copy.srcPos = make_cudaPos(2, 0, 0);
  copy.dstArray = volume.get();
  copy.dstPos = make_cudaPos(2, 1, 0);
  copy.extent = make_cudaExtent(2, 2, 2);
  copy.kind = cudaMemcpyHostToDevice;
  MUST(cudaMemcpy3D(&copy));
  print_exact("3D to an array at positions", volume.read<u16>());

  cudaChannelFormatDesc format = {};
  cudaExtent extent = {};
  u32 flags = 0;
  MUST(cudaArrayGetInfo(&format, &extent, &flags, plane.get()));
  print_exact<u64>("array information",
                   {u64(format.x), u64(format.y), u64(format.f), extent.width, extent.height, extent.depth, flags});
}

static void symbols() {
  const std::vector<u32> source = counting<u32>(6, 0x100);
  std::vector<u32> back(6);
  MUST(cudaMemcpyFromSymbol(back.data(), device_table, 16, 8));
  print_exact("initialiser from an offset", back);
  MUST(cudaMemcpyToSymbol(constant_table, source.data(), 12, 4));
  const Buffer<u32> on_device(source);
  MUST(cudaMemcpyToSymbolAsync(constant_table, on_device.get(), 4, 20, cudaMemcpyDeviceToDevice));
  add_tables<<<1, 6>>>();
  u32* address = nullptr;
  MUST(cudaGetSymbolAddress(reinterpret_cast<void**>(&address), device_table));
  multiply_add<<<1, 2>>>(address, 2, 0);
  MUST(cudaMemcpyFromSymbol(back.data(), device_table, 24));
  print_exact("symbols after kernels", back);
  size_t size = 0;
  MUST(cudaGetSymbolSize(&size, constant_table));
  print_exact<u64>("symbol size", {size});
}

static void pitches() {
  std::vector<u64> of_2d, of_3d, misalignments;
  for (const size_t width : {1, 32, 511, 512, 513, 1025, 4100}) {
    void* data = nullptr;
    size_t pitch = 0;
    MUST(cudaMallocPitch(&data, &pitch, width, 3));
    of_2d.push_back(pitch);
    misalignments.push_back(reinterpret_cast<size_t>(data) % 512);
    cudaPitchedPtr volume = {};
    MUST(cudaMalloc3D(&volume, make_cudaExtent(width, 3, 2)));
    of_3d.insert(of_3d.end(), {volume.pitch, volume.xsize, volume.ysize});
    MUST(cudaFree(data));
    MUST(cudaFree(volume.ptr));
  }
  print_exact("cudaMallocPitch of 1 32 511 512 513 1025 4100 bytes", of_2d);
  print_exact("cudaMalloc3D pitch, xsize and ysize of the same", of_3d);
  print_exact("addresses modulo 512", misalignments);
}

static void streams_and_events() {
  cudaStream_t first, second;
  cudaEvent_t start, ready, stop;
  MUST(cudaStreamCreate(&first));
  MUST(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
  MUST(cudaEventCreate(&start));
  MUST(cudaEventCreateWithFlags(&ready, cudaEventDisableTiming));
  MUST(cudaEventCreate(&stop));
  u32 *pinned = nullptr, *data = nullptr;
  MUST(cudaMallocHost(&pinned, 32));
  for (u32 i = 0; i < 8; ++i) pinned[i] = i;

  MUST(cudaEventRecord(start, first));
  MUST(cudaMallocAsync(&data, 32, first));
  MUST(cudaMemcpyAsync(data, pinned, 32, cudaMemcpyHostToDevice, first));
  multiply_add<<<1, 8, 0, first>>>(data, 3, 1);
  MUST(cudaEventRecord(ready, first));
  MUST(cudaStreamWaitEvent(second, ready));
  multiply_add<<<1, 8, 0, second>>>(data, 5, 2);
  MUST(cudaMemcpyAsync(pinned, data, 32, cudaMemcpyDeviceToHost, second));
  MUST(cudaFreeAsync(data, second));
  MUST(cudaEventRecord(stop, second));
  MUST(cudaEventSynchronize(stop));
  print_exact("two streams joined by an event", std::vector<u32>(pinned, pinned + 8));

  float milliseconds = -1;
  u32 flags = 0;
  MUST(cudaStreamSynchronize(second));
  MUST(cudaEventElapsedTime(&milliseconds, start, stop));
  MUST(cudaStreamGetFlags(second, &flags));
  print_exact<u32>("elapsed time is not negative", {milliseconds >= 0});
  print_exact<u32>("stream flags", {flags});
  std::printf("queries when done: %s %s\n", cudaGetErrorName(cudaStreamQuery(second)),
              cudaGetErrorName(cudaEventQuery(stop)));

  const Buffer<u32> ordered(counting<u32>(4));
  multiply_add<<<1, 4, 0, first>>>(ordered.get(), 3, 1);
  multiply_add<<<1, 4>>>(ordered.get(), 5, 2);
  multiply_add<<<1, 4, 0, cudaStreamPerThread>>>(ordered.get(), 7, 3);
  print_result("the default stream orders blocking streams", ordered);

  MUST(cudaFreeHost(pinned));
  for (const cudaEvent_t event : {start, ready, stop}) MUST(cudaEventDestroy(event));
  for (const cudaStream_t stream : {first, second}) MUST(cudaStreamDestroy(stream));
}

static void pointer_kinds() {
  const Buffer<u32> device(4);
  u32 plain = 0, *pinned = nullptr;
  MUST(cudaHostAlloc(&pinned, 16, cudaHostAllocDefault));
  std::vector<u32> kinds;
  for (const u32* pointer : {device.get() + 1, pinned, &plain}) {
    cudaPointerAttributes attributes = {};
    MUST(cudaPointerGetAttributes(&attributes, pointer));
    kinds.push_back(attributes.type);
  }
  print_exact("memory types of device, pinned and plain pointers", kinds);
  MUST(cudaFreeHost(pinned));
}

static void launches() {
  const Buffer<u32> data(counting<u32>(6));
  u32 *pointer = data.get(), factor = 16, term = 5;
  void* arguments[] = {&pointer, &factor, &term};
  MUST(cudaLaunchKernel(reinterpret_cast<const void*>(multiply_add), 1, 6, arguments, 0, nullptr));
  print_result("cudaLaunchKernel", data);

  MUST(cudaFuncSetCacheConfig(bounded, cudaFuncCachePreferShared));
  bounded<<<1, 6>>>(data.get());
  print_result("launch after a cache preference", data);

  cudaFuncAttributes attributes = {};
  MUST(cudaFuncGetAttributes(&attributes, bounded));
  print_exact<u64>(
      "static shared bytes, most threads, most dynamic shared bytes",
      {attributes.sharedSizeBytes, u64(attributes.maxThreadsPerBlock), u64(attributes.maxDynamicSharedSizeBytes)});
  MUST(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 70000));
  MUST(cudaFuncGetAttributes(&attributes, bounded));
  print_exact<s32>("most dynamic shared bytes once set", {attributes.maxDynamicSharedSizeBytes});
}

static void limits_of_every_card() {
  cudaDeviceProp p = {};
  MUST(cudaGetDeviceProperties(&p, 0));
  print_exact<s32>("warp, block and grid limits",
                   {p.warpSize, p.maxThreadsPerBlock, p.maxThreadsDim[0], p.maxThreadsDim[1], p.maxThreadsDim[2],
                    p.maxGridSize[0], p.maxGridSize[1], p.maxGridSize[2], p.regsPerBlock});
  print_exact<u64>("shared and constant bytes, texture alignments",
                   {p.sharedMemPerBlock, p.totalConstMem, p.textureAlignment, p.texturePitchAlignment});
  s32 threads = 0;
  MUST(cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerBlock, 0));
  print_exact<s32>("cudaDevAttrMaxThreadsPerBlock", {threads});
}

void probe() {
  linear_copies();
  pitched_copies();
  array_copies();
  symbols();
  pitches();
  streams_and_events();
  pointer_kinds();
  launches();
  limits_of_every_card();
}
