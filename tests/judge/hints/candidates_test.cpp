#include "judge/hints/candidates.h"

#include "judge/causes/right_solutions.h"
#include "judge/causes/suspects.h"

namespace gridmark::testing {
namespace {

struct Mending {
  const RightSolution& solution;
  const char *right, *wrong;
  FindingKind error;
  int error_line;
  EditKind kind;
  int line;
};

TEST(CandidateEdits, UndoEachMistakeWithinTheFirstBatches) {
  using enum EditKind;
  using enum FindingKind;
  const std::vector<Mending> mendings{
      {kCopy, "col < cols", "col <= cols", out_of_bounds, 5, mend_bound, 5},
      {kCopy, "rows && col", "rows || col", out_of_bounds, 5, mend_bound, 5},
      {kCopy, " && col < cols", "", out_of_bounds, 5, add_guard, 5},
      {kCopy, "(cols + SIDE - 1) / SIDE", "cols / SIDE", wrong_result, 0, round_up, 8},
      {kCopy, "row * cols + col] = in[row * cols", "row * rows + col] = in[row * rows", out_of_bounds, 5,
       change_variable, 5},
      {kCopy, "blockIdx.y", "blockIdx.x", wrong_result, 0, change_axis, 4},
      {kCopy, "grid, block>>>", "block, grid>>>", launch_error, 9, swap_arguments, 9},
      {kProduct, "__syncthreads();", "", race, 11, add_barrier, 9},
      {kProduct, "__syncthreads();\n  }", "}\n  __syncthreads();", race, 11, move_barrier, 11},
      {kProduct, "right[i][x]", "right[x][i]", wrong_result, 14, swap_indexes, 11},
      {kProduct, "int i = 0", "int i = 1", wrong_result, 14, mend_bound, 11},
      {kProduct, "sum = 0", "sum", uninitialized_read, 11, initialise, 6},
      {kProduct, "__shared__ ", "", uninitialized_read, 11, make_shared, 3},
      {kHeat, "[10][34]", "[34][10]", out_of_bounds, 7, swap_extents, 3},
      {kHeat, "AT(x + 1, y)", "AT(x - 1, y)", wrong_result, 16, change_operator, 9},
      {kHeat, "u, from, bytes", "from, u, bytes", wrong_result, 16, swap_arguments, 26},
  };
  for (const auto& [solution, right, wrong, error, error_line, kind, line] : mendings) {
    SCOPED_TRACE(std::string(right) + " as " + wrong);
    const Lab lab = solution.lab();
    const Source source = solution.with(right, wrong);
    const std::vector<Suspect> suspects = find_suspects(source, lab);
    std::vector<SeenFinding> errors{{{.kind = error, .line = error_line}}};
    attribute_causes(suspects, errors);
    const causes::Program program(source, entry_names(lab));
    const std::vector<hints::Edit> edits = hints::candidate_edits(source, program, lab.functions[0], errors);
    const auto undoing = std::ranges::find_if(edits, [&, text = bare_code(solution.text)](const hints::Edit& edit) {
      return bare_code(hints::edited(source, program, edit).text) == text;
    });
    ASSERT_NE(undoing, edits.end());
    EXPECT_LT(undoing - edits.begin(), 210);
    const Hint hint = hints::hint_of(source, program, *undoing);
    EXPECT_EQ(name_of(hint.kind), name_of(kind));
    EXPECT_THAT(hint.lines, ::testing::Contains(line));
  }
}

TEST(CandidateEdits, AreShownOnTheLinesOfTheirOwnFile) {
  const Source source{"file.cu", "#include \"all.cuh\"\n", {{"all.cuh", kCopy.text}}};
  const causes::Program program(source, {"copy_matrix"});
  const std::string_view text = program.text();
  const hints::Edit edit{EditKind::mend_bound, 0, {{text.substr(text.find("< rows"), 1), "<="}}};
  EXPECT_EQ(hints::edited(source, program, edit).headers.at("all.cuh"), kCopy.with("< rows", "<= rows").text);
  const Hint hint = hints::hint_of(source, program, edit);
  EXPECT_EQ(hint.file, "all.cuh");
  EXPECT_THAT(hint.lines, ::testing::ElementsAre(5));
  EXPECT_EQ(hint.summary, "`<` becomes `<=`");
  EXPECT_THAT(hint.changes.at(0).after, ::testing::StartsWith("  if (row <= rows && "));
}

}  // namespace
}  // namespace gridmark::testing
