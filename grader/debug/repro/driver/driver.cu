// Calls the student's function on the case that case.h describes, and compares its results with the lab's oracle.
//
//     ./repro [--no-check] [--no-poison]
//     ./repro --write-inputs FOLDER       needs no GPU: writes each array as it arrives, to FOLDER/NAME.bin
//
// Exit status: 0 right, 1 wrong, 2 it could not run.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "oracle.h"
#include "random_values.h"

namespace gridmark::driver {

enum class Type { int32, float32, float64 };
enum class Role { scalar, input, output, inout, scratch };

struct Argument {
  const char* name;
  Type type;
  Role role;
  std::vector<std::size_t> extents;  ///< of an array, outermost first
  double value;                      ///< of a scalar

  bool is_filled() const { return role == Role::input || role == Role::inout; }
  bool is_result() const { return role == Role::output || role == Role::inout; }
  std::size_t width() const { return type == Type::float64 ? 8 : 4; }
  std::size_t count() const {
    std::size_t count = role == Role::scalar ? 0 : 1;
    for (const std::size_t extent : extents) count *= extent;
    return count;
  }
};

}  // namespace gridmark::driver

#include "case.h"

namespace gridmark::driver {
namespace {

constexpr int kWrong = 1, kCannotRun = 2;
/// Outputs and scratch arrive filled with this byte, which makes a NaN.
constexpr unsigned char kPoison = 0xff;
/// Left free around each array, so that an overrun does not land in the next one, where it would look valid.
constexpr std::size_t kGapBytes = 256 << 10;

using Arrays = std::vector<std::vector<double>>;
using Bytes = std::vector<unsigned char>;

template <class Use>
auto with_type(Type type, Use use) {
  if (type == Type::int32) return use(std::int32_t{});
  return type == Type::float32 ? use(float{}) : use(double{});
}

double rounded(double value, Type type) {
  return with_type(type, [&](auto zero) { return static_cast<double>(static_cast<decltype(zero)>(value)); });
}

/// Calls `use` with the arrays as the oracle sees them.
template <class Use>
auto as_problem(Arrays& arrays, double magnitude, Use use) {
  std::vector<oracle::Argument> arguments;
  for (std::size_t i = 0; i < arrays.size(); ++i)
    arguments.push_back({kArguments[i].name, rounded(kArguments[i].value, kArguments[i].type), arrays[i].data()});
  return use(oracle::Problem{arguments.data(), arguments.size(), magnitude});
}

Arrays starting_values() {
  Arrays arrays;
  for (const Argument& argument : kArguments) arrays.emplace_back(argument.count());
  const bool random = *kStart == '\0';
  if (!random) as_problem(arrays, 1, [](const oracle::Problem& p) { return gridmark_oracle.start(p, kStart); });
  std::uint64_t position = 0;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Type type = kArguments[i].type;
    for (double& value : arrays[i]) {
      const std::uint64_t at = position++;
      if (!kArguments[i].is_filled()) continue;
      if (!random) {
        value = rounded(value, type);
      } else if (type == Type::int32) {
        value = random_int(kSeed, at);
      } else {
        value = type == Type::float32 ? random_float(kSeed, at) : random_double(kSeed, at);
      }
    }
  }
  return arrays;
}

Bytes arriving_bytes(const Argument& array, const std::vector<double>& values) {
  Bytes bytes(values.size() * array.width(), kPoison);
  if (!array.is_filled()) return bytes;
  with_type(array.type, [&](auto value) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      value = static_cast<decltype(value)>(values[i]);
      std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
    }
  });
  return bytes;
}

int write_inputs(const std::filesystem::path& folder, const Arrays& starting) {
  std::error_code shows_below;
  std::filesystem::create_directories(folder, shows_below);
  for (std::size_t i = 0; i < starting.size(); ++i) {
    if (kArguments[i].role == Role::scalar) continue;
    const Bytes bytes = arriving_bytes(kArguments[i], starting[i]);
    const std::filesystem::path path = folder / (std::string(kArguments[i].name) + ".bin");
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

/// Each array is an allocation of its own, of exactly its size.
std::vector<void*> upload(const Arrays& starting, bool poison) {
  require(cudaFree(nullptr), "this needs a GPU (`gridmark trace` does not)", kCannotRun);
  std::vector<void*> arrays(starting.size()), gaps;
  const auto leave_gap = [&] { require(cudaMalloc(&gaps.emplace_back(), kGapBytes), "cudaMalloc", kCannotRun); };
  leave_gap();
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (kArguments[i].role == Role::scalar) continue;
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

std::string element_name(const Argument& array, std::size_t index) {
  std::string indices;
  for (auto extent = array.extents.rbegin(); extent != array.extents.rend(); index /= *extent++)
    indices.insert(0, "[" + std::to_string(index % *extent) + "]");
  return array.name + indices;
}

/// `unit` is the error that honest rounding leaves; 0 if the array must be exact.
bool is_right(const Argument& array, const Bytes& bytes, const std::vector<double>& expected, double unit) {
  const int digits = array.type == Type::float32 ? 9 : 17;
  std::size_t wrong = 0;
  double sum_of_squares = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const unsigned char* at = &bytes[i * array.width()];
    const double actual = with_type(array.type, [&](auto value) {
      std::memcpy(&value, at, sizeof value);
      return static_cast<double>(value);
    });
    const double error = std::fabs(actual - expected[i]);
    sum_of_squares += error * error;
    if (error <= kLargestError * unit || ++wrong > 1) continue;  // NaN fails the comparison
    const bool poisoned = std::all_of(at, at + array.width(), [](unsigned char byte) { return byte == kPoison; });
    std::printf("wrong: %s is %.*g%s, and should be %.*g\n", element_name(array, i).c_str(), digits, actual,
                poisoned ? " (never written)" : "", digits, expected[i]);
  }
  if (wrong > 0) {
    std::printf("wrong: %zu of the %zu elements of %s%s\n", wrong, expected.size(), array.name,
                array.role == Role::input ? ", which is a const input" : "");
    return false;
  }
  const double rms = std::sqrt(sum_of_squares / static_cast<double>(expected.size()));
  if (rms <= kRmsError * unit) return true;
  std::printf("wrong: the RMS error of %s is %.2g, and rounding explains %.2g\n", array.name, rms, kRmsError * unit);
  return false;
}

int check(const std::vector<void*>& on_device, Arrays arrays) {
  double magnitude = 1;
  for (const std::vector<double>& array : arrays) {
    for (const double value : array) magnitude = std::max(magnitude, std::fabs(value));
  }
  as_problem(arrays, magnitude, gridmark_oracle.solve);
  bool right = true;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Argument& array = kArguments[i];
    if (!array.is_filled() && !array.is_result()) continue;
    Bytes bytes(array.count() * array.width());
    require(cudaMemcpy(bytes.data(), on_device[i], bytes.size(), cudaMemcpyDeviceToHost),
            "wrong: the results cannot be copied back", kWrong);
    const double unit = as_problem(arrays, magnitude, [&](const oracle::Problem& p) {
      return array.is_result() && gridmark_oracle.error_unit != nullptr ? gridmark_oracle.error_unit(p, array.name) : 0;
    });
    right = is_right(array, bytes, arrays[i], unit) && right;
  }
  if (right) std::printf("the results are right at %s\n", kCaseName);
  return right ? 0 : kWrong;
}

int run(const std::vector<std::string>& flags) {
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
  return no_check > 0 ? 0 : check(arrays, std::move(starting));
}

}  // namespace
}  // namespace gridmark::driver

/// The linker's --wrap=main makes this the program's start, whether or not the student has a main().
extern "C" int __wrap_main(int count, char** arguments) {
  return gridmark::driver::run({arguments + 1, arguments + count});
}
