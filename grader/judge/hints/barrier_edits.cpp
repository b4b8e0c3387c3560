// Edits that add or move a barrier, or let all threads reach one.
#include <fmt/format.h>

#include <algorithm>

#include "judge/causes/conditions.h"
#include "judge/hints/edit_list.h"

namespace gridmark::hints {
namespace {

constexpr const char* kBarrier = " __syncthreads();";

bool is_barrier_statement(const Node& node) {
  return node.kind == Kind::expression_statement && causes::is_barrier(node[0]);
}
bool has_barrier(const Node& node) { return node.any(causes::is_barrier); }

bool is_for_some_threads(const EditList& list, const Node& statement) {
  for (const Node* outer = statement.parent; outer != nullptr; outer = outer->parent) {
    const Node* test = outer->kind == Kind::if_statement ? &(*outer)[0]
                       : outer->kind == Kind::loop       ? &(*outer)[1]
                                                         : nullptr;
    if (test != nullptr && list.program.derives_from(*test, [](const Node& node) { return node.word == "threadIdx"; }))
      return true;
  }
  return false;
}

std::vector<Replacement> barrier_after(const Node& statement) {
  if (statement.parent->kind == Kind::block) return {{after(statement), kBarrier}};
  return {{before(statement), "{ "}, {after(statement), kBarrier + std::string(" }")}};
}

/// Makes `a[i] += a[j]`, which may be under an `if`, read before a barrier and store after it.
void split_update(EditList& list, const Node& statement) {
  const bool is_guarded = statement.kind == Kind::if_statement && statement[2].is_absent();
  const Nodes updates = statement.all(Kind::assignment);
  if ((!is_guarded && statement.kind != Kind::expression_statement) || updates.size() != 1) return;
  const Node &update = *updates[0], *array = list.program.root_variable(update[0]);
  const auto reads_it = [&](const Node& node) {
    return node.kind == Kind::subscript && list.program.root_variable(node) == array;
  };
  if (array == nullptr || !causes::is_shared(*array) || !update[1].any(reads_it)) return;
  const std::string guard = is_guarded ? fmt::format("if ({}) ", statement[0].text) : "";
  const std::string split =
      fmt::format("{{ decltype(+({1})) read_first{{}}; {0}read_first = {1};{2} {0}{3} {4} read_first;", guard,
                  update[1].text, kBarrier, update[0].text, update.word);
  list.add(EditKind::add_barrier, 1.5, statement, {{statement.text, split + " }"}});
  list.add(EditKind::add_barrier, 2, statement, {{statement.text, split + kBarrier + " }"}});
}

void place_barriers(EditList& list, const Node& function) {
  Nodes barriers = function.all(Kind::expression_statement), places;
  std::erase_if(barriers, [](const Node* node) { return !is_barrier_statement(*node); });
  for (const Node* node : function[1].all()) {
    const Node& outer = *node->parent;
    const bool is_body = outer.kind == Kind::loop && node == &outer[3] && node->kind != Kind::block;
    if ((outer.kind != Kind::block && !is_body) || node->kind == Kind::jump || is_barrier_statement(*node) ||
        is_for_some_threads(list, *node))
      continue;
    // A barrier after a statement that touches no memory is the same as one before it.
    if (node->any([](const Node& part) { return is_one_of(part.kind, {Kind::subscript, Kind::call, Kind::unknown}); }))
      places.push_back(node);
  }
  for (const Node* place : places) {
    // A barrier inside a loop or a helper may do too, but is seldom the one that was left out.
    double cost = causes::is_kernel(function) ? 1 : 1.3;
    for (const Node* loop = place->enclosing(Kind::loop); loop != nullptr; loop = loop->enclosing(Kind::loop))
      cost += 0.1;
    list.add(EditKind::add_barrier, cost, *place, barrier_after(*place));
    split_update(list, *place);
    for (const Node* other : places) {
      if (!other->precedes(*place) || other->parent != place->parent) continue;
      std::vector<Replacement> both = barrier_after(*place);
      both.push_back(barrier_after(*other)[0]);
      list.add(EditKind::add_barrier, 2.5, *place, std::move(both));
    }
    for (const Node* barrier : barriers) {
      std::vector<Replacement> moved = barrier_after(*place);
      moved.push_back({barrier->text, barrier->parent->kind == Kind::block ? "" : ";"});
      list.add(EditKind::move_barrier, 0.9, *place, std::move(moved));
    }
    // The same barrier may have been written into both branches of an `if`.
    std::vector<Replacement> merged = barrier_after(*place);
    for (const Node* barrier : barriers) {
      if (place->holds(*barrier)) merged.push_back({barrier->text, ";"});
    }
    if (place->kind == Kind::if_statement && merged.size() > 2)
      list.add(EditKind::move_barrier, 1, *place, std::move(merged));
  }
  for (const Node* barrier : barriers) {
    if (is_for_some_threads(list, *barrier)) list.replace(EditKind::remove_barrier, 1.5, *barrier, ";");
  }
}

/// Adds an edit for each way to put `guard` before those statements of `scope`, from `start` on, that need it.
void guard_stores(EditList& list, const Node& branch, const Node& scope, const char* start, const std::string& guard,
                  const std::vector<Replacement>& removal) {
  list.add(EditKind::narrow_guard, 1.4, branch, removal);
  for (const bool guards_loads : {false, true}) {
    std::vector<Replacement> narrowed = removal;
    for (const Node* statement : scope.all(Kind::expression_statement)) {
      const auto needs_it = [&](const Access& access) {
        return statement->holds(*access.node) && !access.is_declared() && (access.writes || guards_loads);
      };
      if (statement->begin() >= start && std::ranges::any_of(list.accesses, needs_it))
        narrowed.push_back({before(*statement), guard});
    }
    list.add(EditKind::narrow_guard, guards_loads ? 1.3 : 1, branch, std::move(narrowed));
  }
}

void narrow_branch(EditList& list, const Node& branch) {
  const std::string_view head(branch.begin(), branch[1].begin());
  guard_stores(list, branch, branch[1], branch.begin(), fmt::format("if ({}) ", branch[0].text), {{head, ""}});
  std::vector<Replacement> split;
  for (const Node& statement : branch[1].children) {
    if (is_barrier_statement(statement))
      split.push_back({statement.text, fmt::format("}}{} if ({}) {{", kBarrier, branch[0].text)});
  }
  list.add(EditKind::move_barrier, 1, branch, std::move(split));
}

void delay_exit(EditList& list, const Node& branch) {
  const Node& block = *branch.parent;
  guard_stores(list, branch, block, branch.end(), fmt::format("if (!({})) ", branch[0].text), {{branch.text, ""}});
  for (const Node& later : block.children) {
    if (branch.precedes(later) && has_barrier(later))
      list.add(EditKind::narrow_guard, 0.9, branch,
               {{branch.text, ""}, {after(later), fmt::format(" {}", branch.text)}});
  }
}

}  // namespace

void add_barrier_edits(EditList& list) {
  for (const Node* function : list.program.all(Kind::function)) {
    if (causes::is_device_code((*function)[1])) place_barriers(list, *function);
  }
  for (const Node* branch : list.program.all(Kind::if_statement)) {
    if (has_barrier((*branch)[1]) && (*branch)[2].is_absent()) narrow_branch(list, *branch);
    if (causes::early_exit(*branch) != nullptr && branch->parent->kind == Kind::block && has_barrier(*branch->parent))
      delay_exit(list, *branch);
  }
  for (const Node* statement : list.program.all(Kind::expression_statement)) {
    const Node& done = (*statement)[0];
    if (done.is(Kind::name, {"__syncthreads", "__syncwarp"}))
      list.replace(EditKind::add_parentheses, 0, done, fmt::format("{}()", done.word));
    if (done.is(Kind::call, {"__syncwarp", "__threadfence", "__threadfence_block"}))
      list.replace(EditKind::add_barrier, 0.5, done, "__syncthreads()");
  }
}

}  // namespace gridmark::hints
