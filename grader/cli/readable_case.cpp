#include "cli/readable_case.h"

#include <algorithm>

#include "lab/lab_build.h"
#include "lab/readable_inputs.h"
#include "support/errors.h"

namespace gridmark {

void require_whole_if_readable(const Case& c) {
  if (c.large && c.inputs != InputStyle::random)
    throw SetupError("--readable needs a case that the simulator runs whole; give a smaller --size");
}

void make_readable(Case& c, const Backends& backends, const Lab& lab, const Rubric& rubric, Console& console) {
  c.inputs = InputStyle::positions;
  require_whole_if_readable(c);
  const OracleLibrary oracle(build_oracle(backends.builder, lab, backends.installation.labs_folder()));
  c.inputs = readable_style(lab, oracle, c, case_seed(rubric.seed, c.name, 0));
  const Problem problem(lab, oracle, c, c.sim_values);
  std::string kept;
  bool has_readable = false;
  for (const Argument& array : problem.arguments) {
    const bool is_readable = array.filling.origin == Filling::Origin::given;
    has_readable = has_readable || is_readable;
    if (array.is_filled() && !is_readable)
      kept += (kept.empty() ? "; the lab's usual values stay in " : ", ") + array.name;
  }
  if (!has_readable)
    return console.note("note: this case's inputs must keep their own values, so --readable changes none");
  console.note(
      c.inputs == InputStyle::positions
          ? "note: where its type has room, an input's first digit counts the arrays, and the others are its indexes" +
                kept
          : "note: the inputs are from 1 to 9, since numbers that tell their position would not show this lab's work" +
                kept);
}

}  // namespace gridmark
