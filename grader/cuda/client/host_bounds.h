#pragma once

#include <cstdint>
#include <optional>

namespace gridmark::client {

/// If `needed` bytes from `address` on are certain to pass the end of the host's object there, this returns how many
/// bytes that has left at most. It knows the blocks of the heap, the static variables and the calling thread's frames.
std::optional<std::uint64_t> short_host_room(std::uint64_t address, std::uint64_t needed);

}  // namespace gridmark::client
