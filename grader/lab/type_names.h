// What lab.yaml and C++ call the element types.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lab/array.h"

namespace gridmark {

struct TypeName {
  std::string_view in_yaml;
  ElementType type;
  std::string_view in_cpp = in_yaml;
};

std::span<const TypeName> type_names();

/// Declares all of those C++ names, with no header of CUDA's.
std::string_view type_declarations();

/// The name of its enumerator, such as "int32".
std::string_view enumerator_of(ElementType type);

/// The least and the greatest number that a type holds. A whole number in a rubric or in lab.yaml is at most 2^53.
std::pair<double, double> limits_of(ElementType type);

/// Prints a value with the fewest digits that identify it in `type`.
std::string value_text(Number value, ElementType type);

}  // namespace gridmark
