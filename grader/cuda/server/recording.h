#pragma once

#include <deque>
#include <vector>

#include "cuda/server/device.h"

namespace gridmark {

bool is_upload(const Command& command);
bool is_download(const Command& command);

struct ReplayOptions {
  bool launches = true;
  bool copies = true;
};

/// The commands that a host program gave, so that they can run again without it.
class Recording {
 public:
  /// The entry function's caller copies the arguments that lie in the host's memory.
  enum class Issuer : std::uint8_t { program, caller };
  struct Step {
    Command command;
    std::vector<std::byte> data;  ///< as the device left it: parameters, uploaded bytes or downloaded bytes
    Issuer issuer = Issuer::program;
  };

  void add(const Command& command, std::span<const std::byte> data, Issuer issuer = Issuer::program);

  const std::deque<Step>& steps() const { return steps_; }
  /// False if it grew too large to keep.
  bool complete() const { return complete_; }
  /// Whether anything went to the device after something came from it. The commands then hold only for the inputs that
  /// they were recorded on.
  bool feeds_back() const { return feeds_back_; }
  bool has_copies() const { return has_copies_; }
  bool has_launches() const { return has_launches_; }

  /// Returns whether every download gave what it gave when it was recorded.
  bool replay(Device& device, const ReplayOptions& options = {}) const;

 private:
  std::deque<Step> steps_;
  std::uint64_t bytes_ = 0;
  bool complete_ = true, feeds_back_ = false, has_copies_ = false, has_launches_ = false, has_downloads_ = false;
};

}  // namespace gridmark
