// The interface between gridmark and a lab's oracle.cpp. The oracle is compiled on first use and loaded into gridmark,
// never into a student's process. It defines `gridmark_oracle`, declared at the end.
#pragma once

#include <cstddef>
#include <cstring>

namespace gridmark::oracle {

/// Half the distance from 1 to the next number: the largest relative error of one rounding.
constexpr double kFloatRounding = 0x1p-24;
constexpr double kDoubleRounding = 0x1p-53;

struct Argument {
  const char* name;
  double value;  ///< of a scalar, as the student's function gets it
  double* data;  ///< of an array, in double precision whatever its type
};

/// The arguments of one case, under the names that lab.yaml gives them.
struct Problem {
  const Argument* arguments;
  std::size_t count;
  double magnitude;  ///< the largest absolute starting value, but at least 1

  const Argument& operator[](const char* name) const {
    for (std::size_t i = 0; i < count; ++i) {
      if (std::strcmp(arguments[i].name, name) == 0) return arguments[i];
    }
    __builtin_trap();
  }
  long integer(const char* name) const { return static_cast<long>((*this)[name].value); }
};

/// The random starting values of an `input` or `inout` array that is too large to hold. Each is made when it is read.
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

struct Oracle {
  int version;  ///< must be 2
  /// Does what the lab's function should, in place.
  void (*solve)(const Problem& problem);
  /// The size of the rounding error that correct code leaves in a result array. The rubric's tolerances are
  /// multiples of it. It may read only scalars and the magnitude. Null if results must be exact.
  double (*error_unit)(const Problem& problem, const char* array);
  /// Fills the arrays, which arrive zeroed, for a case with `start: name`. False if there is no such start. May be
  /// null.
  bool (*start)(const Problem& problem, const char* name);
  /// What `solve` would leave at one index of a result array. It lets a GPU judge the large cases without the
  /// reference, as on a student's machine. May be null.
  double (*sample)(const LargeProblem& problem, const char* array, long index);
  /// About how many values one sample reads or updates, which decides how many are taken. Null means a few.
  double (*sample_work)(const Problem& problem);
};

}  // namespace gridmark::oracle

extern "C" const gridmark::oracle::Oracle gridmark_oracle;
