#include "judge/causes/suspects.h"

#include <algorithm>

#include "judge/causes/rules.h"

namespace gridmark {
namespace causes {
namespace {

constexpr std::size_t kMostSuspects = 40;
/// Some rules compare each access with every other.
constexpr std::size_t kMostAccesses = 300;

/// A slip in the text can make any index look wrong, and a wrong index can make any guard look missing. Hence the
/// order.
constexpr std::array kRules{find_slips,         find_type_mistakes,    find_lost_values,    find_launch_mistakes,
                            find_size_mistakes, find_texture_mistakes, find_index_mistakes, find_guard_mistakes,
                            find_tile_mistakes, find_unfilled_parts,   find_grid_mistakes,  find_race_causes,
                            find_missing_guards};

void add_suspects(const Program& program, const Function* function, std::vector<Suspect>& all) {
  Analysis analysis(program, function);
  if (analysis.accesses.size() > kMostAccesses) return;
  for (const auto rule : kRules) rule(analysis);
  analysis.suspects.resize(std::min(analysis.suspects.size(), kMostSuspects));
  std::ranges::move(analysis.suspects, std::back_inserter(all));
}

std::string entry_name(const Function& function) {
  if (!function.driver) return function.name;
  const std::string head = function.driver->declaration.substr(0, function.driver->declaration.rfind('('));
  return head.substr(head.find_last_of(" *&:") + 1);
}

}  // namespace

Suspect& Analysis::blame_values(const Node& node, std::string cause, std::string help) {
  return suspects.emplace_back(Suspect{
      .line = node.line, .cause = std::move(cause), .help = std::move(help), .kinds = {FindingKind::wrong_result}});
}

Suspect& Analysis::blame_indexes(const Node& node, std::string cause, std::string help) {
  using enum FindingKind;
  Suspect& suspect = blame_values(node, std::move(cause), std::move(help));
  suspect.kinds = {out_of_bounds, race, uninitialized_read, input_modified, wrong_result};
  return suspect;
}

Suspect& Analysis::blame_all(const Node& node, std::string cause, std::string help) {
  using enum FindingKind;
  Suspect& suspect = blame_indexes(node, std::move(cause), std::move(help));
  suspect.kinds.insert(suspect.kinds.end(), {launch_error, api_error, misaligned, barrier_divergence, crash, timeout});
  return suspect;
}

Suspect& Analysis::blame_access(const Access& access, const Node& node, std::string cause, std::string help) {
  Suspect& suspect = blame_values(node, std::move(cause), std::move(help));
  suspect.kinds = {FindingKind::out_of_bounds};
  if (access.writes && !access.is_declared()) suspect.kinds.push_back(FindingKind::race);
  suspect.access_lines = lines_of(*access.node);
  if (access.is_declared()) suspect.arrays = {access.name()};
  // The names that findings give to a program's own allocations are not known here.
  if (access.origin.allocations.empty())
    std::ranges::transform(access.origin.arrays, std::back_inserter(suspect.arrays), &Argument::name);
  return suspect;
}

const Access* Analysis::access_at(const Node& node) const {
  const auto found = std::ranges::find(accesses, &node, &Access::node);
  return found != accesses.end() ? &*found : nullptr;
}

std::vector<int> lines_of(const Node& node) {
  const Node* statement = node.statement();
  const bool is_simple = statement != nullptr && statement->kind != Kind::if_statement && statement->kind != Kind::loop;
  const Node& whole = is_simple ? *statement : node;
  std::vector<int> lines{whole.line};
  for (auto more = std::ranges::count(whole.text, '\n'); more > 0; --more) lines.push_back(lines.back() + 1);
  return lines;
}

}  // namespace causes

std::vector<std::string> entry_names(const Lab& lab) {
  std::vector<std::string> names;
  std::ranges::transform(lab.functions, std::back_inserter(names), causes::entry_name);
  return names;
}

std::vector<Suspect> find_suspects(const Source& source, const Lab& lab) {
  std::vector<Suspect> all;
  for (const Function& function : lab.functions) {
    const std::size_t first = all.size();
    causes::add_suspects(causes::Program(source, {causes::entry_name(function)}), &function, all);
    for (std::size_t i = first; i < all.size(); ++i) all[i].function = &function - lab.functions.data();
  }
  return all;
}

std::vector<Suspect> find_suspects(const Source& source) {
  std::vector<Suspect> all;
  causes::add_suspects(causes::Program(source, {"main"}), nullptr, all);
  return all;
}

}  // namespace gridmark
