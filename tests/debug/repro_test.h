#pragma once

#include "cli/class_test.h"

namespace gridmark::testing {

using ::testing::AllOf;

inline Ran run_program(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "/usr/bin/env");
  return run_command({.arguments = std::move(arguments)}, std::chrono::minutes(15));
}

inline fs::path example(const std::string& student) {
  return source_folder() / "examples/class" / student / "matmul.cu";
}

class ReproTest : public ClassTest {
 protected:
  /// Exports to bug/, from the run.
  Ran repro(const std::string& student, const std::vector<std::string>& more = {}) const {
    return repro_from(place("run"), student, more);
  }
  Ran repro_from(const fs::path& origin, const std::string& who, const std::vector<std::string>& more = {}) const {
    std::vector<std::string> arguments{"repro", origin, who, "--out", bug_, "--backend", "sim", "--no-hint"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return gridmark(arguments);
  }
  /// Checks a file under a rubric with these groups of cases, and returns the result.
  json checked(const fs::path& file, const std::string& cases, const std::string& more = {}) {
    rubric_ = write("rubric.yaml", "version: 1\nlab: " + file.stem().string() + "\ncases: [" + cases +
                                       "]\ncriteria: [{id: results, kind: correctness, points: 10}]\n" + more);
    return check(file, {"--rubric", rubric_}).result();
  }
  Ran repro_result(const json& result, const fs::path& file) const {
    return repro_from(write("result.json", result.dump()), file, {"--rubric", rubric_});
  }

  Ran make(const std::vector<std::string>& more = {}) const {
    std::vector<std::string> arguments{"make", "-C", bug_, "--no-print-directory",
                                       std::string("NVCC=") + GRIDMARK_NVCC};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run_program(arguments);
  }
  json exported() const { return json::parse(read_file(bug_ / "result.json")); }
  std::string exported_case() const { return exported()["cases"][0]["name"]; }
  std::string readme() const { return read_file(bug_ / "README.md"); }

  fs::path bug_ = place("a bug");
};

}  // namespace gridmark::testing
