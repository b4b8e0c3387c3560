#pragma once

#include <string>
#include <vector>

namespace gridmark {

/// Throws SetupError if writing one of `outputs` would overwrite a source file, a notebook, an archive, a rubric, a
/// run folder's record, one of `inputs` or another of the outputs. Empty names and "-" are skipped.
void require_safe_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs = {});

}  // namespace gridmark
