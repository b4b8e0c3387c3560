// Calls the student's function on the case that case.h describes, and compares its results with the lab's oracle.
// The inputs and the comparison come from gridmark's own headers, in lab/.
//
//     ./repro [--no-check] [--no-poison]
//     ./repro --write-inputs FOLDER       needs no GPU: writes each array as it arrives, to FOLDER/NAME.bin
//
// Exit status: 0 right, 1 wrong, 2 it could not run.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "case.h"
#include "lab/basic_problem.h"

namespace gridmark::driver {
namespace {

constexpr int kWrong = 1, kCannotRun = 2;
/// This much is left free around each array, so that an overrun does not land in the next array and look valid.
constexpr std::size_t kGapBytes = 256 << 10;

using Bytes = std::vector<std::byte>;

BasicProblem problem_of_case() {
  Values values;
  for (const Argument& argument : kArguments) values.push_back(argument.default_value.value_or(0));
  return {kArguments, gridmark_oracle, values, kStart};
}

Bytes arriving_bytes(const Argument& array, const std::vector<double>& values) {
  return array.is_filled() ? encode(values, array.type) : Bytes(values.size() * bytes_of(array.type), kPoisonByte);
}

int write_inputs(const std::filesystem::path& folder, const Arrays& starting) {
  std::error_code ignored;  // the writes below fail too, and report it
  std::filesystem::create_directories(folder, ignored);
  for (std::size_t i = 0; i < starting.size(); ++i) {
    if (!kArguments[i].is_array()) continue;
    const Bytes bytes = arriving_bytes(kArguments[i], starting[i]);
    const std::filesystem::path path = folder / (kArguments[i].name + ".bin");
    std::ofstream file(path, std::ios::binary);
    if (!file.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size())).flush()) {
      std::fprintf(stderr, "cannot write %s\n", path.c_str());
      return kCannotRun;
    }
  }
  return 0;
}

void require(cudaError_t error, const char* what, int status) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(error));
  std::exit(status);
}

/// Gives each array an allocation of exactly its size, so that memcheck knows the array's bounds.
std::vector<void*> upload(const Arrays& starting, bool poison) {
  require(cudaFree(nullptr), "this needs a GPU (`gridmark trace` does not)", kCannotRun);
  std::vector<void*> arrays(starting.size()), gaps;
  const auto leave_gap = [&] { require(cudaMalloc(&gaps.emplace_back(), kGapBytes), "cudaMalloc", kCannotRun); };
  leave_gap();
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (!kArguments[i].is_array()) continue;
    const Bytes bytes = arriving_bytes(kArguments[i], starting[i]);
    require(cudaMalloc(&arrays[i], bytes.size()), "cudaMalloc", kCannotRun);
    leave_gap();
    if (kArguments[i].is_filled() || poison)
      require(cudaMemcpy(arrays[i], bytes.data(), bytes.size(), cudaMemcpyHostToDevice), "cudaMemcpy", kCannotRun);
  }
  for (void* gap : gaps) require(cudaFree(gap), "cudaFree", kCannotRun);
  require(cudaDeviceSynchronize(), "cudaDeviceSynchronize", kCannotRun);
  return arrays;
}

void run_function(const std::vector<void*>& arrays) {
  static bool returned = false;
  std::atexit([] {
    if (returned) return;
    std::puts("wrong: the function called exit() instead of returning");
    std::fflush(nullptr);
    std::_Exit(kWrong);
  });
  call(arrays.data());
  returned = true;
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess)
    std::printf("a launch or a call failed: %s\n", cudaGetErrorString(error));
  require(cudaDeviceSynchronize(), "wrong: a kernel failed", kWrong);
}

/// Prints what is wrong with the array, if anything.
bool is_right(const Argument& array, const Values& values, const Difference& difference, Bounds bounds) {
  const std::size_t elements = element_count(array, values);
  if (difference.wrong > 0) {
    const int digits = array.type == ElementType::float32 ? 9 : 17;
    std::printf("wrong: %s is %.*g%s, and should be %.*g\n",
                element_name(array.name, extents_of(array, values), difference.first_index).c_str(), digits,
                difference.actual, difference.poisoned ? " (never written)" : "", digits, difference.expected);
    std::printf("wrong: %zu of the %zu elements of %s%s\n", difference.wrong, elements, array.name.c_str(),
                array.role == Role::input ? ", which is a const input" : "");
    return false;
  }
  const double rms = difference.rms_error(elements);
  if (rms <= bounds.rms) return true;
  std::printf("wrong: the RMS error of %s is %.2g, and rounding explains %.2g\n", array.name.c_str(), rms, bounds.rms);
  return false;
}

int check(const BasicProblem& problem, const std::vector<void*>& on_device, Arrays starting) {
  std::vector<Bounds> bounds;
  for (std::size_t i = 0; i < starting.size(); ++i) bounds.push_back(bounds_for(problem, i, kTolerance, starting));
  const Arrays expected = problem.solve(std::move(starting));
  bool right = true;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Argument& array = kArguments[i];
    if (!array.is_filled() && !array.is_result()) continue;
    Bytes actual(problem.bytes(i));
    require(cudaMemcpy(actual.data(), on_device[i], actual.size(), cudaMemcpyDeviceToHost),
            "wrong: the results cannot be copied back", kWrong);
    const Difference difference = compare(actual, array.type, expected[i], {}, bounds[i].largest);
    right = is_right(array, problem.values, difference, bounds[i]) && right;
  }
  if (right) std::printf("the results are right at %s\n", kCaseName);
  return right ? 0 : kWrong;
}

int run(const std::vector<std::string>& flags) {
  const BasicProblem problem = problem_of_case();
  const auto starting_values = [&] { return problem.try_starting_values(kSeed).value(); };
  if (flags.size() == 2 && flags[0] == "--write-inputs") return write_inputs(flags[1], starting_values());
  const std::size_t no_check = std::count(flags.begin(), flags.end(), "--no-check");
  const std::size_t no_poison = std::count(flags.begin(), flags.end(), "--no-poison");
  if (no_check + no_poison != flags.size()) {
    std::fputs("usage: repro [--no-check] [--no-poison], or repro --write-inputs FOLDER\n", stderr);
    return kCannotRun;
  }
  Arrays starting = starting_values();
  const std::vector<void*> arrays = upload(starting, no_poison == 0);
  run_function(arrays);
  return no_check > 0 ? 0 : check(problem, arrays, std::move(starting));
}

}  // namespace
}  // namespace gridmark::driver

/// The linker's --wrap=main makes this the program's start, whether or not the student has a main().
extern "C" int __wrap_main(int count, char** arguments) {
  return gridmark::driver::run({arguments + 1, arguments + count});
}
