#pragma once

#include <cstdlib>
#include <memory>
#include <new>
#include <optional>
#include <string>

#include "cuda/ptx/module.h"
#include "cuda/server/device.h"
#include "cuda/sim/lanes.h"

namespace gridmark::sim {

/// Zeroed memory that costs nothing until it is touched.
template <class T>
class ZeroedArray {
 public:
  ZeroedArray() = default;
  explicit ZeroedArray(std::size_t size) : data_(static_cast<T*>(std::calloc(size + 1, sizeof(T)))), size_(size) {
    if (!data_) throw std::bad_alloc();
  }

  T* data() const { return data_.get(); }
  T& operator[](std::size_t index) const { return data_.get()[index]; }
  std::size_t size() const { return size_; }

  void clear() {
    if (size_ * sizeof(T) > kFreshAbove) {
      *this = ZeroedArray(size_);
    } else if (size_ > 0) {
      std::memset(static_cast<void*>(data()), 0, size_ * sizeof(T));
    }
  }

 private:
  static constexpr std::size_t kFreshAbove = 1 << 20;
  struct Free {
    void operator()(T* data) const { std::free(data); }
  };
  std::unique_ptr<T, Free> data_;
  std::size_t size_ = 0;
};

/// No access needs more alignment than this.
constexpr u32 kWidestAlignment = 16;

/// The largest power of two, up to kWidestAlignment, that divides `value`.
constexpr u32 alignment_of(u64 value) { return 1U << std::countr_zero(value | kWidestAlignment); }

/// Where a variable starts on a GPU.
struct Placement {
  u32 alignment = 256;        ///< that its code may rely on; by default that of cudaMalloc
  std::optional<u32> offset;  ///< in shared memory, if it is known

  /// The low bits of its address. The simulator gives it the same, for code that aligns a pointer itself.
  u32 skew() const { return offset.value_or(0) % kWidestAlignment; }
};

/// The flags of a byte, which are 0 until it is written.
constexpr u8 kHoldsValue = 1;
constexpr u8 kCopiedGap = 2;  ///< a kernel stored it, as a copy of a byte without a value

/// One allocation, or one global, shared, local or constant variable. Bounds are checked against a Region.
struct Region {
  Region(ptx::Space space, Address base, u32 size, ArrayLabel label, u32 copies = 1);

  ptx::Space space;
  Address base;
  u32 size;  ///< of one copy; a local variable has one copy for each thread of the block, end to end
  Placement placement;
  ArrayLabel label;
  ZeroedArray<std::byte> bytes;
  /// Each byte's flags; one without a value reads as poison. The flags may be stale while `unwritten` is 0.
  ZeroedArray<u8> written;
  u64 unwritten;           ///< how many bytes hold no value
  u32 id = 0;              ///< a small index under which checkers keep their own state
  bool allocated = false;  ///< global memory from SimDevice::allocate, and not a variable
  bool freed = false;
  bool mirrored = false;  ///< managed or mapped memory, which the host uses too
  bool zeroed = false;    ///< its unwritten bytes read as zeros, as those of managed memory do on a GPU
  bool dynamic = false;   ///< shared memory whose size the launch gives
  bool reserved = false;  ///< the toolkit's own shared memory, which starts zeroed; only its atomics are checked

  bool is_written(u64 offset, u64 count) const {
    return unwritten == 0 || std::memchr(&written[offset], 0, count) == nullptr;
  }
  /// Whether the bytes are written, and none is a copied gap.
  bool holds_values(u64 offset, u64 count) const {
    return is_written(offset, count) && (unwritten == 0 || std::memchr(&written[offset], kCopiedGap, count) == nullptr);
  }
  void read(u64 offset, u64 count, std::byte* out, u8 poison = kPoison) const;
  void write(u64 offset, u64 count, const std::byte* in);
  void mark(u64 offset, u64 count, bool holds_value);
  void mark_copied_gap(u64 offset);
  /// Copies bytes together with whether they hold a value.
  void copy_from(u64 offset, const Region& source, u64 source_offset, u64 count);
  /// Marks every byte as unwritten.
  void forget();

  /// "shared tile (18 rows of 18 elements)"
  std::string describe() const;
  /// "tile[3][17]", or "element 12 of tile" if the shape is unknown. `offset` may lie outside the region.
  std::string describe_element(s64 offset, u32 width) const;

 private:
  void update_flags();

  bool has_copied_gaps_ = false;
};

}  // namespace gridmark::sim
