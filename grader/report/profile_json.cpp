#include <cmath>

#include "evidence/workload_profile_json.h"
#include "report/profile_phrases.h"
#include "report/profile_report.h"

namespace gridmark {
namespace {

/// Adds `line` and, outside the main file, `file`.
nlohmann::json at_line(nlohmann::json value, int number, const LineTable& table) {
  const FileLine place = table.place_of(number);
  value["line"] = place.line;
  if (!place.file.empty()) value["file"] = place.file;
  return value;
}

nlohmann::json kernel_profile_json(const KernelProfile& kernel, const KernelEstimate& estimate) {
  nlohmann::json parts;
  for (std::size_t i = 0; i < kTimedParts; ++i)
    parts[std::string(name_of(static_cast<Bound>(i)))] = estimate.part_ms[i];
  return {{"name", kernel.name},
          {"grid", kernel.grid},
          {"block", kernel.block},
          {"launches", kernel.launches},
          {"blocks", std::llround(kernel.blocks())},
          {"registers", kernel.registers},
          {"shared_bytes", kernel.shared_bytes},
          {"local_bytes", kernel.local_bytes},
          {"occupancy", estimate.occupancy.share},
          {"occupancy_limit", estimate.occupancy.limit},
          {"resident_blocks", estimate.occupancy.blocks},
          {"ms", estimate.ms},
          {"bound", estimate.bound},
          {"part_ms", parts}};
}

nlohmann::json line_cost_json(const LineCost& cost) {
  const LineWork& work = cost.work;
  return {{"ms", cost.ms},
          {"instructions", std::llround(work.instructions)},
          {"sectors", std::llround(work.loads.sectors + work.stores.sectors)},
          {"wasted_sectors", std::llround(wasted_sectors(work))},
          {"bank_conflicts", std::llround(work.bank_conflicts)},
          {"divergent_branches", std::llround(work.split_branches)}};
}

}  // namespace

std::string profile_json(const Profile& profile, const Source& source) {
  using nlohmann::json;
  const LineTable table = line_table_of(source);
  json value{{"schema", 1},         {"lab", profile.lab},       {"case", profile.case_name}, {"estimate", nullptr},
             {"measured", nullptr}, {"kernels", json::array()}, {"lines", json::array()},    {"advice", json::array()}};
  if (profile.has_estimate()) {
    value["estimate"] = {{"card", profile.card.id},
                         {"checked", profile.card.is_checked},
                         {"multiprocessors", profile.card.multiprocessors},
                         {"ms", profile.estimate.ms},
                         {"copies_ms", profile.estimate.transfers_ms},
                         {"bound", profile.estimate.bound}};
    value["counts"] = profile.workload;
  } else {
    value["reason"] = profile.workload.obstacle;
  }
  if (const std::optional<MeasuredTime>& measured = profile.measured) {
    value["measured"] =
        measured->time
            ? json{{"card", measured->card}, {"ms", measured->time->median_ms}, {"spread", measured->time->spread}}
            : json{{"card", measured->card}, {"ms", nullptr}, {"reason", measured->obstacle}};
  }
  for (std::size_t i = 0; i < profile.estimate.kernels.size(); ++i) {
    const KernelProfile& kernel = profile.workload.kernels[i];
    value["kernels"].push_back(at_line(kernel_profile_json(kernel, profile.estimate.kernels[i]), kernel.line, table));
  }
  for (const LineCost& cost : profile.lines) value["lines"].push_back(at_line(line_cost_json(cost), cost.line, table));
  for (const Advice& advice : profile.advice) {
    value["advice"].push_back(at_line(
        {{"topic", advice.topic}, {"message", advice.message}, {"help", advice.help}, {"saved_ms", advice.saved_ms}},
        advice.line, table));
  }
  return json_text(value, 2);
}

}  // namespace gridmark
