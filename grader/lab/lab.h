// A lab is a folder in which lab.yaml describes the functions that students write, and oracle.cpp solves the problem on
// the CPU. A rubric (rubric.h) lists the lab's cases and criteria. A Problem (problem.h) makes one case's inputs and
// expected results. No code in grader/ depends on a particular lab.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "lab/function.h"
#include "support/enum_names.h"
#include "support/files.h"

namespace gridmark {

/// The libraries whose device-wide algorithms a lab may allow.
enum class Library : std::uint8_t { thrust, cub };

constexpr auto enum_names(Library /*tag*/) { return std::to_array<std::string_view>({"thrust", "cub"}); }

struct Lab {
  std::string id, title;
  fs::path folder;
  std::vector<Function> functions;
  bool baseline_has_technique = false;  ///< the baseline already uses every technique that the lab teaches
  std::set<Library> libraries;          ///< those that it allows
  std::set<fs::path> data_files;        ///< those that lab.yaml names and this installation has

  std::string file_name() const { return id + ".cu"; }
  std::vector<std::string> function_names() const;
};

/// Throws SetupError.
Lab load_lab(const fs::path& folder);

}  // namespace gridmark
