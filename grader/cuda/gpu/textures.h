#pragma once

#include <span>
#include <vector>

#include "cuda/gpu/memory_pool.h"

namespace gridmark::gpu {

/// One program's CUDA arrays, and its texture and surface objects. None is released before this object is.
class Textures {
 public:
  Textures(const Driver& driver, MemoryPool& pool) : driver_(driver), pool_(pool) {}

  /// The array comes poisoned. A freed array of the same shape is reused.
  Handle create(const call::AllocateArray& array);
  Handle create(const call::CreateTexture& texture);
  Handle create(const call::CreateSurface& surface);
  void free(Handle array);

  /// For a copy that is not one contiguous range. `host` is the host's side, if it has one, densely packed.
  void copy(const call::Copy& copy, std::span<std::byte> host, CUstream stream) const;
  void poison_arrays();

 private:
  struct Array {
    Owned<CUarray> array;
    call::AllocateArray shape;
  };

  const Array& array(Handle handle) const;
  void poison(Handle handle);

  const Driver& driver_;
  MemoryPool& pool_;
  std::vector<Array> arrays_;
  std::vector<Handle> freed_;
  std::vector<Owned<CUtexObject>> objects_;  ///< textures and surfaces
};

}  // namespace gridmark::gpu
