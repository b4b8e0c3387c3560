// The server carries out the CUDA calls of a host program on a Device, which is the simulator or a GPU. The Session
// between the two checks every call as the CUDA runtime would. So a Device sees only valid calls, and both kinds refuse
// the same things.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "cuda/protocol/byte_uses.h"
#include "cuda/protocol/calls.h"

namespace gridmark {

/// How findings name an allocation and its elements.
struct ArrayLabel {
  std::string name;
  std::uint64_t element_bytes = 0;     ///< 0 if unknown
  std::vector<std::uint64_t> extents;  ///< outermost first
  bool read_only = false;
  std::uint64_t pitch = 0, slice_rows = 0;  ///< as in call::Allocate
};

/// The calls that do work or order it, which are the ones that a replay repeats.
using Command =
    std::variant<call::Copy, call::Fill, call::Launch, call::RecordEvent, call::WaitEvent, call::Synchronize>;

/// Memory that nothing wrote holds this byte, which makes a NaN of every floating-point type.
constexpr std::uint8_t kPoison = 0xff;

inline std::uint64_t array_bytes(const call::AllocateArray& array) {
  const auto& [width, height, depth] = array.texels;
  return width * (height == 0 ? 1 : height) * (depth == 0 ? 1 : depth) * array.format.bytes();
}

/// What the threads of a launch were seen to use.
struct LaunchUses {
  std::set<Address> memory;   ///< the starts of allocations
  std::set<Handle> textures;  ///< and surfaces
  ByteUses mirrored;
};

struct MirrorBlock {
  Address block;    ///< what `free` takes
  Address address;  ///< of the memory, which is within the block
};

/// One program's view of a GPU, real or simulated. Kernels are numbered by their place among the module's functions.
/// Freed and destroyed things stay reserved until the Device goes, so that a replay finds them where they were.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual const DeviceInfo& info() const = 0;
  /// Leaves `max_dynamic_shared_bytes` to the Session.
  virtual KernelInfo kernel(std::size_t index) = 0;
  virtual Address variable(const std::string& symbol) = 0;

  /// The memory comes poisoned.
  virtual Address allocate(std::uint64_t bytes, ArrayLabel label) = 0;
  virtual Handle create(const call::AllocateArray& array) = 0;
  virtual Handle create(const call::CreateTexture& texture) = 0;
  virtual Handle create(const call::CreateSurface& surface) = 0;
  virtual Handle create(const call::CreateStream& stream) = 0;
  virtual Handle create(const call::CreateEvent& event) = 0;
  /// Work that uses the memory may still be running, if the free is stream-ordered.
  virtual void free(Address allocation) = 0;
  virtual void free_array(Handle array) = 0;
  virtual void destroy(const call::Destroy& object) = 0;

  /// `data` is a launch's parameters, or the packed host side of a copy. Throws Stopped if the run cannot go on.
  virtual CudaError submit(const Command& command, std::span<std::byte> data) = 0;
  /// Submits a launch, and adds what it uses to `uses`. A device that cannot see into its kernels adds nothing.
  virtual CudaError submit_noting_uses(const Command& launch, std::span<std::byte> parameters, LaunchUses& /*uses*/) {
    return submit(launch, parameters);
  }

  // Managed and mapped memory is ordinary memory that the host keeps a mirror of. The host's accesses are no commands,
  // and order nothing.
  /// The memory has its pages to itself, and its address is 0 if the host could not map it.
  virtual MirrorBlock allocate_mirrored(std::uint64_t bytes, ArrayLabel label);
  /// From now on, the bytes that launches use of this allocation or variable are noted.
  virtual void start_mirror(Address /*address*/) {}
  /// Makes a whole new allocation read as zeros, though nothing has written it.
  virtual void zero_mirror(const call::Fill& zeros);
  /// Gives the bytes as all the work so far leaves them.
  virtual void read_mirror(std::span<std::byte> data, Address from);
  /// `data` reaches from the first of the runs to the last. Between them it holds what the device has already.
  virtual void write_mirror(Address to, std::span<std::byte> data, std::span<const ByteRun> runs);
  virtual void count_as_written(MemoryRange /*range*/) {}
  /// The allocation is handed out again, and so holds no values.
  virtual void count_as_unwritten(Address /*allocation*/) {}

  /// The entry function's caller makes these copies, so they are no part of the program's work.
  virtual void download_for_caller(std::span<std::byte> data, Address from) { download(data, from); }
  virtual void upload_for_caller(Address to, std::span<const std::byte> data) { upload(to, data); }
  /// For each element of an allocation, whether it holds no value. Empty if all do, or if the device cannot tell.
  virtual std::vector<bool> unwritten_elements(MemoryRange /*allocation*/, std::size_t /*element_bytes*/) { return {}; }

  /// Prepares a replay: poisons all memory again and resets the module's variables.
  virtual void rewind() = 0;

  void upload(Address to, std::span<const std::byte> data) {
    // A source is only read; `submit` takes one kind of span for both directions.
    submit(upload_of({to, data.size()}), {const_cast<std::byte*>(data.data()), data.size()});
  }
  void download(std::span<std::byte> data, Address from) { submit(download_of({from, data.size()}), data); }
  void synchronize() { submit(call::Synchronize{call::Scope::device, 0}, {}); }

  static call::Copy upload_of(MemoryRange to) { return {dense(to), {}, {to.bytes, 1, 1}, 0}; }
  static call::Copy download_of(MemoryRange from) { return {{}, dense(from), {from.bytes, 1, 1}, 0}; }

 private:
  static call::CopyEnd dense(MemoryRange range) { return {call::Place::device, range.base, range.bytes, 1, {}}; }
};

}  // namespace gridmark
