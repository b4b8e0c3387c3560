#pragma once

#include <optional>

#include "cuda/ptx/source_tokens.h"

namespace gridmark::ptx {

/// Works out simple integer expressions of C++. It knows no scopes, so a value must be confirmed before it is relied
/// on.
class SourceConstants {
 public:
  /// Notes the constants that a statement declares, if any.
  void declare(SourceTokens statement);
  /// The value of a sum of products of decimal numbers and constants.
  std::optional<std::int32_t> value_of(SourceTokens expression) const;

 private:
  std::optional<std::int32_t> operand_value(SourceTokens operand) const;

  std::map<std::string_view, std::optional<std::int32_t>> values_;
};

}  // namespace gridmark::ptx
