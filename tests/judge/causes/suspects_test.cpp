#include "judge/causes/suspects.h"

#include "judge/causes/right_solutions.h"
#include "support/sandbox/programs.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

struct Slip {
  const RightSolution& solution;
  const char *right, *wrong;
  int line;
  const char* cause;
};

/// Whether any wrong result at all would be blamed on it.
bool is_unconditional(const Suspect& suspect) {
  return std::ranges::count(suspect.kinds, FindingKind::wrong_result) > 0 && suspect.symptoms.empty() &&
         !suspect.companion;
}

TEST(Suspects, NameEachMistakeOnItsLine) {
  const std::vector<Slip> slips{
      {kCopy, "cols) out", "cols); out", 5, "a semicolon ends the `if`"},
      {kCopy, "row < rows && col < cols", "row = 0", 5, "assigns, and does not compare"},
      {kCopy, "row < rows &&", "0 <= row < rows &&", 5, "compares the 0 or 1"},
      {kCopy, "SIDE 16", "SIDE 8 + 8", 1, "has no parentheses round `8 + 8`"},
      {kCopy, "<<<grid, block>>>", "<<<grid, (16, 8)>>>", 9, "is no dim3"},
      {kCopy, "<<<grid, block>>>", "<<<block, grid>>>", 9, "the block, `grid`, grows with the size"},
      {kCopy, "out, rows, cols);", "out, cols, rows);", 9, "takes them in the other order"},
      {kCopy, "blockIdx.y * blockDim.y", "blockIdx.x * blockDim.y", 4, "never reads blockIdx.y"},
      {kCopy, "blockIdx.y * blockDim.y", "blockIdx.y * blockDim.x", 4, "mixes two axes"},
      {kCopy, "blockIdx.x * blockDim.x", "blockIdx.x * gridDim.x", 3, "multiplies by gridDim.x"},
      {kCopy, "blockIdx.x * blockDim.x", "blockIdx.x", 3, "does not multiply blockIdx.x"},
      {kCopy, "blockIdx.x * blockDim.x", "blockIdx.x * 32", 3, "leave gaps"},
      {kCopy, "in[row * cols", "in[row * rows", 5, "steps by `rows` on line 5, but a row of `in` has `cols` elements"},
      {kCopy, "in[row * cols", "in[row * SIDE", 5, "never uses the length of a row"},
      {kCopy, "row < rows", "row < cols", 5, "`row < cols` on line 5 compares it with another extent"},
      {kCopy, "col < cols", "col <= cols", 5, "lets `col` be `cols`"},
      {kCopy, "col < cols", "col < cols - 1", 5, "no thread writes the last column of `out`"},
      {kCopy, "rows && col", "rows || col", 5, "joins its tests with ||"},
      {kCopy, "row < rows && ", "", 5, "compares `row` with `rows`"},
      {kCopy, "(rows + 7) / 8", "rows / 8", 8, "`rows / 8` on line 8 divides integers and rounds down"},
      {kCopy, "(rows + 7) / 8", "(cols + 7) / 8", 8, "sizes the grid's y by `cols`"},
      {kCopy, "(rows + 7) / 8", "(rows + 15) / 16", 8, "one block for every 16 elements along y"},
      {kCopy, "(rows + 7) / 8", "4", 8, "reaches only 32 elements"},
      {kProduct, "__syncthreads();", "__syncthreads;", 10, "has no parentheses, so it is never called"},
      {kProduct, "__syncthreads();", "__syncwarp();", 10, "waits only for the 32 threads of one warp"},
      {kProduct, "__syncthreads();", "if (x == 0) __syncthreads();", 10, "is not the same for all threads"},
      {kProduct, "float sum = 0;", "float sum = 0; if (row >= m) return;", 6, "do not fill their slots"},
      {kProduct, "base += T", "base + T", 7, "the loop never advances"},
      {kProduct, "base += T", "++base", 7, "moves on by 1 from one round to the next"},
      {kProduct, "__shared__ ", "", 3, "each thread has its own left"},
      {kProduct, "float sum", "int sum", 6, "holds only whole numbers"},
      {kProduct, "sum += ", "sum = ", 11, "only the last term is kept"},
      {kProduct, "    left[y][x] =", "    float sum = 0; left[y][x] =", 8, "declares a second `sum`"},
      {kProduct, "    left[y][x] =", "    sum = 0; left[y][x] =", 8, "back to zero in each round"},
      {kProduct, "i < T;", "i <= T;", 11, "takes one round too many"},
      {kProduct, "i < T;", "i < T - 1;", 11, "takes the slots 0 to 14 of `left`, but the block fills 0 to 15"},
      {kProduct, "right[i][x]", "right[x][i]", 11, "as line 9 fills the tile"},
      {kProduct, "base + y < k ?", "base + x < k ?", 9, "`base + x < k` on line 9 tests another value"},
      {kProduct, "c[row * n + col] = sum", "c[0] += sum", 14, "is not atomic"},
      {kProduct, "sum += left", "sum = 1; for (int j = -T; j < T; ++j) sum += left", 11,
       "starts at `-T` but stops before `T`"},
      {kProduct, "float sum = 0;",
       "float sum = 0; __shared__ float flat[T * 17]; flat[y * 17 + x] = 0; sum = flat[x * T + y];", 6,
       "to have 16 slots, but `flat[y * 17 + x]` on line 6 fills rows of 17"},
      {kCopy, "  copy<<<",
       "  switch (rows) { case 1: copy<<<1, 1>>>(in, out, rows, cols); default: return; case 2: copy<<<1, 1>>>(in, "
       "out, rows, cols);\n case 3: cols = 1; } copy<<<",
       9, "has no `break`"},
      {kHeat, "float* spare = from; from = to;", "float* spare; from = to; spare = from;", 24,
       "gets the new value of `from`"},
      {kCopy, "  if (row <", "  bool is_first = (row = 0); if (row <", 5, "assigns, and does not compare"},
      {kProduct, "base = 0; base < k; base += T) {", "tile = 0; tile < k / T; ++tile) { int base = tile * T;", 7,
       "leaves out the last, partial tile"},
      {kHeat, "((y) * nx", "(y * nx", 1, "has no parentheses round `y`"},
      {kHeat, "tile[10][34]", "tile[34][10]", 3, "so the index overruns its row"},
      {kHeat, "int x = blockIdx", "unsigned w = threadIdx.x; if (w - 1 < 0) w = 1; int x = blockIdx", 5,
       "is never true"},
      {kHeat, "now[AT(x + 1, y)]", "now[AT(x - 1, y)]", 9, "not the element that belongs in that slot"},
      {kHeat, "x < nx - 1) tile", "x < nx - 2) tile", 9, "never takes the last column of `now` into the halo"},
      {kCopy, "if (row < rows && col < cols) out",
       "if (threadIdx.x == 0) out[col - 1 + row * cols] = 0; if (row < rows && col < cols) out", 5,
       "`col - 1` can be -1"},
      {kHeat, "tx == 1 && x > 0", "tx == 1", 8, "`x - 1` can be -1"},
      {kHeat, "if (ty == 8 && y < ny - 1) tile[9][tx] = now[AT(x, y + 1)];", "", 7, "no store fills it beyond `8`"},
      {kHeat, "tile[ty][tx] = now", "tile[ty][tx - 1] = now", 7, "not the element that belongs in that slot"},
      {kHeat, "x > nx - 2", "x > nx - 1", 14, "the last column is updated too"},
      {kHeat, "+ tile[ty][tx + 1]", "+ tile[ty][tx - 1]", 15, "has `tile[ty][tx - 1]` twice"},
      {kHeat, "+ tile[ty + 1][tx]", "- tile[ty + 1][tx]", 15, "have opposite signs"},
      {kHeat, "+ tile[ty + 1][tx]", "+ tile[ty + 1][tx + 1]", 15, "do not lie on opposite sides"},
      {kHeat, "r * (around", "1 / 2 * r * (around", 16, "divides integers, and so gives 0"},
      {kHeat, "sizeof(float) * nx", "nx", 20, "copies only 1/4 of that many elements"},
      {kHeat, "sizeof(float) * nx * ny", "sizeof(u)", 19, "`sizeof(u)` is 8"},
      {kHeat, "* nx * ny", "* nx * nx", 19, "but u has nx * ny elements"},
      {kHeat, "cudaMemcpy(scratch,", "cudaMemcpy(&scratch,", 20, "the address of the pointer"},
      {kHeat, "cudaMemcpy(scratch, u, bytes, cudaMemcpyDeviceToDevice);", "", 16,
       "no copy gives the second buffer its border"},
      {kHeat, "cudaMemcpy(u, from,", "cudaMemcpy(from, u,", 26, "goes from `u` to `from`"},
      {kHeat, "to = spare", "to = from", 24, "the two are not swapped"},
      {kHeat, "float* spare = from; from = to; to = spare;", "", 23, "the same buffers in every round"},
      {kTexture, "Desc<float>", "Desc<unsigned char>", 14, "reads a texture whose format on line 14 is 8-bit integer"},
      {kTexture, "y * stride", "y * nx", 8, "ignores the pitch"},
      {kTexture, "pitch / sizeof(float)", "pitch", 8, "the pitch in it counts bytes"},
      {kTexture, "std::swap(from, to);", "float* last = to + (ny - 1) * pitch; std::swap(from, to);", 33,
       "the pitch in it counts bytes"},
      {kTexture, "width = nx", "width = ny", 15, "a width of `ny`, but the array has nx columns"},
      {kTexture, "(now, x, y)", "(now, y, x)", 5, "has the row first"},
      {kTexture, "(u, row, from, pitch,", "(u, row, from, row,", 36, "takes `row` as the pitch of `from`"},
      {kTexture, "std::swap(now, later);", "", 32, "changes `to` from step to step, but not `now`"},
  };
  for (const auto& [solution, right, wrong, line, cause] : slips) {
    const std::vector<Suspect> suspects = find_suspects(solution.with(right, wrong), solution.lab());
    std::string all;
    for (const Suspect& suspect : suspects) all += std::to_string(suspect.line) + ": " + suspect.cause + "\n";
    const auto named =
        std::ranges::find_if(suspects, [&cause = cause](const Suspect& own) { return contains(own.cause, cause); });
    EXPECT_TRUE(named != suspects.end() && named->line == line) << right << " as " << wrong << ":\n" << all;
    EXPECT_TRUE(std::none_of(suspects.begin(), named, is_unconditional)) << right << " as " << wrong << ":\n" << all;
  }
}

TEST(Suspects, WouldBlameNoWrongResultOnRightCode) {
  std::vector<fs::path> files = files_matching(source_folder(), "reference/*/*.cu");
  for (const fs::path& file : files_matching(source_folder(), "tests/submissions/*/*.cu")) {
    if (read_file(file).starts_with("// expect: pass")) files.push_back(file);
  }
  ASSERT_GT(files.size(), 70);
  for (const fs::path& file : files) {
    const fs::path folder = file.parent_path();
    const Lab lab = load_lab(source_folder() / "labs" /
                             (folder.parent_path().filename() == "reference" ? folder.filename() : file.stem()));
    for (const Suspect& suspect : find_suspects(read_source(file, lab.file_name()), lab)) {
      EXPECT_FALSE(is_unconditional(suspect)) << file << ": " << suspect.cause;
    }
  }
  for (const RightSolution* solution : {&kCopy, &kProduct, &kHeat, &kTexture})
    EXPECT_THAT(find_suspects(solution->source(), solution->lab()), ::testing::IsEmpty()) << solution->lab_id;
}

TEST(Suspects, AreOnTheLinesOfAHeaderWhateverEndsThem) {
  const std::string text = kCopy.with("col < cols", "col <= cols").text;
  for (const char* end : {"\n", "\r\n", "\r"}) {
    const Source source{"file.cu",
                        replaced("\xef\xbb\xbf// größer\n#include \"all.cuh\"\n", "\n", end),
                        {{"all.cuh", replaced(text, "\n", end)}}};
    const std::vector<Suspect> suspects = find_suspects(source, kCopy.lab());
    ASSERT_FALSE(suspects.empty());
    EXPECT_EQ(line_table_of(source).place_of(suspects[0].line), (FileLine{"all.cuh", 5}));
  }
}

TEST(Suspects, IgnoreCodeThatIsNotBuiltOrNotCalled) {
  const std::string slip = "__global__ void old() { __syncthreads; }\n";
  const Source source{"file.cu", slip + "/* if (x); */\n#if 0\n" + kCopy.with("cols) out", "cols); out").text +
                                     "#endif\n" + kCopy.text};
  EXPECT_THAT(find_suspects(source, kCopy.lab()), ::testing::IsEmpty());
}

TEST(Suspects, DoNotRestOnWhatUnparsedCodeMayDo) {
  for (const char* helper : {"struct Place { __device__ static int row() { return blockIdx.y; } };\n",
                             "struct Place {}; __device__ int row(int (*)[2] = 0) { return blockIdx.y; }\n"}) {
    Source source = kCopy.with("blockIdx.y", contains(helper, "static") ? "Place::row()" : "row()");
    source.text = helper + replaced(replaced(source.text, "int row =", "int y ="), "row <", "y <");
    source.text = replaced(source.text, "row * cols", "y * cols");
    EXPECT_TRUE(std::ranges::none_of(find_suspects(source, kCopy.lab()), is_unconditional)) << helper;
  }
}

TEST(Suspects, AreSoughtInAnyTextWithoutHarm) {
  for (const RightSolution* solution : {&kProduct, &kHeat, &kTexture}) {
    const Lab lab = solution->lab();
    const std::string text = solution->text;
    for (std::size_t at = 0; at < text.size(); at += 3) {
      EXPECT_NO_THROW(find_suspects({"file.cu", text.substr(0, at)}, lab)) << at;
      EXPECT_NO_THROW(find_suspects({"file.cu", std::string(text).erase(at, 1 + at % 11)}, lab)) << at;
    }
  }
  std::string chain = "int v0 = cols;", sum;
  for (int i = 1; i < 600; ++i) {
    chain += replaced(replaced("int vN = vM * vM + vM;", "N", std::to_string(i)), "M", std::to_string(i - 1));
    sum += " + 1";
  }
  for (const std::string& hard :
       {chain + "out[v599] = 0;", "out[0" + sum + "] = 0;", std::string(9000, '('), std::string(9000, '{'),
        std::string("\n#define A B\n#define B A\n#define F(x) F(x) + F(x)\nout[A + F(1)] = 0;")})
    EXPECT_NO_THROW(find_suspects(kCopy.with("int col =", hard + "int col ="), kCopy.lab()));
}

}  // namespace
}  // namespace gridmark::testing
