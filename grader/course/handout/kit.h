// A kit is a copy of gridmark for someone else's machine: bin, lib and share/gridmark under kit/, with a launcher. A
// lab's files are packed one by one by name, so that a private file in a lab's folder cannot reach students.
#pragma once

#include "course/handout/package.h"
#include "lab/installation.h"

namespace gridmark {

struct AssignedLab {
  Lab lab;
  Rubric rubric;
  bool with_solutions = false;
};

/// All that `check`, `run`, `trace` and `explain` need, with the stubs. It has a lab's solutions and hidden cases only
/// `with_solutions`. Throws SetupError.
Package student_kit(const Installation& installation, const std::vector<AssignedLab>& labs);
/// Enough to grade one lab in the simulator, under the staff's whole rubric and with its present seed. It has no
/// solution. Throws SetupError.
Package autograder_kit(const Installation& installation, const Lab& lab, const Rubric& rubric);

/// Why a kit's program, given as its bytes, would not load on Colab or on Gradescope's image. Nothing if it would.
std::optional<std::string> hosted_obstacle(std::string_view program);

/// The text of a file in files/, beside this header.
std::string fixed_file(const Installation& installation, const char* name);
/// Packs a source file at `to`, and beside it the local headers that it includes.
void pack_source(Package& package, const fs::path& to, const fs::path& file);
/// Packs the lab's baseline, reference and tuned solution, where it has them, into the folder `to`.
void pack_solutions(Package& package, const fs::path& to, const Installation& installation, const Lab& lab);

}  // namespace gridmark
