// The functions that gridmark may call in place of main(), and the code that calls them.
#pragma once

#include <string>
#include <vector>

namespace gridmark {

/// A function as the linker is to find it.
struct EntryFunction {
  std::string name;
  std::string signature;  ///< its declaration
  std::vector<std::string> parameter_types;
  std::string return_type;  ///< empty for void; the value goes into one more argument, an array
  bool is_in_prelude = false;
};

struct EntryPoint {
  /// A run calls one of these. If there are several, the program builds even if it lacks some.
  std::vector<EntryFunction> functions;
  std::string declarations;  ///< of the types in their signatures
  /// CUDA code that is compiled ahead of the source, out of reach of the source's macros.
  std::string prelude;
  std::vector<EntryFunction> needed_by_prelude;  ///< what it declares for the source to define
  bool has_pinned_arguments = false;
};

/// C++ code that defines `gridmark_enter`, which cuda/client/start.cpp calls.
std::string entry_caller(const EntryPoint& entry);

/// C++ code that compiles after the prelude only if that declares its entry functions with their signatures.
std::string prelude_check(const EntryPoint& entry);

}  // namespace gridmark
