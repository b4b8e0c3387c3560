// A lab with its oracle, for tests that need no nvcc.
#pragma once

#include <gtest/gtest.h>

#include "common/places.h"
#include "lab/case_values.h"
#include "lab/problem.h"
#include "support/sandbox/process.h"

namespace gridmark::testing {

inline OracleLibrary compiled(const fs::path& oracle) {
  const TempFolder folder;
  const fs::path library = folder.path() / "oracle.so";
  const Completed run = run_to_end({.arguments = {"/usr/bin/env", "g++", "-std=c++17", "-ffp-contract=off", "-shared",
                                                  "-fPIC", "-I", source_folder() / "labs", oracle, "-o", library}},
                                   std::chrono::minutes(5));
  EXPECT_TRUE(run.status.ok()) << run.output;
  return OracleLibrary(library);
}

struct Shipped {
  /// `home` is laid out as a course's folder is.
  explicit Shipped(const std::string& id, const fs::path& home = source_folder())
      : lab(load_lab(home / "labs" / id)),
        rubric(load_rubric(home / "rubrics" / (id + ".yaml"), lab)),
        oracle(compiled(lab.folder / "oracle.cpp")) {}

  Problem at(const std::string& size, int steps = 0, InputStyle inputs = InputStyle::random) const {
    Case c = single_case(lab, rubric, size, steps, {});
    c.inputs = inputs;
    return {lab, oracle, c, c.values};
  }

  Lab lab;
  Rubric rubric;
  OracleLibrary oracle;
};

}  // namespace gridmark::testing
