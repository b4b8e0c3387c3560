#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cuda/compile/toolkit.h"
#include "lab/rubric.h"

namespace gridmark {

/// The solutions that come with a lab.
enum class Solution : std::uint8_t { stub, baseline, reference, tuned };

constexpr auto enum_names(Solution /*tag*/) {
  return std::to_array<std::string_view>({"stub", "baseline", "reference", "tuned"});
}

/// Where gridmark's own files are, and which labs there are. All paths are found from that of the program.
struct Installation {
  fs::path program;
  fs::path cache;
  CompilerSettings compilers;
  fs::path course;  ///< an instructor's own labs and rubrics, laid out as `data()` is; may be empty
  fs::path state;   ///< the user's own folder for what must outlast the cache; may be empty

  std::vector<std::string> worker_command() const { return {program, "worker"}; }
  fs::path runtime_library() const { return prefix() / "lib/gridmark/libgridmark_runtime.a"; }
  fs::path prefix() const { return program.parent_path().parent_path(); }
  fs::path data() const { return prefix() / "share/gridmark"; }
  /// gridmark's own source, which pip can build.
  fs::path source() const { return data() / "source"; }
  /// The notices and licences of the libraries in the program.
  fs::path licences() const { return data() / "licences"; }
  ToolkitSearch toolkit_search() const {
    return {compilers, {source() / "grader", runtime_library()}, prefix(), cache};
  }
  fs::path explanations() const { return source() / "grader/report/explanations"; }
  /// The lab that `new-lab` copies.
  fs::path starter_course() const { return labs_folder() / "starter_course"; }
  /// The shipped labs, and the interface of every oracle.
  fs::path labs_folder() const { return data() / "labs"; }

  /// The folder that a lab and its solutions come from: the course's if it has this lab, and else `data()`.
  fs::path home_of(const std::string& lab) const;
  /// `chosen` if the user named one. Otherwise the course's own rubric for the lab, or else the shipped one.
  fs::path rubric_file(const std::string& lab, const fs::path& chosen = {}) const;
  /// Nothing if this installation lacks that solution.
  std::optional<fs::path> solution_file(const std::string& lab, Solution which) const;

  /// All of a lab's files, by their path in a course's folder.
  std::map<fs::path, fs::path> files_of(const std::string& lab) const;

  std::vector<std::string> lab_ids() const;
  /// Throws SetupError, naming the labs that there are.
  Lab lab(const std::string& id) const;
  /// The lab that a file is named for, in any letter case.
  std::optional<std::string> lab_of_file(const fs::path& file) const;
};

}  // namespace gridmark
