// The one device's properties, and error reporting.
#include <algorithm>
#include <climits>
#include <utility>

#include "cuda/client/channel.h"

using namespace gridmark;
using namespace gridmark::client;

namespace {

constexpr int kConstantBytes = 64 << 10;
constexpr int kNominalClockKhz = 1400000;
constexpr int kNominalBusBits = 5120;

cudaError_t check_device(const char* function, int device) {
  return device == 0 ? cudaSuccess : Api(function).refuse(cudaErrorInvalidDevice, "there is only device 0");
}

template <class T, std::size_t N>
void assign(T (&to)[N], std::array<std::uint64_t, N> values) {  // NOLINT(modernize-avoid-c-arrays): CUDA's own fields
  std::copy(values.begin(), values.end(), to);
}

cudaDeviceProp properties() {
  const DeviceInfo& device = start_info().device;
  cudaDeviceProp p{};
  std::copy(device.name.begin(), device.name.end(), p.name);
  p.major = device.major;
  p.minor = device.minor;
  p.totalGlobalMem = device.memory_bytes;
  p.totalConstMem = kConstantBytes;
  p.memPitch = INT_MAX;
  p.l2CacheSize = device.l2_bytes;
  p.memoryBusWidth = kNominalBusBits;
  p.warpSize = 32;
  p.multiProcessorCount = device.multiprocessors;
  p.maxThreadsPerBlock = kMaxBlockThreads;
  p.maxThreadsPerMultiProcessor = device.threads_per_multiprocessor;
  p.maxBlocksPerMultiProcessor = device.blocks_per_multiprocessor;
  p.regsPerBlock = p.regsPerMultiprocessor = kRegistersPerBlock;
  p.sharedMemPerBlock = kDefaultSharedBytes;
  p.sharedMemPerBlockOptin = device.shared_opt_in;
  p.sharedMemPerMultiprocessor = device.shared_per_multiprocessor;
  p.reservedSharedMemPerBlock = device.shared_per_multiprocessor - device.shared_opt_in;
  assign(p.maxThreadsDim, {kMaxBlock.x, kMaxBlock.y, kMaxBlock.z});
  assign(p.maxGridSize, {kMaxGrid.x, kMaxGrid.y, kMaxGrid.z});
  p.textureAlignment = p.surfaceAlignment = kAllocationAlignment;
  p.texturePitchAlignment = kTexturePitchAlignment;
  p.maxTexture1D = kMaxTextureWidth;
  assign(p.maxTexture2D, {kMaxTextureWidth, kMaxArrayHeight});
  assign(p.maxTexture2DLinear, {kMaxTextureWidth, kMaxPitchedHeight, kMaxTexturePitchBytes});
  assign(p.maxTexture3D, {kMaxVolumeExtent, kMaxVolumeExtent, kMaxVolumeExtent});
  assign(p.maxSurface2D, {kMaxTextureWidth, kMaxArrayHeight});
  p.concurrentKernels = p.unifiedAddressing = p.asyncEngineCount = 1;
#if CUDART_VERSION < 13000
  p.clockRate = p.memoryClockRate = kNominalClockKhz;
  p.maxTexture1DLinear = kMaxLinearTexels;
#endif
  return p;
}

std::size_t attribute_value(cudaDeviceAttr attribute) {
  const cudaDeviceProp p = properties();
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return p.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
    case cudaDevAttrMaxBlockDimZ: return p.maxThreadsDim[attribute - cudaDevAttrMaxBlockDimX];
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ: return p.maxGridSize[attribute - cudaDevAttrMaxGridDimX];
    case cudaDevAttrMaxSharedMemoryPerBlock: return p.sharedMemPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return p.sharedMemPerBlockOptin;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return p.sharedMemPerMultiprocessor;
    case cudaDevAttrReservedSharedMemoryPerBlock: return p.reservedSharedMemPerBlock;
    case cudaDevAttrTotalConstantMemory: return p.totalConstMem;
    case cudaDevAttrWarpSize: return p.warpSize;
    case cudaDevAttrMaxPitch: return p.memPitch;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return p.regsPerBlock;
    case cudaDevAttrClockRate:
    case cudaDevAttrMemoryClockRate: return kNominalClockKhz;
    case cudaDevAttrGlobalMemoryBusWidth: return p.memoryBusWidth;
    case cudaDevAttrL2CacheSize: return p.l2CacheSize;
    case cudaDevAttrMultiProcessorCount: return p.multiProcessorCount;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return p.maxThreadsPerMultiProcessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return p.maxBlocksPerMultiProcessor;
    case cudaDevAttrComputeCapabilityMajor: return p.major;
    case cudaDevAttrComputeCapabilityMinor: return p.minor;
    case cudaDevAttrTextureAlignment:
    case cudaDevAttrSurfaceAlignment: return p.textureAlignment;
    case cudaDevAttrTexturePitchAlignment: return p.texturePitchAlignment;
    case cudaDevAttrMaxTexture1DWidth:
    case cudaDevAttrMaxTexture2DWidth:
    case cudaDevAttrMaxTexture2DLinearWidth: return kMaxTextureWidth;
    case cudaDevAttrMaxTexture2DHeight: return kMaxArrayHeight;
    case cudaDevAttrMaxTexture2DLinearHeight: return kMaxPitchedHeight;
    case cudaDevAttrMaxTexture2DLinearPitch: return kMaxTexturePitchBytes;
    case cudaDevAttrMaxTexture1DLinearWidth: return kMaxLinearTexels;
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrAsyncEngineCount: return 1;
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrMaxPersistingL2CacheSize: return 0;
    default: Api("cudaDeviceGetAttribute").cannot_run("this attribute of cudaDeviceGetAttribute");
  }
}

}  // namespace

extern "C" {

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error(); }
const char* cudaGetErrorName(cudaError_t error) { return error_text(static_cast<CudaError>(error)).name; }
const char* cudaGetErrorString(cudaError_t error) { return error_text(static_cast<CudaError>(error)).description; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) { return check_device(__func__, device); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* out, int device) {
  if (device == 0) *out = properties();
  return check_device("cudaGetDeviceProperties", device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (device == 0) *value = static_cast<int>(attribute_value(attribute));
  return check_device(__func__, device);
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaDeviceReset() { Api(__func__).leave(call::Reset{}); }

// Preferences and limits that change no result. The L2 cache is cleared before every timed run, whatever is asked.
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return cudaSuccess; }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*preference*/) { return cudaSuccess; }
cudaError_t cudaFuncSetSharedMemConfig(const void* /*function*/, cudaSharedMemConfig /*preference*/) {
  return cudaSuccess;
}
cudaError_t cudaDeviceSetLimit(cudaLimit /*limit*/, size_t /*value*/) { return cudaSuccess; }
cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return cudaSuccess; }
cudaError_t cudaStreamSetAttribute(cudaStream_t /*stream*/, cudaStreamAttrID /*attribute*/,
                                   const cudaStreamAttrValue* /*value*/) {
  return cudaSuccess;
}
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
}
