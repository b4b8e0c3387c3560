#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cuda/protocol/calls.h"

namespace gridmark {

struct Message {
  Header header;
  Call call;
  std::vector<std::byte> payload;

  /// The runtime function's name and the payload as text, made safe to show.
  std::string function() const;
  std::string text() const;
};

/// How a finding names the call: "the launch", or the runtime function's name.
std::string name_of(const Header& call);

/// Fills the whole span, or returns false at the end of the stream.
using ByteSource = std::function<bool(std::span<std::byte>)>;

/// False if the stream ends first. Throws Stopped if the bytes are no message, or its payload is past the limit.
bool read_message(const ByteSource& source, std::uint64_t payload_limit, Message& message);

}  // namespace gridmark
