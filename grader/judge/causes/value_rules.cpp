// Values that are computed and then lost, and sums whose terms are not the ones that were meant.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "judge/causes/conditions.h"
#include "judge/causes/rules.h"

namespace gridmark::causes {
namespace {

bool is_assigned(const Node& use) { return use.parent->kind == Kind::assignment && &(*use.parent)[0] == &use; }

/// Whether code within `scope` uses the variable's value for anything but the variable itself.
bool is_read_in(const Program& program, const Node& variable, const Node& scope) {
  return scope.any([&](const Node& node) {
    if (node.kind == Kind::unknown) return has_word(node.text, variable.word);
    return node.kind == Kind::name && node.word == variable.word && program.declaration_of(node) == &variable &&
           !is_assigned(node);
  });
}

bool is_zero(const Node& node) {
  return node.kind == Kind::number && node.word.find_first_not_of("0.fFuU") == std::string_view::npos;
}

void find_shadowed_variables(Analysis& analysis) {
  for (const Node* inner : analysis.program.all(Kind::declarator)) {
    const Node* outer = analysis.program.visible(inner->word, *inner->parent);
    const Node* function = inner->enclosing(Kind::function);
    if (inner->word.empty() || function == nullptr || outer == nullptr || outer == inner || !function->holds(*outer) ||
        is_read_in(analysis.program, *inner, *inner->parent->parent))
      continue;
    analysis
        .blame_indexes(*inner,
                       fmt::format("line {} declares a second `{}`, which hides the one on line {} and is never read",
                                   inner->line, inner->word, outer->line),
                       "leave out the type, so that the line changes the variable that is there already")
        .other_line = outer->line;
  }
}

void find_overwritten_sum(Analysis& analysis, const Node& assignment, const Node& loop) {
  const Program& program = analysis.program;
  const Node* sum = program.root_variable(assignment[0]);
  if (sum == nullptr || loop.holds(*sum)) return;
  const bool takes_data = assignment[1].any([](const Node& node) { return node.kind == Kind::subscript; });
  const std::string overwrites =
      fmt::format("line {} assigns to {} in each round of the loop on line {}, so only the last term is kept",
                  assignment.line, quoted(assignment[0]), loop.line);
  if (assignment[0].kind == Kind::subscript) {
    const Node* counter = loop[0].kind == Kind::declaration ? &loop[0][0] : nullptr;
    const auto is_counter = [&](const Node& node) { return &node == counter; };
    const Access* target = analysis.access_at(assignment[0]);
    const bool is_local_sum = is_array(*sum) && !is_shared(*sum) && program.changes_of(*sum).size() == 1 &&
                              !(*sum)[1].is_absent() &&
                              std::ranges::count(loop.all(Kind::name), sum->word, &Node::word) == 1;
    if (counter != nullptr && takes_data && target != nullptr &&
        (is_local_sum || (!target->is_declared() && loop[3].all(Kind::assignment).size() == 1)) &&
        !program.derives_from(assignment[0], is_counter) && assignment[1].is(Kind::binary, {"*"}) &&
        program.derives_from(assignment[1], is_counter))
      analysis.blame_values(assignment, overwrites,
                            "add the terms up in a variable with +=, and store that after the loop");
    return;
  }
  if (assignment[0].kind != Kind::name || is_read_in(program, *sum, loop)) return;
  const auto adds = [&](const Node* change) { return loop.holds(*change) && change->word == "+="; };
  const bool is_added_to = std::ranges::any_of(program.changes_of(*sum), adds);
  if (is_zero(assignment[1]) && is_added_to) {
    analysis.blame_values(
        assignment,
        fmt::format(
            "line {} sets `{}` back to zero in each round of the loop on line {}, so the earlier rounds are lost",
            assignment.line, sum->word, loop.line),
        "start a sum once, before the loop");
  } else if (is_zero((*sum)[1]) && takes_data && !is_added_to) {
    analysis.blame_values(assignment, overwrites, "+= adds to a sum, and = replaces it");
  }
}

void find_broken_swap(Analysis& analysis, const Node& second) {
  const Node* statement = second.parent;
  if (statement->kind != Kind::expression_statement || statement->parent->kind != Kind::block ||
      statement == statement->parent->children.data())
    return;
  const Node& before = *(statement - 1);
  if (before.kind != Kind::expression_statement || !before[0].is(Kind::assignment, {"="})) return;
  if (before[0][0].text != second[1].text) return;
  if (before[0][1].text != second[0].text) {
    if (second.enclosing(Kind::loop) == nullptr || before[0][1].kind != Kind::name || second[0].kind != Kind::name ||
        second[1].kind != Kind::name)
      return;
    analysis.blame_values(
        second,
        fmt::format("{} on line {} comes after {}, so {} gets the new value of {} and not the old one", quoted(second),
                    second.line, quoted(before[0]), quoted(second[0]), quoted(second[1])),
        "when values move along from one round to the next, move the oldest first");
    return;
  }
  analysis.blame_indexes(second,
                         fmt::format("{} on line {} comes after {}, so the two are not swapped but end up the same",
                                     quoted(second), second.line, quoted(before[0])),
                         "keep the first value in a third variable, or use std::swap");
}

/// A function that is meant to swap its arguments, but gets copies of them.
void find_swap_of_copies(Analysis& analysis, const Node& function) {
  const std::vector<Node>& parameters = function[0].children;
  const auto is_copy = [&](const Node& declaration) {
    return declaration[0].lead().find('&') == std::string_view::npos &&
           !analysis.program.changes_of(declaration[0]).empty();
  };
  const bool acts = function[1].any([](const Node& node) {
    return node.kind == Kind::launch || node.kind == Kind::subscript || node.kind == Kind::jump ||
           node.kind == Kind::prefix || (node.kind == Kind::call && !node.word.ends_with("swap"));
  });
  if (parameters.size() != 2 || !std::ranges::all_of(parameters, is_copy) || acts) return;
  analysis.blame_indexes(function,
                         fmt::format("`{}` on line {} takes its arguments by value, so it swaps only its own copies",
                                     function.word, function.line),
                         "take them by reference, or use std::swap");
}

void find_repeated_launch(Analysis& analysis, const Node& launch) {
  const Program& program = analysis.program;
  const Node *loop = launch.enclosing(Kind::loop), *kernel = program.declaration_of(launch);
  if (loop == nullptr || kernel == nullptr || !program.is_understood() || loop->all(Kind::launch).size() != 1) return;
  const auto changes_data = [&](const Node& node) {
    return node.kind == Kind::unknown ||
           (node.kind == Kind::call && (node.word.starts_with("cudaMem") || program.declaration_of(node) != nullptr));
  };
  const auto changes_in_loop = [&](const Node& node) {
    return node.kind == Kind::declarator &&
           std::ranges::any_of(program.changes_of(node), [&](const Node* change) { return loop->holds(*change); });
  };
  const auto changes = [&](const Node& argument) {
    return argument.any([&](const Node& node) {
      const Node* named = program.declaration_of(node);
      return named != nullptr && (changes_in_loop(*named) || loop->holds(*named));
    });
  };
  for (const Node& argument : loop->any(changes_data) ? std::span<const Node>() : launch[1].children) {
    const Node* variable = program.root_variable(argument);
    const auto is_buffer = [&](const Node& other) {
      return program.root_variable(other) != nullptr && is_pointer(*program.root_variable(other));
    };
    const auto buffer = std::ranges::find_if(launch[1].children, is_buffer);
    if (variable == nullptr || !variable->parent->word.ends_with("cudaTextureObject_t") ||
        buffer == launch[1].children.end() || changes(argument) == changes(*buffer))
      continue;
    analysis.blame_indexes(
        launch,
        fmt::format("the loop on line {} changes {} from step to step, but not {}", loop->line,
                    quoted(changes(argument) ? argument : *buffer), quoted(changes(argument) ? *buffer : argument)),
        "a texture stays bound to its own buffer: swap the textures together with the pointers");
  }
  if (analysis.values.function == nullptr || !analysis.values.function->steps || loop->any(changes_data) ||
      program.derives_from(launch[1], changes_in_loop))
    return;
  bool stores = false;
  for (const Access& store : analysis.accesses) {
    if (!kernel->holds(*store.node) || !store.writes || store.is_declared()) continue;
    stores = true;
    for (const Access& other : analysis.accesses) {
      if (other.reads && other.variable == store.variable) return;
    }
  }
  if (!stores) return;
  analysis.blame_values(
      launch,
      fmt::format(
          "the loop on line {} gives `{}` the same buffers in every round, so each step starts from the same values",
          loop->line, launch.word),
      "swap the buffers after each launch, so that a step reads what the one before it wrote");
}

struct Neighbour {
  const Node* node;
  bool is_added;
  std::string_view array;
  std::vector<Polynomial> indexes;
};

void add_neighbours(const Analysis& analysis, const Node& sum, bool is_added, std::vector<Neighbour>& found,
                    int steps = 0) {
  const Node& term = steps < 8 ? analysis.values.resolved(sum) : sum;
  if (term.is(Kind::binary, {"+", "-"})) {
    steps += &term != &sum ? 1 : 0;
    add_neighbours(analysis, term[0], is_added, found, steps);
    return add_neighbours(analysis, term[1], is_added == (term.word == "+"), found, steps);
  }
  Neighbour neighbour{&term, is_added};
  if (const Access* access = analysis.access_at(term)) {
    neighbour.array = access->variable->word;
    for (const Node* index : access->indexes) neighbour.indexes.push_back(analysis.values.value(*index));
  } else if (term.kind == Kind::call && term.word.starts_with("tex") && term.children.size() > 1) {
    neighbour.array = term[0].text;
    for (std::size_t i = 1; i < term.children.size(); ++i) neighbour.indexes.push_back(analysis.values.value(term[i]));
  }
  if (!neighbour.indexes.empty() && (found.empty() || found[0].array == neighbour.array))
    found.push_back(std::move(neighbour));
}

/// Twice the point that lies halfway between two neighbours.
std::vector<Polynomial> middle_of(const Neighbour& a, const Neighbour& b) {
  std::vector<Polynomial> middle;
  for (std::size_t i = 0; i < std::min(a.indexes.size(), b.indexes.size()); ++i)
    middle.push_back(a.indexes[i] + b.indexes[i]);
  return middle;
}

/// Whether all the neighbours but the two at `i` and `j` come in pairs on opposite sides of one point.
std::optional<std::vector<Polynomial>> centre_without(std::vector<Neighbour> rest, std::size_t i, std::size_t j) {
  rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(j));
  rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
  for (std::size_t partner = 1; partner < rest.size(); ++partner) {
    std::vector<Polynomial> centre = middle_of(rest[0], rest[partner]);
    const auto is_paired = [&](const Neighbour& a) {
      return std::ranges::any_of(
          rest, [&](const Neighbour& b) { return a.is_added == b.is_added && middle_of(a, b) == centre; });
    };
    const auto is_whole = [](const Polynomial& twice) {
      return std::ranges::all_of(twice.terms(), [](const auto& term) { return term.second % 2 == 0; });
    };
    if (std::ranges::all_of(centre, is_whole) && std::ranges::all_of(rest, is_paired)) return centre;
  }
  return std::nullopt;
}

void find_wrong_neighbours(Analysis& analysis, const Node& sum) {
  std::vector<Neighbour> terms;
  add_neighbours(analysis, sum, true, terms);
  if (terms.size() > 8) return;
  const char* const help = "compare each term with the formula in the lab's text";
  std::optional<std::pair<std::size_t, std::size_t>> odd;
  for (std::size_t j = 0; j < terms.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      if (terms[i].indexes == terms[j].indexes && terms[i].node != terms[j].node) {
        analysis.blame_values(*terms[j].node,
                              fmt::format("the sum on line {} has {} twice", sum.line, quoted(*terms[j].node)), help);
        return;
      }
      const auto centre = terms.size() >= 4 && terms.size() % 2 == 0 ? centre_without(terms, i, j) : std::nullopt;
      if (!centre) continue;
      if (middle_of(terms[i], terms[j]) == *centre && terms[i].is_added == terms[j].is_added) return;
      odd = odd.value_or(std::pair(i, j));
    }
  }
  if (!odd || !analysis.is_stencil()) return;
  const Neighbour &first = terms[odd->first], &second = terms[odd->second];
  analysis
      .blame_indexes(
          *second.node,
          fmt::format("the sum on line {} has {} and {}, which {}", sum.line, quoted(*first.node), quoted(*second.node),
                      first.is_added != second.is_added
                          ? "have opposite signs, unlike its other neighbours"
                          : "do not lie on opposite sides of one point, as its other neighbours do"),
          help)
      .access_lines = lines_of(sum);
}

}  // namespace

void find_lost_values(Analysis& analysis) {
  find_shadowed_variables(analysis);
  for (const Node* assignment : analysis.program.all(Kind::assignment)) {
    if (assignment->word != "=") continue;
    for (const Node* loop = assignment->enclosing(Kind::loop); loop != nullptr; loop = loop->enclosing(Kind::loop))
      find_overwritten_sum(analysis, *assignment, *loop);
    find_broken_swap(analysis, *assignment);
  }
  for (const Node* function : analysis.program.all(Kind::function)) find_swap_of_copies(analysis, *function);
  for (const Node* launch : analysis.program.all(Kind::launch)) find_repeated_launch(analysis, *launch);
  for (const Node* sum : analysis.program.all(Kind::binary)) {
    const auto adds = [](const Node& node) { return node.is(Kind::binary, {"+", "-"}); };
    if (adds(*sum) && !adds(*sum->parent) && is_device_code(*sum)) find_wrong_neighbours(analysis, *sum);
  }
}

}  // namespace gridmark::causes
