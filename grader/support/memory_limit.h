#pragma once

#include <cstdint>

namespace gridmark {

/// The bytes of memory that this process and its children may use: the machine's, or less in a container.
std::uint64_t usable_memory();

}  // namespace gridmark
