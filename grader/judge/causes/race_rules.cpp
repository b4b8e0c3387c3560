// Barriers that some threads never reach, waits that do not suffice, and updates that are not atomic.
#include <fmt/format.h>

#include <algorithm>

#include "judge/causes/conditions.h"
#include "judge/causes/rules.h"

namespace gridmark::causes {
namespace {

bool differs_by_thread(const Program& program, const Node& test) {
  return program.derives_from(test, [](const Node& node) { return node.is(Kind::name, {"threadIdx"}); });
}

void find_skipped_barrier(Analysis& analysis, const Node& barrier) {
  for (const Node* inner = &barrier; inner->parent != nullptr; inner = inner->parent) {
    const Node& outer = *inner->parent;
    const Node* test = outer.kind == Kind::if_statement ? &outer[0] : outer.kind == Kind::loop ? &outer[1] : nullptr;
    Suspect* suspect = nullptr;
    if (test != nullptr && differs_by_thread(analysis.program, *test)) {
      suspect = &analysis.blame_values(
          *test,
          fmt::format(
              "the barrier on line {} is inside the `{}` on line {}, and {} is not the same for all threads of a block",
              barrier.line, outer.word, outer.line, quoted(*test)),
          "every thread of a block must reach the barrier: guard the loads and the stores, and leave the barrier "
          "outside");
      suspect->kinds.push_back(FindingKind::race);
    }
    for (std::size_t i = 0; suspect == nullptr && outer.kind == Kind::block && &outer[i] != inner; ++i) {
      const Node* exit = early_exit(outer[i]);
      if (exit == nullptr || !differs_by_thread(analysis.program, outer[i][0])) continue;
      suspect = &analysis.blame_values(*exit,
                                       fmt::format("threads that take the `{}` on line {} never reach the barrier on "
                                                   "line {}, and do not fill their slots of the tile",
                                                   exit->word, exit->line, barrier.line),
                                       "a thread with no result of its own may still have to load for the others: "
                                       "guard its loads and its store, and let it go on");
      const auto fills_later = [&](const Access& access) {
        return access.writes && access.is_in_tile() && exit->precedes(*access.node) && outer.holds(*access.node);
      };
      if (std::ranges::none_of(analysis.accesses, fills_later)) suspect->cause.erase(suspect->cause.rfind(','));
      suspect->kinds.clear();
    }
    if (suspect == nullptr) continue;
    suspect->other_line = barrier.line;
    suspect->kinds.insert(suspect->kinds.end(),
                          {FindingKind::barrier_divergence, FindingKind::uninitialized_read, FindingKind::timeout});
    suspect->companion = FindingKind::barrier_divergence;
    return;
  }
}

void find_late_wait(Analysis& analysis, const Node& copy) {
  const Node* function = copy.enclosing(Kind::function);
  if (function == nullptr || !is_kernel(*function) || !analysis.program.is_understood()) return;
  const Node *barrier = nullptr, *wait = nullptr;
  for (const Node* call : function->all(Kind::call)) {
    if (call->word == "__pipeline_wait_prior") wait = call;
    // In a pipeline of several stages, a barrier follows the wait in this round or the next.
    if (is_barrier(*call) && wait != nullptr) return;
    if (is_barrier(*call) && copy.precedes(*call)) barrier = call;
  }
  if (wait != nullptr && barrier == nullptr) return;
  Suspect& suspect = analysis.blame_values(
      wait != nullptr ? *wait : copy,
      wait != nullptr
          ? fmt::format(
                "the wait on line {} comes after the barrier on line {}, so other threads' copies may not have arrived",
                wait->line, barrier->line)
          : fmt::format("nothing in `{}` waits for the asynchronous copy on line {}", function->word, copy.line),
      "each thread waits for its own copies with __pipeline_wait_prior, and a barrier after that shows them to the "
      "block");
  suspect.kinds = {FindingKind::race, FindingKind::uninitialized_read};
}

void find_weak_barrier(Analysis& analysis, const Node& call) {
  const Node* function = call.enclosing(Kind::function);
  const auto is_by_thread = [](const Condition& condition) { return condition.margin.has(Symbol::Kind::thread_index); };
  if (function == nullptr || std::ranges::any_of(conditions_at(analysis.values, call), is_by_thread)) return;
  // Only a race between the accesses on its two sides, as far as the next barriers, is its doing.
  const Node *previous = nullptr, *next = nullptr;
  for (const Node* other : function->all(Kind::call)) {
    if (is_barrier(*other) && other->precedes(call)) previous = other;
    if (is_barrier(*other) && call.precedes(*other) && next == nullptr) next = other;
  }
  const bool is_last_in_loop =
      call.enclosing(Kind::loop) != nullptr && (next == nullptr || !call.enclosing(Kind::loop)->holds(*next));
  std::vector<int> lines;
  for (const Access& access : analysis.accesses) {
    const bool is_near = (previous == nullptr || previous->precedes(*access.node) || is_last_in_loop) &&
                         (next == nullptr || access.node->precedes(*next));
    if (access.function() == function && is_near && access.origin.arrays.empty())
      std::ranges::copy(lines_of(*access.node), std::back_inserter(lines));
  }
  if (lines.empty()) return;
  Suspect& suspect = analysis.blame_values(
      call,
      fmt::format("{} on line {} {}", quoted(call), call.line,
                  call.word == "__syncwarp" ? "waits only for the 32 threads of one warp"
                                            : "orders a thread's own accesses, and waits for no other thread"),
      "__syncthreads() waits for all the threads of a block");
  suspect.kinds = {FindingKind::race};
  suspect.access_lines = std::move(lines);
}

void find_plain_update(Analysis& analysis, const Node& update) {
  const Node& target = update[0].bare();
  const Node* variable = analysis.program.root_variable(target);
  const auto is_target = [&](const Node& node) { return node.text == target.text; };
  const bool adds = update.word == "++" || update.word == "+=" ||
                    (update.is(Kind::assignment, {"="}) && update[1].is(Kind::binary, {"+"}) &&
                     std::ranges::any_of(update[1].children, is_target));
  if (!adds || variable == nullptr || !is_device_code(update) ||
      (!is_shared(*variable) && (!is_pointer(*variable) || target.kind == Kind::name)))
    return;
  if (target.kind == Kind::subscript) {
    const Polynomial index = analysis.values.value(target[1]);
    const auto is_data = [&](const Symbol& symbol) {
      return symbol.kind == Symbol::Kind::opaque && analysis.values.node_of(symbol).kind == Kind::subscript;
    };
    if (target[0].kind != Kind::name || (!index.constant() && !index.has_any(is_data))) return;
  }
  Suspect& suspect = analysis.blame_values(update,
                                           fmt::format("{} on line {} is a read and then a store, and is not atomic, "
                                                       "so threads that update one element lose each other's updates",
                                                       quoted(update), update.line),
                                           "where several threads add to one element, use atomicAdd");
  suspect.kinds = {FindingKind::race};
  suspect.access_lines = lines_of(update);
}

}  // namespace

void find_race_causes(Analysis& analysis) {
  for (const Kind kind : {Kind::assignment, Kind::postfix, Kind::prefix}) {
    for (const Node* update : analysis.program.all(kind)) find_plain_update(analysis, *update);
  }
  for (const Node* call : analysis.program.all(Kind::call)) {
    if (is_barrier(*call)) find_skipped_barrier(analysis, *call);
    const bool is_fence = call->word.starts_with("__threadfence") && !analysis.program.mentions("volatile") &&
                          !analysis.program.mentions("atomicInc");
    if (call->word == "__syncwarp" || is_fence) find_weak_barrier(analysis, *call);
    if (call->word == "__pipeline_memcpy_async") find_late_wait(analysis, *call);
  }
}

}  // namespace gridmark::causes
