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

BasicProblem problem_of_case() {
  const std::vector<Argument> arguments = arguments_of_case();
  Values values;
  for (const Argument& argument : arguments) values.push_back(argument.default_value.value_or(0));
  return {arguments, gridmark_oracle, values, kLabels};
}

/// Each array as the function gets it.
Arrays arriving_arrays(const BasicProblem& problem, Arrays starting) {
  for (std::size_t i = 0; i < starting.size(); ++i) {
    starting[i].type = problem.arguments[i].type;
    starting[i].bytes.resize(problem.bytes(i), kPoisonByte);
  }
  return starting;
}

int write_inputs(const std::filesystem::path& folder, const BasicProblem& problem, const Arrays& arriving) {
  std::error_code ignored;  // the writes below fail too, and report it
  std::filesystem::create_directories(folder, ignored);
  for (std::size_t i = 0; i < arriving.size(); ++i) {
    if (!problem.arguments[i].is_array()) continue;
    const std::vector<std::byte>& bytes = arriving[i].bytes;
    const std::filesystem::path path = folder / (problem.arguments[i].name + ".bin");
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
std::vector<void*> upload(const BasicProblem& problem, const Arrays& arriving, bool poison) {
  require(cudaFree(nullptr), "this needs a GPU (`gridmark trace` does not)", kCannotRun);
  std::vector<void*> arrays(arriving.size()), gaps;
  const auto leave_gap = [&] { require(cudaMalloc(&gaps.emplace_back(), kGapBytes), "cudaMalloc", kCannotRun); };
  leave_gap();
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Argument& array = problem.arguments[i];
    const std::vector<std::byte>& bytes = arriving[i].bytes;
    if (!array.is_array()) continue;
    if (array.is_on_host()) {
      if (array.memory == Memory::pinned)
        require(cudaMallocHost(&arrays[i], bytes.size()), "cudaMallocHost", kCannotRun);
      if (array.memory != Memory::pinned) arrays[i] = std::malloc(bytes.size());
      std::memcpy(arrays[i], bytes.data(), bytes.size());
      continue;
    }
    require(cudaMalloc(&arrays[i], bytes.size()), "cudaMalloc", kCannotRun);
    leave_gap();
    if (array.is_filled() || poison)
      require(cudaMemcpy(arrays[i], bytes.data(), bytes.size(), cudaMemcpyHostToDevice), "cudaMemcpy", kCannotRun);
  }
  for (void* gap : gaps) require(cudaFree(gap), "cudaFree", kCannotRun);
  require(cudaDeviceSynchronize(), "cudaDeviceSynchronize", kCannotRun);
  return arrays;
}

void run_function(const std::vector<void*>& arrays, const Values& values) {
  static bool returned = false;
  std::atexit([] {
    if (returned) return;
    std::puts("wrong: the function called exit() instead of returning");
    std::fflush(nullptr);
    std::_Exit(kWrong);
  });
  call(arrays.data(), values);
  returned = true;
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess)
    std::printf("a launch or a call failed: %s\n", cudaGetErrorString(error));
}

/// The host's arrays are taken as the function left them, and the others once its kernels have ended.
Arrays results_of(const BasicProblem& problem, const std::vector<void*>& arrays, Arrays arriving) {
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (problem.arguments[i].is_on_host()) std::memcpy(arriving[i].bytes.data(), arrays[i], problem.bytes(i));
  }
  require(cudaDeviceSynchronize(), "wrong: a kernel failed", kWrong);
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Argument& array = problem.arguments[i];
    if (array.is_on_host() || (!array.is_filled() && !array.is_result())) continue;
    require(cudaMemcpy(arriving[i].bytes.data(), arrays[i], problem.bytes(i), cudaMemcpyDeviceToHost),
            "wrong: the results cannot be copied back", kWrong);
  }
  return arriving;
}

/// Prints what is wrong with the array, if anything.
bool is_right(const Argument& array, const Values& values, const Difference& difference, Bounds bounds) {
  if (difference.wrong > 0) {
    const int digits = is_integer(array.type) ? 20 : array.type == ElementType::float64 ? 17 : 9;
    std::printf("wrong: %s%s is %.*Lg%s, and should be %.*Lg\n",
                array.matching.method == Matching::Method::any_order ? "once sorted, " : "",
                element_name(array.name, extents_of(array, values), difference.first_index).c_str(), digits,
                difference.actual, difference.poisoned ? " (never written)" : "", digits, difference.expected);
    std::printf("wrong: %zu of the %zu elements of %s%s\n", difference.wrong, difference.compared, array.name.c_str(),
                array.role == Role::input ? ", which is a const input" : "");
    return false;
  }
  const double rms = difference.rms_error();
  if (rms <= bounds.rms) return true;
  std::printf("wrong: the RMS error of %s is %.2g, and rounding explains %.2g\n", array.name.c_str(), rms, bounds.rms);
  return false;
}

int check(const BasicProblem& problem, const Arrays& starting, const Arrays& actual, double magnitude) {
  const Arrays expected = problem.solve(starting, magnitude);
  bool right = true;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Argument& array = problem.arguments[i];
    if (!array.is_filled() && !array.is_result()) continue;
    const Bounds bounds = problem.bounds(i, kTolerance, magnitude);
    right = is_right(array, problem.values, problem.difference(i, actual[i], expected, {}, bounds), bounds) && right;
  }
  if (const auto complaint = right ? problem.complaint(starting, expected, actual, magnitude) : std::nullopt) {
    std::printf("wrong: %s\n", complaint->c_str());
    right = false;
  }
  if (right) std::printf("the results are right at %s\n", kCaseName);
  return right ? 0 : kWrong;
}

int run(const std::vector<std::string>& flags) {
  const BasicProblem problem = problem_of_case();
  const Inputs inputs = problem.inputs(kSeed);
  const Arrays starting = problem.starting_values(inputs);
  Arrays arriving = arriving_arrays(problem, starting);
  if (flags.size() == 2 && flags[0] == "--write-inputs") return write_inputs(flags[1], problem, arriving);
  const std::size_t no_check = std::count(flags.begin(), flags.end(), "--no-check");
  const std::size_t no_poison = std::count(flags.begin(), flags.end(), "--no-poison");
  if (no_check + no_poison != flags.size()) {
    std::fputs("usage: repro [--no-check] [--no-poison], or repro --write-inputs FOLDER\n", stderr);
    return kCannotRun;
  }
  const std::vector<void*> arrays = upload(problem, arriving, no_poison == 0);
  run_function(arrays, problem.values);
  if (no_check == 0)
    return check(problem, starting, results_of(problem, arrays, std::move(arriving)), inputs.magnitude);
  require(cudaDeviceSynchronize(), "wrong: a kernel failed", kWrong);
  return 0;
}

}  // namespace

Filling from_file(const char* name, ElementType type) {
  const std::filesystem::path path =
      std::filesystem::read_symlink("/proc/self/exe").parent_path() / "driver" / (name + std::string(".bin"));
  const auto array = std::make_shared<Array>(type, std::filesystem::file_size(path) / bytes_of(type));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(array->bytes.data()), static_cast<std::streamsize>(array->bytes.size()));
  Filling filling{Filling::Origin::file};
  filling.read_file = [array] { return array; };
  return filling;
}

}  // namespace gridmark::driver

/// The linker's --wrap=main makes this the program's start, whether or not the student has a main().
extern "C" int __wrap_main(int count, char** arguments) {
  return gridmark::driver::run({arguments + 1, arguments + count});
}
