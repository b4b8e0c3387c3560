#include "evidence/json.h"

namespace gridmark {
namespace {

/// Calls `use(key, count)` for each member that is always stored.
void for_each_required_count(auto& counters, auto use) {
  use("global_loads", counters.global_loads);
  use("global_stores", counters.global_stores);
  use("shared_loads", counters.shared_loads);
  use("shared_stores", counters.shared_stores);
  use("texture_fetches", counters.texture_fetches);
  use("texture_bytes", counters.texture_bytes);
  use("shuffles", counters.shuffles);
  use("divergent_branches", counters.divergent_branches);
  use("barriers", counters.barriers);
  use("launches", counters.launches);
}

}  // namespace

void to_json(nlohmann::json& value, const Counters& counters) {
  for_each_required_count(counters, [&](const char* key, const auto& count) { value[key] = count; });
  for (const auto& [key, count] : kOptionalCounts) {
    if (counters.*count != 0) value[key] = counters.*count;
  }
}

void from_json(const nlohmann::json& value, Counters& counters) {
  for_each_required_count(counters, [&](const char* key, auto& count) { value.at(key).get_to(count); });
  for (const auto& [key, count] : kOptionalCounts) counters.*count = value.value(key, std::uint64_t{0});
}

}  // namespace gridmark
