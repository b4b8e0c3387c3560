// Checks and times solutions of one lab, beside a device copy and cuBLAS. The script `run` builds and calls it.
//
//     kernel_bench MODE LAB BASELINE.so [SOLUTION.so...]
//
// Each solution is a .cu file built as a shared library. The first one's results are the expected ones.
//
//     check      compares results at many small and odd sizes
//     sanitize   the same on fewer sizes, leaving outputs and scratch unwritten so that initcheck sees reads of them
//     time       compares results at the large sizes, then times them
//     once       runs each solution once at the large sizes, for a profiler to watch

#include <dlfcn.h>

#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "labs.h"
#include "timing.h"
#include "workspace.h"

namespace {

struct Solution {
  std::string name;
  void* entry;
};

struct Contender {
  std::string name;
  Run run;
};

Solution load_solution(const std::filesystem::path& path, const Lab& lab) {
  void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library ? dlsym(library, lab.symbol.c_str()) : nullptr;
  if (!entry) throw std::runtime_error(dlerror());
  return {path.stem(), entry};
}

std::vector<Contender> bind(const std::vector<Solution>& solutions, const Problem& problem) {
  std::vector<Contender> contenders;
  contenders.reserve(solutions.size());
  for (const Solution& solution : solutions) {
    contenders.push_back({solution.name, [&](const Pointers& p) { problem.call(solution.entry, p); }});
  }
  return contenders;
}

// Returns whether every contender agrees with the first, and names those that do not.
bool agree(const std::vector<Contender>& contenders, const Problem& problem, bool poison) {
  const auto solve = [&](const Contender& contender) {
    Workspace workspace(problem);
    workspace.fill();
    if (poison) workspace.poison();
    contender.run(workspace.pointers());
    require(cudaGetLastError());
    require(cudaDeviceSynchronize());
    return workspace;
  };
  const Workspace expected = solve(contenders.front());
  bool all_right = true;
  for (size_t i = 1; i < contenders.size(); ++i) {
    if (const size_t wrong = solve(contenders[i]).mismatches(expected)) {
      std::printf("WRONG: %s at %s, %zu elements\n", contenders[i].name.c_str(), problem.name.c_str(), wrong);
      all_right = false;
    }
  }
  return all_right;
}

bool check_lab(const Lab& lab, const std::vector<Solution>& solutions, bool sanitizing) {
  // The sanitizer is slow, so it gets a sample of a long list. A prime stride keeps every extent varying.
  const int count = lab.checked.size();
  const int stride = sanitizing && count > 50 ? 11 : 1;
  int tried = 0;
  int passed = 0;
  for (int i = count - 1; i >= 0; i -= stride, ++tried) {
    passed += agree(bind(solutions, lab.checked[i]), lab.checked[i], !sanitizing);
  }
  std::printf("%d of %d sizes agree with %s\n", passed, tried, solutions.front().name.c_str());
  return passed == tried;
}

// Prints each contender's time, and its speed as a multiple of each yardstick's.
void print_table(const Problem& problem, const std::vector<Contender>& contenders, const std::vector<double>& times_ms,
                 const std::vector<size_t>& yardsticks) {
  std::printf("%-32s %10s", problem.name.c_str(), "ms");
  for (const size_t yardstick : yardsticks) std::printf(" %12s", contenders[yardstick].name.c_str());
  for (size_t i = 0; i < contenders.size(); ++i) {
    std::printf("\n  %-30s %10.4f", contenders[i].name.c_str(), times_ms[i]);
    for (const size_t yardstick : yardsticks) std::printf(" %11.3fx", times_ms[yardstick] / times_ms[i]);
  }
  std::printf("\n");
}

bool time_problem(const Problem& problem, const std::vector<Solution>& solutions) {
  std::vector<Contender> contenders = bind(solutions, problem);
  std::vector<size_t> yardsticks = {0};
  if (problem.cublas) {
    yardsticks.push_back(contenders.size());
    contenders.push_back({problem.cublas_name, problem.cublas});
  }
  const bool all_right = agree(contenders, problem, true);

  DeviceMemory copy_target;
  if (problem.bound_by_copy) {
    const size_t bytes = problem.arrays.front().bytes();
    copy_target = allocate(bytes);
    yardsticks.push_back(contenders.size());
    contenders.push_back({"device copy", [&copy_target, bytes](const Pointers& p) {
                            require(cudaMemcpy(copy_target.get(), p[0], bytes, cudaMemcpyDeviceToDevice));
                          }});
  }

  std::vector<Run> runs;
  runs.reserve(contenders.size());
  for (const Contender& contender : contenders) runs.push_back(contender.run);
  print_table(problem, contenders, median_times_ms(runs, Workspace(problem)), yardsticks);
  return all_right;
}

bool time_lab(const Lab& lab, const std::vector<Solution>& solutions) {
  bool all_right = true;
  for (const Problem& problem : lab.timed) all_right &= time_problem(problem, solutions);
  return all_right;
}

void run_once(const Lab& lab, const std::vector<Solution>& solutions) {
  for (const Problem& problem : lab.timed) {
    const Workspace workspace(problem);
    for (const Solution& solution : solutions) {
      workspace.fill();
      problem.call(solution.entry, workspace.pointers());
      require(cudaDeviceSynchronize());
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string mode = argc > 3 ? argv[1] : "";
  if (mode != "check" && mode != "sanitize" && mode != "time" && mode != "once") {
    throw std::runtime_error("usage: kernel_bench check|sanitize|time|once LAB BASELINE.so [SOLUTION.so...]");
  }
  const Lab lab = find_lab(argv[2]);
  std::vector<Solution> solutions;
  for (int i = 3; i < argc; ++i) solutions.push_back(load_solution(argv[i], lab));
  if (mode == "once") {
    run_once(lab, solutions);
    return 0;
  }
  const bool all_right = mode == "time" ? time_lab(lab, solutions) : check_lab(lab, solutions, mode == "sanitize");
  return all_right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "kernel_bench: %s\n", error.what());
  return 2;
}
