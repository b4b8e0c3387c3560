// The interface between gridmark and a lab's oracle.cpp. The oracle is compiled on first use and loaded into gridmark,
// never into a student's process. It defines `gridmark_oracle`, declared at the end.
#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <type_traits>

namespace gridmark::oracle {

/// Half the distance from 1 to the next number: the largest relative error of one rounding.
constexpr double kHalfRounding = 0x1p-11;
constexpr double kBfloat16Rounding = 0x1p-8;
constexpr double kFloatRounding = 0x1p-24;
constexpr double kDoubleRounding = 0x1p-53;

struct Argument {
  const char* name;
  double value;  ///< of a scalar, as the student's function gets it
  double* data;  ///< of an array, in double precision whatever its type
  long size;     ///< of an array that has `data`, in elements

  // These are for the members of Problem.
  const char* type;
  bool is_array;
  void* integers;
  std::size_t integer_bytes;
  bool is_signed;
  bool* is_used_as_integers;
};

/// Why the oracle has stopped, if it has misused its Problem.
struct Mistake {
  char text[256];  // NOLINT(modernize-avoid-c-arrays): <array> would slow every oracle's build
};

/// The arguments of one case, under the names that lab.yaml gives them. The return value is an array named "return".
struct Problem {
  const Argument* arguments;
  std::size_t count;
  /// The largest absolute starting value, but at least 1. Arrays of integers count only if they have no `values`.
  double magnitude;
  const char* function;
  const char* start;                ///< the case's `start`, or ""
  const char* const* known_starts;  ///< those of lab.yaml, and then null
  Mistake* mistake;

  const Argument& operator[](const char* name) const {
    for (std::size_t i = 0; i < count; ++i) {
      if (std::strcmp(arguments[i].name, name) == 0) return arguments[i];
    }
    stop(name, "is not an argument in lab.yaml");
  }
  long integer(const char* name) const {
    const Argument& argument = (*this)[name];
    if (argument.is_array) stop(name, "is an array, and no integer");
    return static_cast<long>(argument.value);
  }

  /// An array of integers in its own type, which is exact at 64 bits too. Once a function has asked for this, what it
  /// writes to that array's `data` is ignored.
  template <class T>
  T* array(const char* name) const {
    static_assert(std::is_integral_v<T>, "floating-point arrays are in p[name].data, as doubles");
    const Argument& argument = (*this)[name];
    if (!argument.is_array) stop(name, "is a scalar, and no array");
    if (argument.data == nullptr) stop(name, "has no values here; `generate` has only arrays with `values: generated`");
    const bool signs_differ = argument.is_signed != std::is_signed_v<T> && !std::is_same_v<const T, const char>;
    if (argument.integer_bytes != sizeof(T) || signs_differ)
      stop(name, "has another type in lab.yaml: ", argument.type);
    *argument.is_used_as_integers = true;
    return static_cast<T*>(argument.integers);
  }

  bool is_for(const char* name) const { return std::strcmp(function, name) == 0; }
  bool starts(const char* name) const {
    if (std::strcmp(start, name) == 0) return true;
    const char* const* known = known_starts;
    while (*known != nullptr && std::strcmp(*known, name) != 0) ++known;
    if (*known == nullptr && *name != '\0') stop(name, "is not among the `starts` in lab.yaml");
    return false;
  }

 private:
  [[noreturn]] void stop(const char* name, const char* why, const char* detail = "") const {
    std::snprintf(mistake->text, sizeof mistake->text, "asks for `%s`, which %s%s", name, why, detail);
    __builtin_trap();
  }
};

/// The starting values of an `input` or `inout` array that may be too large to hold. Each is made when it is read.
struct Input {
  double (*make)(const void* source, long index);
  const void* source;

  double operator[](long index) const { return make(source, index); }
};

/// A problem whose arguments have no `data`.
struct LargeProblem : Problem {
  const Input* inputs;  ///< one for each argument

  Input input(const char* name) const { return inputs[&(*this)[name] - arguments]; }
};

/// Random numbers that are the same on every machine, which those of the standard library's distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t x = state_ += 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93;
    return x ^ (x >> 32);
  }
  /// From 0 to `bound` - 1.
  long below(long bound) { return static_cast<long>(bits() % static_cast<std::uint64_t>(bound)); }
  double between(double low, double high) { return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53); }

 private:
  std::uint64_t state_;
};

/// Words a checker's complaint, as printf would.
[[gnu::format(printf, 1, 2)]] inline const char* wrong(const char* format, ...) {
  thread_local Mistake complaint;
  std::va_list values;
  va_start(values, format);
  std::vsnprintf(complaint.text, sizeof complaint.text, format, values);
  va_end(values);
  return complaint.text;
}

/// Any function may be null or left out, but results that no checker judges need `solve`.
struct Oracle {
  int version;  ///< must be 2
  /// Does what the lab's function should, in place.
  void (*solve)(const Problem& problem) = nullptr;
  /// The size of the rounding error that correct code leaves in a result array. The rubric's tolerances are
  /// multiples of it. It may read only scalars and the magnitude. Null if results must be exact.
  double (*error_unit)(const Problem& problem, const char* array) = nullptr;
  /// Fills all the arrays, which arrive zeroed, for a case whose `start` is not in lab.yaml. False if there is no such
  /// start.
  bool (*start)(const Problem& problem, const char* name) = nullptr;
  /// What `solve` would leave at one index of a result array. It lets a GPU judge the large cases without the
  /// reference, as on a student's machine.
  double (*sample)(const LargeProblem& problem, const char* array, long index) = nullptr;
  /// About how many values one sample reads or updates, which decides how many are taken. Null means a few.
  double (*sample_work)(const Problem& problem) = nullptr;
  /// Fills the arrays that have `values: generated`. They arrive zeroed, and the problem has no other arrays.
  void (*generate)(const Problem& problem, Random& random) = nullptr;
  /// Returns null if the results that were `found` are right, and otherwise says why not. It is called once the
  /// results that gridmark compares are right. What was found may hold any values at all.
  const char* (*check)(const Problem& before, const Problem& expected, const Problem& found) = nullptr;
};

}  // namespace gridmark::oracle

extern "C" const gridmark::oracle::Oracle gridmark_oracle;
