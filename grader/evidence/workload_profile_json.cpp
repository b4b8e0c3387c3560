#include "evidence/workload_profile_json.h"

#include <nlohmann/json.hpp>

namespace gridmark {
namespace {

/// Counts of 0 are left out.
template <class Work>
nlohmann::json json_of_counts(const Work& work) {
  nlohmann::json value = nlohmann::json::object();
  for (const auto& [name, member] : Work::members()) {
    if (work.*member != 0) value[name] = work.*member;
  }
  return value;
}

template <class Work>
void read_counts(const nlohmann::json& value, Work& work) {
  for (const auto& [name, member] : Work::members()) work.*member = value.value(name, 0.0);
}

}  // namespace

void to_json(nlohmann::json& value, const LineWork& work) {
  value = json_of_counts(work);
  for (const auto& [name, member] : LineWork::traffic()) {
    if ((work.*member).requests != 0) value[name] = json_of_counts(work.*member);
  }
}

void from_json(const nlohmann::json& value, LineWork& work) {
  read_counts(value, work);
  for (const auto& [name, member] : LineWork::traffic()) {
    if (value.contains(name)) read_counts(value[name], work.*member);
  }
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CriticalPath, cycles, misses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DramFootprint, bytes, stretches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelProfile, name, line, grid, block, registers, shared_bytes, local_bytes,
                                   launches, lines, path, longest_path, read, written, array_bytes, is_counted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TransferProfile, count, copied_bytes, filled_bytes, host_bytes)

void to_json(nlohmann::json& value, const WorkloadProfile& profile) {
  value = {{"kernels", profile.kernels},         {"transfers", profile.transfers}, {"blocks_run", profile.blocks_run},
           {"scaled_from", profile.scaled_from}, {"obstacle", profile.obstacle},   {"has_error", profile.has_error}};
}

void from_json(const nlohmann::json& value, WorkloadProfile& profile) {
  profile = {value.at("kernels"),     value.at("transfers"), value.at("blocks_run"),
             value.at("scaled_from"), value.at("obstacle"),  value.at("has_error")};
}

}  // namespace gridmark
