// The functions that gridmark may call in place of main(), and the code that calls them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "cuda/compile/source.h"

namespace gridmark {

/// The file that a prelude comes from. It defines the drivers, which call the source's functions.
constexpr const char* kDriverFile = "driver.cuh";

/// A function as the linker is to find it.
struct EntryFunction {
  std::string name;
  std::string signature;  ///< its declaration
  std::vector<std::string> parameter_types;
  std::string return_type;  ///< empty for void; the value goes into one more argument, an array
  /// For a function of the prelude: the name and the declaration of the one that it needs the source to define.
  std::string needed_name, needed_signature;
};

struct EntryPoint {
  /// A run calls one of these. If there are several, the program builds even if it lacks some.
  std::vector<EntryFunction> functions;
  std::string declarations;  ///< of the types in their signatures
  /// CUDA code that is compiled ahead of the source, out of reach of the source's macros.
  std::string prelude;
  bool has_pinned_arguments = false;
};

/// The statement that calls a function with the values that `gridmark_values` points to.
std::string entry_call(const EntryFunction& function);

/// C++ code that defines `gridmark_enter`, which cuda/client/start.cpp calls. It leaves out the functions of the
/// prelude that need one of the `missing` ones.
std::string entry_caller(const EntryPoint& entry, const std::set<std::string>& missing = {});

/// The paths by which a source includes the prelude's file, or a copy of it. A build makes empty files of these, since
/// the prelude has been compiled already.
std::set<fs::path> included_preludes(const EntryPoint& entry, const Source& source);

/// C++ code that compiles after the prelude only if that declares its entry functions with their signatures.
std::string prelude_check(const EntryPoint& entry);

}  // namespace gridmark
