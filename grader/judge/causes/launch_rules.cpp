// Launches whose arguments or shape do not match what the kernel does with them.
#include <fmt/format.h>

#include <algorithm>

#include "judge/causes/rules.h"

namespace gridmark::causes {
namespace {

void find_exchanged_arguments(Analysis& analysis, const Node& call, const Node& callee) {
  const std::vector<Node>&passed = arguments_of(call), &parameters = callee[0].children;
  for (std::size_t i = 0; i < std::min(passed.size(), parameters.size()); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const auto crosses = [&](std::size_t from, std::size_t to) {
        return passed[from].kind == Kind::name && passed[from].word == parameters[to][0].word &&
               passed[from].word != parameters[from][0].word;
      };
      // Two buffers may take turns as a step's input and output, and a tile's mirror image has its corner's reversed.
      const bool may_alternate = analysis.program.calls_of(callee).size() > 1;
      if (!crosses(i, j) || !crosses(j, i) || may_alternate) continue;
      analysis
          .blame_all(call,
                     fmt::format("line {} passes {} and then {}, but `{}` on line {} takes them in the other order",
                                 call.line, quoted(passed[j]), quoted(passed[i]), callee.word, callee.line),
                     "arguments are matched with parameters by their order, and not by their names")
          .other_line = callee.line;
    }
  }
}

bool grows_with_size(const Analysis& analysis, const Node& shape) {
  const std::optional<Axes> axes = analysis.values.axes_of(shape);
  const auto is_extent = [&](const Node& node) {
    return node.kind == Kind::declarator && analysis.values.lab_argument(node) != nullptr;
  };
  return axes && std::ranges::any_of(*axes, [&](const Node* extent) {
           return extent != nullptr && !analysis.values.value(*extent).constant() &&
                  analysis.program.derives_from(*extent, is_extent);
         });
}

/// "16 x 16". Nothing unless all its extents are constants.
std::optional<std::string> fixed_shape(const Evaluator& values, const Node& shape) {
  const std::optional<Axes> axes = values.axes_of(shape);
  std::string text;
  for (const Node* extent : axes.value_or(Axes())) {
    if (extent == nullptr) continue;
    if (!values.value(*extent).constant()) return std::nullopt;
    text += (text.empty() ? "" : " x ") + values.value(*extent).text();
  }
  return axes ? std::optional(text) : std::nullopt;
}

void find_swapped_shapes(Analysis& analysis, const Node& launch) {
  const Node &grid = launch[0][0], &block = launch[0][1];
  const std::optional<std::string> fixed = fixed_shape(analysis.values, grid);
  const bool is_capped = analysis.program.derives_from(
      block, [](const Node& node) { return node.kind == Kind::conditional || node.word.ends_with("min"); });
  if (!fixed || !grows_with_size(analysis, block) || is_capped) return;
  const bool is_one_block = fixed->find_first_not_of("1 x") == std::string::npos;
  Suspect& suspect = analysis.blame_all(
      launch,
      fmt::format("in the launch on line {}, the block, {}, grows with the size, while the grid, {}, is fixed at {}",
                  launch.line, quoted(block), quoted(grid), *fixed),
      is_one_block ? "a block has at most 1024 threads: fix the block's size, and let the grid grow"
                   : "the grid comes first and the block second: kernel<<<grid, block>>>");
  if (is_one_block) suspect.kinds = {FindingKind::launch_error};
}

void find_unused_axes(Analysis& analysis, const Node& launch, const Node& kernel) {
  const Program& program = analysis.program;
  const auto reads = [&](Symbol::Kind kind, std::size_t axis) {
    return std::ranges::any_of(program.all(Kind::name), [&](const Node* name) {
      const Node* function = name->enclosing(Kind::function);
      const std::optional<Symbol> own = built_in_of(*name->parent);
      // The whole of threadIdx may be copied or passed on.
      const bool is_it =
          own ? own == built_in(kind, axis) : built_in(kind, axis).name.starts_with(std::string(name->word) + ".");
      return is_it && (function == &kernel || function == nullptr || !is_kernel(*function));
    });
  };
  if (!program.is_understood() || program.mentions("this_grid") || program.mentions("this_thread_block") ||
      program.mentions("cub") || program.mentions("mma_sync") || program.mentions("asm"))
    return;
  for (const bool is_block : {false, true}) {
    const std::optional<Axes> axes = analysis.values.axes_of(launch[0][is_block ? 1 : 0]);
    const Symbol::Kind index = is_block ? Symbol::Kind::thread_index : Symbol::Kind::block_index;
    for (std::size_t axis = 0; axes && axis < 3; ++axis) {
      const bool is_flat = (*axes)[axis] == nullptr || analysis.values.value(*(*axes)[axis]) == 1;
      const std::string name = built_in(index, axis).name, shape = is_block ? "block" : "grid";
      if (!is_flat && !reads(index, axis)) {
        const auto twin = std::ranges::find_if(
            program.all(Kind::member).rbegin(), program.all(Kind::member).rend(), [&](const Node* node) {
              return kernel.holds(*node) && built_in_of(*node) &&
                     (built_in_of(*node)->kind == index || built_in_of(*node)->index == axis);
            });
        analysis
            .blame_indexes(
                twin != program.all(Kind::member).rend() ? **twin : kernel,
                fmt::format("the {} of the launch on line {} extends along {}, but `{}` never reads {}, so {} that "
                            "differ only in it do the same work",
                            shape, launch.line, "xyz"[axis], kernel.word, name, is_block ? "threads" : "blocks"),
                "a thread's place along each axis comes from blockIdx, blockDim and threadIdx of that same axis")
            .other_line = launch.line;
      } else if ((*axes)[axis] == nullptr && !is_block && axis > 0 && reads(index, axis) &&
                 !reads(Symbol::Kind::grid_size, axis) && program.all(Kind::launch).size() == 1) {
        analysis.blame_values(
            launch,
            fmt::format("`{}` reads {}, but the grid of the launch on line {} has only one block along {}", kernel.word,
                        name, launch.line, "xyz"[axis]),
            "give the grid an extent, in a dim3, for each axis that the kernel uses");
      }
    }
  }
}

}  // namespace

void find_launch_mistakes(Analysis& analysis) {
  for (const Node* callee : analysis.program.all(Kind::function)) {
    for (const Node* call : analysis.program.calls_of(*callee)) {
      find_exchanged_arguments(analysis, *call, *callee);
      if (call->kind != Kind::launch) continue;
      find_swapped_shapes(analysis, *call);
      find_unused_axes(analysis, *call, *callee);
    }
  }
}

}  // namespace gridmark::causes
