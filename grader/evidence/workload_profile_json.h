#pragma once

#include <nlohmann/json_fwd.hpp>

#include "evidence/workload_profile.h"

namespace gridmark {

void to_json(nlohmann::json& value, const WorkloadProfile& profile);
void from_json(const nlohmann::json& value, WorkloadProfile& profile);

}  // namespace gridmark
