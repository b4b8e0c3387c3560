#pragma once

#include <functional>

#include "cuda/ptx/module.h"
#include "cuda/server/message.h"
#include "cuda/server/recording.h"
#include "cuda/server/resources.h"
#include "evidence/finding_log.h"

namespace gridmark {

/// The line of the program's file that a call came from, or 0.
using Locator = std::function<int(const CallStack&)>;

struct SessionOptions {
  std::vector<MemoryRange> arguments;  ///< of the entry function: an array, or a scalar's bits with no bytes
  std::uint64_t device_memory_mb = 0;
  std::uint64_t call_limit = 0;
  int cuda_major = 13;
  Locator locate;
  int architecture = 0;                ///< the program's target; what that allows is no error on a smaller card
  std::string caller = "the program";  ///< whose entry function and arrays they are, in messages
  /// Given each kernel's name before its first launch. It may throw Stopped to forbid the kernel.
  std::function<void(const std::string&)> vet_kernel;
};

struct Response {
  Reply reply;
  std::vector<std::byte> payload;
};

/// Answers one host program's calls, trusting none of them. Device code comes from `module`, never from the program.
class Session {
 public:
  Session(Device& device, const ptx::Module& module, SessionOptions options, FindingLog& log);

  /// Throws Stopped when the program has ended badly or must be ended.
  Response handle(Message& message);

  bool finished() const { return finished_; }
  bool was_refused_host_memory() const { return refused_host_memory_; }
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
  void describe_kernel(const std::string& symbol, Response& response);
  void find_variable(const std::string& symbol, Response& response);
  Kernel& kernel(std::uint64_t number);
  void set_shared_limit(const call::SetSharedLimit& limit);
  void free(const call::Free& allocation, const Message& message);
  void copy(const call::Copy& copy, Message& message, Response& response);
  void launch(const call::Launch& launch, Message& message);
  void submit(const Command& command, std::span<std::byte> data = {});

  Device& device_;
  const ptx::Module& module_;
  SessionOptions options_;
  FindingLog& log_;
  Resources resources_;
  Recording recording_;
  std::map<std::uint64_t, Kernel> kernels_;
  std::uint64_t calls_ = 0;
  bool kernels_print_ = false, finished_ = false, refused_host_memory_ = false;
};

}  // namespace gridmark
