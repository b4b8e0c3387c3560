// Reads the `arguments`, `returns` and `starts` of lab.yaml. Every function here throws SetupError.
#pragma once

#include "lab/lab.h"
#include "lab/yaml_field.h"

namespace gridmark {

std::string read_identifier(const YamlField& field);

/// Adds the data files that the arguments name to `lab`.
std::vector<Argument> read_arguments(const YamlField& list, const std::optional<YamlField>& returns, Lab& lab);

/// Reads the `values` of one of the `arguments`.
Filling read_filling(const YamlField& field, const Argument& array, const std::vector<Argument>& arguments, Lab& lab);

}  // namespace gridmark
