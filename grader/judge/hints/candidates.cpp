#include "judge/hints/candidates.h"

#include <algorithm>
#include <tuple>

#include "judge/hints/edit_list.h"
#include "support/text.h"

namespace gridmark::hints {
namespace {

constexpr std::size_t kMostCandidates = 4000;
constexpr std::size_t kLargestFamily = 6;

/// Adds the edits that make one change in several places: in one statement, in like expressions, or everywhere.
void add_families(std::vector<Edit>& edits) {
  std::map<std::tuple<std::string_view, const Node*, std::string_view>, std::vector<const Edit*>> groups;
  for (const Edit& edit : edits) {
    if (edit.family.empty() || edit.cost > 3) continue;
    groups[{edit.family, edit.node->statement(), {}}].push_back(&edit);
    groups[{edit.family, nullptr, edit.node->parent->text}].push_back(&edit);
    if (edit.cost < 2) groups[{edit.family, nullptr, {}}].push_back(&edit);
  }
  std::vector<Edit> joined;
  for (const auto& [key, members] : groups) {
    if (members.size() < 2 || members.size() > kLargestFamily) continue;
    Edit all{members[0]->kind, members[0]->cost + 0.5, {}, members[0]->node};
    for (const Edit* member : members)
      all.replacements.insert(all.replacements.end(), member->replacements.begin(), member->replacements.end());
    joined.push_back(std::move(all));
  }
  std::ranges::sort(joined, {}, [](const Edit& edit) {
    return std::tuple(edit.node->begin(), edit.replacements.size(), edit.replacements[0].after);
  });
  std::ranges::move(joined, std::back_inserter(edits));
}

/// What an edit on each line costs more, for being far from the errors.
class Distances {
 public:
  Distances(const causes::Program& program, const std::vector<SeenFinding>& errors) {
    for (const Node* launch : program.all(Kind::launch)) add_sources(program, *launch, 0.7);
    for (const SeenFinding& error : errors) {
      const Finding& finding = error.finding;
      // A wrong value shows where it is stored, which says little of where it went wrong.
      const double own =
          finding.kind == FindingKind::wrong_result ? (finding.symptom == Symptom::follows ? 0.7 : 0.3) : 0;
      for (const int line : {finding.line, finding.other_line}) add_line(program, line, own);
      if (finding.kind == FindingKind::race) add_lines_between(program, finding);
      if (error.suspect == nullptr) continue;
      add_line(program, error.suspect->other_line, -0.8);
      add_line(program, error.suspect->line, -1.5);
    }
  }

  double of(int line) const { return costs_.contains(line) ? costs_.at(line) : kFar; }

 private:
  static constexpr double kFar = 1.2;

  void note(int line, double cost) { costs_[line] = std::min(of(line), cost); }

  void add_sources(const causes::Program& program, const Node& node, double cost) {
    program.derives_from(node, [&](const Node& source) {
      if (source.kind != Kind::function) note(source.line, cost);
      return false;
    });
  }

  void add_line(const causes::Program& program, int line, double cost) {
    if (line == 0) return;
    note(line, cost);
    for (const Node* item : program.used()) {
      for (const Node* node : item->all()) {
        if (node->line != line || !is_one_of(node->kind, {Kind::expression_statement, Kind::declarator, Kind::binary}))
          continue;
        const double further = std::max(cost, -0.4) + 0.4;
        add_sources(program, *node, further);
        for (const Node* call : program.calls_of(*item))
          note(call->line, call->kind == Kind::call ? std::max(cost, 0.0) : kFar);
        for (const Node* inner = node; inner->parent != nullptr; inner = inner->parent) {
          for (const Node& sibling : inner->parent->children) {
            const bool is_head = is_one_of(inner->parent->kind, {Kind::if_statement, Kind::loop});
            if (&sibling < inner && is_head) add_sources(program, sibling, further);
            if (&sibling < inner && sibling.kind == Kind::if_statement) add_sources(program, sibling[0], further);
          }
        }
      }
    }
  }

  /// A barrier belongs somewhere between the two accesses of a race, or between the calls that make them.
  void add_lines_between(const causes::Program& program, const Finding& race) {
    for (const Node* kernel : program.all(Kind::function)) {
      std::set<int> lines;
      for (const Node* node : causes::is_kernel(*kernel) ? kernel->all() : Nodes()) {
        const auto is_racing = [&](const Node& part) { return part.line == race.line || part.line == race.other_line; };
        const Node* callee = node->kind == Kind::call ? program.declaration_of(*node) : nullptr;
        if (is_racing(*node) || (callee != nullptr && callee->any(is_racing))) lines.insert(node->line);
      }
      for (int line = lines.empty() ? 0 : *lines.begin(); !lines.empty() && line < *lines.rbegin(); ++line)
        note(line, 0.05);
    }
  }

  std::map<int, double> costs_;
};

/// What an edit of this kind costs more, for not suiting the errors.
double unsuitability(EditKind kind, const std::vector<SeenFinding>& errors) {
  using enum EditKind;
  const auto has = [&](std::initializer_list<FindingKind> kinds) {
    return std::ranges::any_of(errors, [&](const SeenFinding& error) { return is_one_of(error.finding.kind, kinds); });
  };
  if (is_one_of(kind, {add_barrier, move_barrier, remove_barrier, make_atomic}))
    return has({FindingKind::race, FindingKind::barrier_divergence}) ? -1 : 4;
  if (kind == narrow_guard)
    return has({FindingKind::race, FindingKind::barrier_divergence, FindingKind::uninitialized_read}) ? -1 : 1;
  if (kind == add_guard)
    return has({FindingKind::out_of_bounds, FindingKind::race, FindingKind::uninitialized_read}) ? 0 : 1.5;
  if (is_one_of(kind, {fill_slot, make_shared, initialise})) return has({FindingKind::uninitialized_read}) ? -0.5 : 3;
  return 0;
}

/// A tile can be mended where it is filled or where it is read. A fill with threadIdx.x along the row is seldom the
/// slip.
bool turns_usual_fill(const EditList& list, const Edit& edit) {
  const auto fill = std::ranges::find(list.accesses, edit.node, &Access::node);
  if (fill == list.accesses.end() || !fill->writes ||
      !is_one_of(edit.kind, {EditKind::swap_indexes, EditKind::change_axis}))
    return false;
  return list.values.value(*fill->indexes.back()).coefficient({causes::built_in(Symbol::Kind::thread_index, 0)}) == 1;
}

}  // namespace

std::vector<Edit> candidate_edits(const Source& source, const causes::Program& program, const Function& function,
                                  const std::vector<SeenFinding>& errors) {
  EditList list(program, function);
  for (const auto add : {add_barrier_edits, add_guard_edits, add_statement_edits, add_name_edits, add_arithmetic_edits})
    add(list);
  add_families(list.edits);
  const Distances distances(program, errors);
  for (Edit& edit : list.edits) {
    double nearest = distances.of(edit.node->line);
    for (const int line : lines_of(edit, program)) nearest = std::min(nearest, distances.of(line));
    edit.cost += nearest + unsuitability(edit.kind, errors) + (turns_usual_fill(list, edit) ? 0.8 : 0);
  }
  std::ranges::stable_sort(list.edits, {}, &Edit::cost);

  std::vector<Edit> chosen;
  std::set<std::string> seen{digest_of(source)};
  for (Edit& edit : list.edits) {
    if (chosen.size() == kMostCandidates) break;
    if (is_consistent(edit) && seen.insert(digest_of(edited(source, program, edit))).second)
      chosen.push_back(std::move(edit));
  }
  return chosen;
}

}  // namespace gridmark::hints
