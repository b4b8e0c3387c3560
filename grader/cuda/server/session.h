#pragma once

#include <functional>

#include "cuda/ptx/module.h"
#include "cuda/server/callback_checker.h"
#include "cuda/server/lifetime_checker.h"
#include "cuda/server/locator.h"
#include "cuda/server/message.h"
#include "cuda/server/mirror_checker.h"
#include "cuda/server/pinned_checker.h"
#include "cuda/server/recording.h"
#include "cuda/server/resources.h"
#include "evidence/finding_log.h"

namespace gridmark {

struct SessionOptions {
  std::vector<MemoryRange> arguments;  ///< of the entry function: an array, or a scalar's bits with no bytes
  std::uint64_t device_memory_mb = 0;
  std::uint64_t call_limit = 0;
  int cuda_major = 13;
  Locator locate;
  int architecture = 0;                ///< the program's target; what that allows is no error on a smaller card
  std::string caller = "the program";  ///< whose entry function and arrays they are, in messages
  /// Given each kernel, and the call that needs it, before its first launch. It may throw Stopped to forbid the kernel.
  std::function<void(const ptx::Function&, const CallStack&)> vet_kernel;
  bool records = true;            ///< keeps the commands and their data, for replays
  bool is_whole_program = false;  ///< it runs from its own main(), and so may reset the device
  /// The arguments that the program gets in its own memory, by index. It is not told where the device keeps them.
  std::map<std::size_t, EntryArgument::Place> host_arguments;
  std::size_t entry_number = 0;  ///< which of the program's entry functions it calls
  std::string entry_signature;
  std::function<void(const Message&)> on_call;  ///< if set, it is given each message first
};

struct Response {
  Reply reply;
  std::vector<std::byte> payload;

  template <class T>
  void append(const T& value) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    payload.insert(payload.end(), bytes.begin(), bytes.end());
  }
  template <class T>
  void append(const std::vector<T>& values) {
    for (const T& value : values) append(value);
  }
};

/// Answers one host program's calls, trusting none of them. Device code comes from `module`, never from the program.
class Session {
 public:
  Session(Device& device, const ptx::Module& module, SessionOptions options, FindingLog& log);

  /// Throws Stopped when the program has ended badly or must be ended.
  Response handle(Message& message);

  bool finished() const { return finished_; }
  bool was_refused_host_memory() const { return refused_host_memory_; }
  /// The line that queued the callback which is running, if one is.
  std::optional<int> running_callback() const { return callbacks_.running_line(); }
  std::uint64_t payload_limit() const;
  bool passed_memory_limit() const { return resources_.passed_memory_limit(); }
  const std::string& caller() const { return options_.caller; }
  Recording& recording() { return recording_; }

 private:
  struct Kernel {
    KernelInfo info;
    std::vector<std::uint32_t> offsets;
  };

  void dispatch(Message& message, Response& response);
  void finish(const call::Finish& finish);
  void describe_kernel(const Message& message, Response& response);
  void find_variable(const std::string& symbol, Response& response);
  Kernel& kernel(std::uint64_t number);
  void set_shared_limit(const call::SetSharedLimit& limit);

  // These are in session_arguments.cpp.
  void begin(Response& response);
  bool has_only_pageable_arrays() const;
  MemoryRange host_argument(std::uint64_t index) const;
  void fetch_argument(std::uint64_t index, Response& response);
  void store_argument(std::uint64_t index, Message& message);

  // These are in session_memory.cpp.
  Address allocate(const call::Allocate& allocation, const Message& message);
  Address allocate(const call::AllocateAsync& allocation, const Message& message);
  Handle allocate(const call::AllocateArray& array, const Message& message);
  void free(const call::Free& allocation, const Message& message);
  void free(const call::FreeAsync& allocation, const Message& message);
  void free(const call::FreeArray& array, const Message& message);
  void release(Address allocation, LifetimeChecker::Queued queued, const Message& message);
  void change_graph_memory(const call::ChangeGraphMemory& memory, const Message& message);
  void reset(const Message& message);
  void queue_in_stream(Handle stream);
  void record_wait_before_reuse(LifetimeChecker::Queued allocation);

  // These are in session_mirrors.cpp.
  Address allocate(const call::AllocateMirrored& allocation, const Message& message);
  void start_mirror(const call::StartMirror& mirror);
  void read_mirror(const call::ReadMirror& read, Response& response);
  void write_mirror(const call::WriteMirror& write, Message& message);
  void check_mirror(MemoryRange range) const;
  void record_for_host(const Command& command, std::span<const std::byte> data = {});
  /// The uses are those of the current operation.
  void note_mirrored(ByteUses&& uses, const Message& message);

  // These are in session_callbacks.cpp.
  void start_callback(const call::StartCallback& callback, const Message& message, Response& response);
  void end_callback(const call::EndCallback& callback, const Message& message);
  void touch_callback(const call::TouchCallback& touch, const Message& message, Response& response);

  Handle create_stream(const call::CreateStream& stream);
  void destroy(const call::Destroy& object, const Message& message);
  void fill(const call::Fill& fill, const Message& message);
  void copy(const call::Copy& copy, Message& message, Response& response);
  void launch(const call::Launch& launch, Message& message);
  /// If `uses` is given, the command is a launch, and what it uses is added.
  void submit(const Command& command, std::span<std::byte> data = {}, LaunchUses* uses = nullptr);

  Device& device_;
  const ptx::Module& module_;
  SessionOptions options_;
  FindingLog& log_;
  Resources resources_;
  Recording recording_;
  StreamOrder order_;
  LifetimeChecker lifetimes_{order_, options_.locate, log_};
  PinnedChecker pinned_{order_, options_.locate, log_};
  MirrorChecker mirrors_{order_, options_.locate, log_};
  CallbackChecker callbacks_{order_, options_.locate, log_};
  /// For each stream, its latest stream-ordered free that a replay has not waited for.
  std::map<Handle, StreamOrder::Operation> queued_frees_;
  std::optional<Handle> own_event_;
  std::map<std::uint64_t, Kernel> kernels_;
  std::map<Address, std::uint64_t> variables_;  ///< the sizes of those that the program has asked for
  bool has_sent_registered_pointer_ = false;    ///< the host's own pointer to registered memory is in device memory
  std::uint64_t calls_ = 0;
  bool kernels_print_ = false, finished_ = false, refused_host_memory_ = false;
};

}  // namespace gridmark
