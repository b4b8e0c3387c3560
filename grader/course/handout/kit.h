// A kit is an installation for someone else's machine: bin, lib and share/gridmark, with a course's labs beside the
// shipped ones. Files get into it by being named, never by lying in a lab's folder.
#pragma once

#include "course/handout/package.h"
#include "lab/installation.h"

namespace gridmark {

struct AssignedLab {
  Lab lab;
  Rubric rubric;
};

/// All that `check`, `run`, `trace` and `explain` need, with the stubs. It has the solutions and the hidden cases only
/// `with_solutions`. Throws SetupError.
Package student_kit(const Installation& installation, const std::vector<AssignedLab>& labs, bool with_solutions);
/// Enough to grade one lab in the simulator, under the staff's whole rubric and with its present seed. It has no
/// solution. Throws SetupError.
Package autograder_kit(const Installation& installation, const Lab& lab, const Rubric& rubric);

/// Why a kit's program, given as its bytes, would not load on Colab or on Gradescope's image. Nothing if it would.
std::optional<std::string> hosted_obstacle(std::string_view program);

/// The text of a file in files/, beside this header.
std::string fixed_file(const Installation& installation, const char* name);
/// A source file, and beside it the headers of its own that it includes.
void pack_source(Package& package, const fs::path& to, const fs::path& file);
/// Those of a lab's baseline, reference and tuned solution that there are, into the folder `to`.
void pack_solutions(Package& package, const fs::path& to, const Installation& installation, const Lab& lab);

}  // namespace gridmark
