#include "cuda/server/message.h"

#include <algorithm>
#include <cstring>

#include "evidence/finding_log.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kLongestText = 4096;
constexpr std::size_t kPayloadStep = 16 << 20;

template <std::size_t... Index>
Call blank_call(std::size_t index, std::index_sequence<Index...> /*all*/) {
  return std::array{Call(std::in_place_index<Index>)...}[index];
}

template <class T>
std::span<std::byte> bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

}  // namespace

std::string name_of(const Header& call) {
  return call.call == Call(call::Launch{}).index() ? "the launch" : Message{call}.function();
}

std::string Message::function() const {
  return printable({header.function.data(), strnlen(header.function.data(), header.function.size())});
}

std::string Message::text() const {
  return printable({reinterpret_cast<const char*>(payload.data()), std::min(payload.size(), kLongestText)});
}

bool read_message(const ByteSource& source, std::uint64_t payload_limit, Message& message) {
  if (!source(bytes_of(message.header))) return false;
  if (message.header.call >= std::variant_size_v<Call>) {
    throw Stopped(
        FindingKind::crash, 0,
        {"the host code corrupted the CUDA runtime's memory", "look for a write past the end of a host array"});
  }
  if (message.header.payload_bytes > payload_limit) {
    throw Stopped(FindingKind::resource_limit, 0,
                  {"one copy is larger than all the device memory allowed", "check the copy's size in bytes"});
  }
  message.call = blank_call(message.header.call, std::make_index_sequence<std::variant_size_v<Call>>());
  if (!std::visit([&](auto& fields) { return source(bytes_of(fields)); }, message.call)) return false;
  // Memory is taken as the bytes arrive, not on the header's word.
  message.payload.clear();
  while (message.payload.size() < message.header.payload_bytes) {
    const std::size_t had = message.payload.size();
    message.payload.resize(std::min<std::uint64_t>(message.header.payload_bytes, had + kPayloadStep));
    if (!source(std::span(message.payload).subspan(had))) return false;
  }
  return true;
}

}  // namespace gridmark
