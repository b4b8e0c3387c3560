// CUDA arrays for the probes of textures, surfaces and copies.
#pragma once

#include <algorithm>

#include "probe.cuh"

// An array of `Texel`. Its extent has zero for each axis that it lacks, and the host sees it as dense scalars.
template <class Texel>
class Array {
 public:
  template <class Scalar>
  Array(cudaExtent extent, std::vector<Scalar> scalars, u32 flags = 0)
      : filled_{extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)} {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
    MUST(cudaMalloc3DArray(&array_, &format, extent, flags));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = dense(scalars.data());
    copy.dstArray = array_;
    copy.extent = filled_;
    copy.kind = cudaMemcpyHostToDevice;
    MUST(cudaMemcpy3D(&copy));
  }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { MUST(cudaFreeArray(array_)); }

  cudaArray_t get() const { return array_; }

  cudaResourceDesc resource() const {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array_;
    return resource;
  }

  template <class Scalar>
  std::vector<Scalar> read() const {
    std::vector<Scalar> scalars(filled_.width * filled_.height * filled_.depth * sizeof(Texel) / sizeof(Scalar));
    cudaMemcpy3DParms copy = {};
    copy.srcArray = array_;
    copy.dstPtr = dense(scalars.data());
    copy.extent = filled_;
    copy.kind = cudaMemcpyDeviceToHost;
    MUST(cudaMemcpy3D(&copy));
    return scalars;
  }

 private:
  cudaPitchedPtr dense(void* data) const {
    return {data, filled_.width * sizeof(Texel), filled_.width, filled_.height};
  }

  cudaArray_t array_ = nullptr;
  cudaExtent filled_;
};

template <class Texel>
cudaResourceDesc linear_resource(void* data, size_t bytes) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {data, cudaCreateChannelDesc<Texel>(), bytes};
  return resource;
}

template <class Texel>
cudaResourceDesc pitched_resource(void* data, size_t width, size_t height, size_t pitch_bytes) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {data, cudaCreateChannelDesc<Texel>(), width, height, pitch_bytes};
  return resource;
}
