// A rule may state only what is true of the text. One that right code can meet too must narrow its Suspect to the
// errors, lines or symptoms that prove it.
#pragma once

#include "evidence/suspect.h"
#include "judge/causes/accesses.h"

namespace gridmark::causes {

struct Analysis {
  Analysis(const Program& program, const Function* function)
      : program(program), values(program, function), accesses(accesses_of(values)) {}

  const Program& program;
  const Evaluator values;
  const std::vector<Access> accesses;
  std::vector<Suspect> suspects;

  /// Adds a suspect that explains only a wrong result.
  Suspect& blame_values(const Node& node, std::string cause, std::string help);
  /// Adds one that also explains stray accesses, races and reads of what nothing wrote.
  Suspect& blame_indexes(const Node& node, std::string cause, std::string help);
  /// Adds one that explains any error of a run.
  Suspect& blame_all(const Node& node, std::string cause, std::string help);
  /// Adds one that explains only a stray access, or a race between stores, at `access`.
  Suspect& blame_access(const Access& access, const Node& node, std::string cause, std::string help);

  /// Null if the node is not an access.
  const Access* access_at(const Node& node) const;
  /// Whether the lab's function leaves a border as it is.
  bool is_stencil() const { return values.function != nullptr && values.function->smallest_extent >= 3; }
};

/// The lines of the statement that a node is part of.
std::vector<int> lines_of(const Node& node);

void find_slips(Analysis& analysis);
void find_lost_values(Analysis& analysis);
void find_type_mistakes(Analysis& analysis);
void find_size_mistakes(Analysis& analysis);
void find_texture_mistakes(Analysis& analysis);
void find_launch_mistakes(Analysis& analysis);
void find_index_mistakes(Analysis& analysis);
void find_tile_mistakes(Analysis& analysis);
void find_unfilled_parts(Analysis& analysis);
void find_guard_mistakes(Analysis& analysis);
void find_grid_mistakes(Analysis& analysis);
void find_missing_guards(Analysis& analysis);
void find_race_causes(Analysis& analysis);

}  // namespace gridmark::causes
