#include "common/program.h"

namespace gridmark::testing {

Ran run_command(ProcessSpec spec, std::chrono::minutes limit) {
  const Completed run = run_to_end(std::move(spec), limit);
  EXPECT_FALSE(run.timed_out) << "the test gave up waiting";
  return {run.status.signal != 0 ? 128 + run.status.signal : run.status.code, run.output};
}

std::vector<std::string> gridmark_command(const std::vector<std::string>& arguments,
                                          const std::vector<std::string>& environment) {
  std::vector<std::string> command{"/usr/bin/env", "GRIDMARK_CACHE=" + cache_folder().string(),
                                   "XDG_STATE_HOME=" + state_folder().string()};
  command.insert(command.end(), environment.begin(), environment.end());
  command.push_back(build_folder() / "bin/gridmark");
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

Ran gridmark(const std::vector<std::string>& arguments, const std::vector<std::string>& environment) {
  return run_command({.arguments = gridmark_command(arguments, environment)});
}

Ran check(const fs::path& file, const std::vector<std::string>& more) {
  std::vector<std::string> arguments{"check", file, "--backend", "sim", "--json", "-"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return gridmark(arguments);
}

fs::path submission(const std::string& folder) {
  return fs::directory_iterator(source_folder() / "tests/submissions" / folder)->path();
}

std::string indexing_solution(const std::string& head, const std::string& statements) {
  return head + R"(
__global__ void move(const double* in, double* out, int count) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < count) out[i] = in[i];
}
void copy_matrix(const double* in, double* out, int rows, int cols) {
)" + statements +
         R"(
  move<<<(rows * cols + 255) / 256, 256>>>(in, out, rows * cols);
}
)";
}

fs::path short_rubric(const fs::path& folder, const std::string& more) {
  write_file(folder / "short.yaml", R"(version: 1
lab: indexing
cases: [{group: all, sizes: [3x5, 33x17]}]
criteria:
  - {id: results, kind: correctness, points: 10}
)" + more);
  return folder / "short.yaml";
}

}  // namespace gridmark::testing
