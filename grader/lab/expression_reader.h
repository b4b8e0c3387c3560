#pragma once

#include "lab/arguments.h"
#include "lab/yaml_field.h"

namespace gridmark {

/// Reads whole numbers and the names of integer scalars, joined by + - * / %, min, max and brackets. A derived scalar
/// stands for its own expression. Throws SetupError.
Expression read_expression(const YamlField& field, const std::vector<Argument>& arguments);

}  // namespace gridmark
