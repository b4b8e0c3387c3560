#pragma once

#include <vector>

#include "cuda/server/device.h"

namespace gridmark {

bool is_upload(const Command& command);
bool is_download(const Command& command);

/// How the host may have moved downloaded values around before it uploaded them again.
enum class HostMoves : std::uint8_t {
  none,      ///< uploads repeat exactly as they were
  in_order,  ///< as in padding rows or removing the padding
  any,
};

struct ReplayOptions {
  bool launches = true;
  bool copies = true;
  HostMoves moves = HostMoves::none;
  std::size_t element_bytes = 4;
};

/// The commands that a host program gave, so that they can run again, on other inputs, without it.
///
/// A replay repeats the device's work and none of the host's. If it gives wrong results where the program gave right
/// ones, the host had a hand in them. To tell computing from mere padding, uploaded values can be traced back to the
/// downloads that they came from, and replaced with what those downloads give this time.
class Recording {
 public:
  /// `data` is as the device left it: parameters, uploaded bytes or downloaded bytes.
  void add(const Command& command, std::span<const std::byte> data);

  /// False if it grew too large to keep.
  bool complete() const { return complete_; }
  /// Whether anything went to the device after something came from it.
  bool feeds_back() const { return feeds_back_; }
  bool has_copies() const { return has_copies_; }

  void replay(Device& device, const ReplayOptions& options = {}) const;

 private:
  struct Step {
    Command command;
    std::size_t offset, bytes;
  };

  std::vector<Step> steps_;
  std::vector<std::byte> data_;
  std::uint64_t downloaded_bytes_ = 0;
  bool complete_ = true, feeds_back_ = false, has_copies_ = false;
};

}  // namespace gridmark
