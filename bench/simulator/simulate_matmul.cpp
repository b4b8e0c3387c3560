// simulate_matmul N [-G]: simulates matmul.cu at N^3 with every check on, and prints what that cost as JSON.
#include <sys/resource.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "common/simulated_program.h"

namespace gridmark::testing {
namespace {

/// Of this process, and of the host program that it starts.
double cpu_seconds() {
  double seconds = 0;
  for (const int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval time : {usage.ru_utime, usage.ru_stime})
      seconds += static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  }
  return seconds;
}

nlohmann::json measure(std::uint64_t size, Ptx ptx) {
  const Build build =
      build_file(source_folder() / "bench/simulator/matmul.cu", {"benchmark", "void benchmark(int)", {"int"}});
  const double start = cpu_seconds();
  const SimulatedRun run = SimulatedProgram(build, ptx).run({size}, {.instructions = ~std::uint64_t{0}});
  const double seconds = cpu_seconds() - start;
  if (run.output != "right\n" || !run.findings().empty()) throw std::runtime_error("the simulation went wrong");
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {{"cpu_seconds", seconds}, {"peak_mb", usage.ru_maxrss / 1024}, {"warp_instructions", run.instructions}};
}

}  // namespace
}  // namespace gridmark::testing

int main(int count, char** arguments) {
  using gridmark::testing::Ptx;
  try {
    const bool debug = count == 3 && std::string_view(arguments[2]) == "-G";
    if (count != 2 && !debug) throw std::runtime_error("usage: simulate_matmul N [-G]");
    std::cout << gridmark::testing::measure(std::stoul(arguments[1]), debug ? Ptx::debug : Ptx::optimised) << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
