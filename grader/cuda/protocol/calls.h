// The messages between cuda/client, in the program's process, and cuda/server, in gridmark's. A message is a Header,
// one call struct, then the call's payload. If the header asks for it, a Reply and its payload come back.
//
// The program can send any bytes at all, so every field here is valid for any bit pattern: no bools, no pointers, and
// enums with a fixed underlying type.
#pragma once

#include <array>
#include <cstdint>
#include <variant>

#include "cuda/protocol/byte_set.h"
#include "cuda/protocol/cuda_error.h"

namespace gridmark {

using Address = std::uint64_t;
using Handle = std::uint64_t;  ///< of an array, texture, surface, stream or event; stream 0 is the default stream

constexpr std::uint64_t kAllocationAlignment = 512;
constexpr std::uint64_t kTexturePitchAlignment = 32;
constexpr std::uint32_t kDefaultSharedBytes = 48 << 10;
constexpr std::uint32_t kMaxBlockThreads = 1024;
constexpr std::uint32_t kRegistersPerBlock = 65536;

struct Dim3 {
  std::uint32_t x = 1, y = 1, z = 1;

  constexpr std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
  bool operator==(const Dim3& other) const { return x == other.x && y == other.y && z == other.z; }
};

constexpr Dim3 kMaxBlock{1024, 1024, 64};
constexpr Dim3 kMaxGrid{0x7fffffff, 65535, 65535};

/// The limits of textures, as on every card since compute capability 6.0. All but the last count texels.
constexpr std::uint64_t kMaxTextureWidth = 131072;
constexpr std::uint64_t kMaxArrayHeight = 65536;
constexpr std::uint64_t kMaxPitchedHeight = 65000;
constexpr std::uint64_t kMaxVolumeExtent = 16384;
constexpr std::uint64_t kMaxLinearTexels = 1 << 28;
constexpr std::uint64_t kMaxTexturePitchBytes = (1 << 21) - 32;

struct Extent {
  std::uint64_t width = 0, height = 0, depth = 0;
};

struct DeviceInfo {
  std::array<char, 64> name{};
  std::uint64_t memory_bytes = 0;
  std::int32_t major = 0, minor = 0;
  std::int32_t multiprocessors = 0;
  std::int32_t threads_per_multiprocessor = 0;
  std::int32_t blocks_per_multiprocessor = 0;
  std::int32_t shared_per_multiprocessor = 0;
  std::int32_t shared_opt_in = 0;  ///< the most shared memory that a block can ask for
  std::int32_t l2_bytes = 0;
};

struct KernelInfo {
  std::uint32_t registers = 0;
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t local_bytes = 0;
  std::uint32_t max_threads = 0;  ///< as its registers and launch bounds allow
  std::uint32_t max_dynamic_shared_bytes = 0;
  std::uint32_t architecture = 0;  ///< of its PTX, which may be older than the card; set by the Session
};

struct ParameterSlot {
  std::uint32_t offset = 0, bytes = 0;
  std::uint32_t is_pointer = 0;  ///< 0 if it is not known to be one
};

struct MemoryRange {
  Address base = 0;
  std::uint64_t bytes = 0;
};

/// What the entry function is given for one of its parameters.
struct EntryArgument {
  enum class Place : std::uint64_t { value_or_device, host, pinned };

  MemoryRange range;  ///< a device array, a scalar's bits with no bytes, or the size of an array of the host's
  Place place = Place::value_or_device;
};

enum class ChannelKind : std::uint32_t { signed_integer, unsigned_integer, floating };

struct TexelFormat {
  ChannelKind kind = ChannelKind::floating;
  std::uint32_t channels = 0;
  std::uint32_t channel_bytes = 0;

  std::uint64_t bytes() const { return std::uint64_t{channels} * channel_bytes; }
};

namespace call {

/// The reply's value says whether any kernel prints. Its payload is a DeviceInfo, the 64-bit number of the entry
/// function to call, and an EntryArgument for each of its parameters.
struct Begin {};
/// Replies with the contents of an argument that is to lie in the host's memory.
struct FetchArgument {
  std::uint64_t index;
};
/// Payload: its contents, once the entry function has returned.
struct StoreArgument {
  std::uint64_t index;
};
/// The program lacks the entry function that was to be called.
struct NoEntry {};
/// The entry function has returned, or a whole program is exiting.
struct Finish {
  std::uint64_t refused_allocations;  ///< how many allocations of host memory failed
  std::int64_t exit_status = 0;
};
/// Payload: the kernel's symbol. Replies with its number, and a KernelInfo followed by its ParameterSlots.
struct DescribeKernel {};
/// Payload: the variable's symbol. Replies with a MemoryRange.
struct FindVariable {};

struct Allocate {
  std::uint64_t bytes;
  std::uint64_t pitch = 0, slice_rows = 0;  ///< of pitched memory in 2D and in 3D; they only name its elements
};
struct Free {
  Address address;
};
/// The stream-ordered forms of the two above, which take effect when the stream gets to them.
struct AllocateAsync {
  std::uint64_t bytes;
  Handle stream;
};
struct FreeAsync {
  Address address;
  Handle stream;
};
/// The memory of a graph's allocation node is an allocation that may be used only from that node to its free.
enum class GraphMemoryChange : std::uint64_t {
  reserve,  ///< the node is made
  allocate,
  free,
  free_now,  ///< by cudaFree, and so in no stream
};
struct ChangeGraphMemory {
  Address address;
  GraphMemoryChange change;
  Handle stream;
};
struct AllocateArray {
  Extent texels;  ///< unused dimensions are 0
  TexelFormat format;
  std::uint32_t for_surface;
};
struct FreeArray {
  Handle array;
};
/// Pins host memory that has another address on the device, or none. A range of zero bytes unpins it.
struct Pin {
  MemoryRange range;
};

enum class Place : std::uint64_t { host, device, array };
struct CopyEnd {
  Place place = Place::host;
  Address address = 0;  ///< or the array's handle
  std::uint64_t pitch = 0, rows_per_slice = 0;
  Extent origin;  ///< within an array; `width` is in bytes
};
/// The host's side travels densely packed: as the payload if it is the source, in the reply if it is the target.
struct Copy {
  CopyEnd to, from;
  Extent bytes;
  Handle stream;
  /// Not 0 if the host's side is pinned. Both ends number such copies from 0, counting those that succeed.
  std::uint64_t pinned = 0;
};
struct Fill {
  Address address;
  std::uint64_t pitch, width, height, value;
  Handle stream;
};

enum class Resource : std::uint32_t { array, linear, pitched };
enum class AddressMode : std::uint32_t { wrap, clamp, mirror, border };
struct CreateTexture {
  Address address;  ///< or the array's handle
  Extent texels;
  std::uint64_t pitch;
  TexelFormat format;
  Resource resource;
  std::array<AddressMode, 3> modes;
  std::uint32_t linear_filter, normalized_coordinates, normalized_reads;
  std::array<float, 4> border;
};
struct CreateSurface {
  Handle array;
};
struct CreateStream {
  std::uint64_t non_blocking;
};
struct CreateEvent {};
enum class Object : std::uint64_t { texture, surface, stream, event };
struct Destroy {
  Object object;
  Handle handle;
};

/// Payload: the kernel's parameters.
struct Launch {
  Dim3 grid, block;
  std::uint64_t kernel, shared_bytes;
  Handle stream;
  std::uint64_t cooperative;
};
struct SetSharedLimit {
  std::uint64_t kernel;
  std::int64_t bytes;
};
struct RecordEvent {
  Handle event, stream;
};
struct WaitEvent {
  Handle event, stream;
};
enum class Scope : std::uint64_t { device, stream, event };
/// The host waits for something: whatever it submits next is ordered after that.
struct Synchronize {
  Scope scope;
  Handle handle;
  std::uint64_t is_for_callback = 0;  ///< it is a callback that waits, so the host's later work is not ordered
};

enum class Overlap : std::uint64_t { none, shifted, same_bytes };
/// The two sides of a copy within host memory overlap. The client carries out such copies itself.
struct HostOverlap {
  Overlap overlap;
};
/// The direction of the copy that follows says that a side is on the host, which is device memory.
struct MisstatedCopy {
  std::uint64_t is_target;
};
/// Replies with the 64-bit numbers of the pinned copies that the host has waited for since it last asked.
struct ListFinishedCopies {};
/// A query of a stream or an event, while pinned copies are pending. The reply's value is 1 if it is not ready. If it
/// is ready, the client sends `wait` next.
struct Query {
  Synchronize wait;
};
enum class Touch : std::uint64_t {
  read,
  write,
  same_write,    ///< it left the value as it was
  unseen_write,  ///< the bytes have changed, and it is not known where
  free,
  copy,         ///< the latest copy uses the bytes too, and one of the two writes them
  caller_read,  ///< the entry function has returned, and its caller reads them
};
/// Something touches the host's side of a pinned copy that the host has not waited for.
struct TouchPinned {
  std::uint64_t copy;
  Touch how;
};
/// Replies with a MemoryRange for each allocation that is not freed. An array is the one byte at its handle.
struct ListUnfreed {};
/// The program keeps this allocation or array for a later call of its entry function.
struct Keep {
  Address address;
};

// Managed and mapped memory is ordinary device memory, of which the host keeps a mirror (cuda/client/mirrors.h).
enum class MirrorKind : std::uint64_t { managed, pinned };
constexpr std::uint64_t kLargestMirrorChunk = 64 << 10;
/// Allocates whole pages at an address that the host can map too; Free frees them. Managed memory starts as zeros.
/// Pinned memory is set aside until StartMirror, and its address is 0 if there is no room.
struct AllocateMirrored {
  std::uint64_t bytes;
  MirrorKind kind;
};
/// Kernels may use this pinned memory from now on, or the host this variable.
struct StartMirror {
  Address address;
};
/// Bytes that an operation uses, which the host has not waited for.
struct PendingUse {
  ByteRun run;
  std::uint32_t writes;
};
/// Replies with the bytes, if they are wanted, as all the work so far leaves them. Their PendingUses follow.
struct ReadMirror {
  MemoryRange range;
  std::uint64_t wants_bytes;
};
/// Payload: the range's bytes, then a ByteRun for each run of them that the host has written.
struct WriteMirror {
  MemoryRange range;
  std::uint64_t runs;
  std::uint64_t has_unseen_writes;  ///< the host may have written any of the other bytes too, with the same value
};
/// The host is about to touch bytes of a PendingUse, or bytes past the end. The reply's value is 1 if JudgeMirrorWrite
/// is to follow.
struct TouchMirror {
  MemoryRange range;
  std::uint32_t writes, atomic;
};
/// Says whether that write changed the bytes, which the device only reads.
struct JudgeMirrorWrite {
  std::uint64_t changed;
};
/// Queues a hint about managed memory, such as a prefetch. It does nothing, but takes its place in the stream.
struct QueueHint {
  Handle stream;
};

/// The client refused a call without asking the server. Payload: the reason, a newline, and any help.
struct Refused {
  CudaError error;
};
/// Payload: what cannot be run.
struct CannotRun {};
/// The process is dying of a signal. `detail` is the address of a fault, or the number of a forbidden system call.
struct Signalled {
  std::uint64_t signal, detail;
};
/// The process called exit before the entry function returned.
struct Exited {};
/// The process called cudaDeviceReset. Under an entry function, that would free the results.
struct Reset {};
/// The sandbox kept something from a whole program, which goes on without it. Payload: what that was.
struct Denied {};
/// A copy would pass the end of an array of the host's, which has `room` for at most this many of its bytes. With
/// no `bytes`, something has written past the end of an argument.
struct HostOverrun {
  std::uint64_t bytes, room, writes;
};

// A stream's callback runs at once, in the thread that queues it (cuda/client/callbacks.h).
/// The pinned copies of a stream up to this one.
struct CopiesUpTo {
  Handle stream;
  std::uint64_t last;
};
/// The reply's value numbers the callback. Its payload has the CopiesUpTo that end before the callback starts.
struct StartCallback {
  Handle stream;
};
enum class CallbackAccess : std::uint32_t {
  read,
  write,
  flag,  ///< a plain write that the host may poll for
  free,
};
/// Bytes within one page of ByteUses.
struct CallbackUse {
  MemoryRange range;
  CallbackAccess access;
  std::uint32_t is_shared;  ///< with the device, as pinned and managed memory are
};
constexpr std::size_t kMostCallbackUses = 1 << 18;
/// Payload: its CallbackUses.
struct EndCallback {
  std::uint64_t callback;
  std::uint64_t has_signalled;  ///< it may have told the host that it has run, so the host counts as having waited
};
/// Bytes within one page of a CallbackUse are touched. The reply's value is 1 if that counts as a wait, and its payload
/// has the PendingUses of callbacks in that page.
struct TouchCallback {
  MemoryRange range;
  Touch how;
  std::uint64_t by_copy;  ///< the latest copy touches them, and not the host
};
/// The reply's value is 1 if there is a callback that the host has not waited for.
struct AnyPendingCallback {};

}  // namespace call

using Call =
    std::variant<call::Begin, call::Finish, call::DescribeKernel, call::FindVariable, call::Allocate, call::Free,
                 call::AllocateArray, call::FreeArray, call::Pin, call::Copy, call::Fill, call::CreateTexture,
                 call::CreateSurface, call::CreateStream, call::CreateEvent, call::Destroy, call::Launch,
                 call::SetSharedLimit, call::RecordEvent, call::WaitEvent, call::Synchronize, call::Refused,
                 call::CannotRun, call::Signalled, call::Exited, call::Reset, call::AllocateAsync, call::FreeAsync,
                 call::HostOverlap, call::ListFinishedCopies, call::TouchPinned, call::ListUnfreed, call::Keep,
                 call::Query, call::AllocateMirrored, call::StartMirror, call::ReadMirror, call::WriteMirror,
                 call::TouchMirror, call::JudgeMirrorWrite, call::QueueHint, call::Denied, call::HostOverrun,
                 call::StartCallback, call::EndCallback, call::TouchCallback, call::AnyPendingCallback,
                 call::ChangeGraphMemory, call::FetchArgument, call::StoreArgument, call::NoEntry, call::MisstatedCopy>;

template <class... Calls, class... All>
bool is_any_of(const std::variant<All...>& call) {
  return (std::holds_alternative<Calls>(call) || ...);
}

/// Return addresses in the program, innermost first, from which findings get their line. Thrust nests its calls
/// deeply.
using CallStack = std::array<std::uint32_t, 40>;

struct Header {
  std::uint32_t call = 0;  ///< index into Call
  std::uint32_t wants_reply = 0;
  std::uint64_t payload_bytes = 0;
  std::array<char, 32> function{};  ///< the runtime function that was called
  CallStack stack{};
};

struct Reply {
  CudaError error = CudaError::success;
  std::uint32_t unused = 0;
  std::uint64_t value = 0;
  std::uint64_t payload_bytes = 0;
};

}  // namespace gridmark
