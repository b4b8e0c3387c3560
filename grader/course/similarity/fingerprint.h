#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gridmark {

/// The sorted hashes of a source's runs of tokens. Comments, layout, and the names that its author chose, leave no
/// trace in it.
using Fingerprint = std::vector<std::uint64_t>;

Fingerprint fingerprint_of(std::string_view source);

}  // namespace gridmark
