#pragma once

#include <span>

#include "cuda/ptx/module.h"

namespace gridmark::ptx {

/// A token of C++. A string or character literal is only its first quote.
struct SourceToken {
  std::string_view text;
  SourceLine at;

  bool is_name() const;
  bool is_number() const;
  bool is_any(std::initializer_list<std::string_view> texts) const;
};

using SourceTokens = std::span<const SourceToken>;

/// `code` is preprocessed. Only those parts are read whose line marker has the end of a path in `files`.
std::vector<SourceToken> source_tokens(std::string_view code, const std::map<std::uint32_t, std::string>& files);

}  // namespace gridmark::ptx
