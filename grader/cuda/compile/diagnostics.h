#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cuda/compile/entry_point.h"
#include "cuda/compile/source.h"
#include "evidence/finding.h"

namespace gridmark {

/// What the caller decides about a build's findings.
struct BuildRules {
  std::string source_noun = "program";     ///< what messages call the source
  std::optional<std::string> library_ban;  ///< if set, a call into a vendor library is forbidden, with this as the help
  std::string undefined_help = "define it in this file, or in a header beside it";
};

/// The errors in what nvcc printed, in their order.
std::vector<Finding> compiler_findings(const std::string& output, const Source& source, const BuildRules& rules = {});

/// The errors in what the linker printed.
std::vector<Finding> linker_findings(const std::string& output, const Source& source, const EntryPoint& entry,
                                     const BuildRules& rules);

Finding missing_entry(const Source& source, const EntryFunction& entry);

/// Advice on how to fix the error that one of nvcc's messages reports.
const char* compile_help(std::string_view message);

}  // namespace gridmark
