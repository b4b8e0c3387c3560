#include "report/page_parts.h"
#include "report/profile_phrases.h"
#include "report/profile_report.h"
#include "report/source_views.h"

namespace gridmark {
namespace {

View kernel_card_view(const Profile& profile, std::size_t place) {
  const KernelProfile& kernel = profile.workload.kernels[place];
  const KernelEstimate& estimate = profile.estimate.kernels[place];
  View view{{"name", kernel.name}, {"time", ms_text(estimate.ms)}};
  for (const auto& [label, fact] : kernel_facts(kernel, estimate, profile.card))
    view["facts"].push_back({{"label", label}, {"fact", fact}});
  for (const Bound part : busy_parts(estimate)) {
    view["parts"].push_back({{"part", bound_text(part)},
                             {"time", ms_text(estimate[part])},
                             {"percent", percent_of(estimate[part], estimate.ms)}});
  }
  return view;
}

View profiled_files_view(const Profile& profile, const Source& source) {
  CostByLine costs;
  std::map<std::string, std::string> notes;
  const LineTable table = line_table_of(source);
  for (const LineCost& cost : profile.lines) {
    if (cost.ms >= profile.estimate.ms / 200) costs[cost.line] = cost.ms;
    notes[anchor_of(table, table.place_of(cost.line))] = line_work_text(cost.work);
  }
  View files = files_view(source, {}, {}, costs);
  for (View& file : files) {
    for (View& line : file["lines"]) line["counters"] = notes[line["anchor"]];
  }
  return files;
}

}  // namespace

View advice_view(const Advice& advice, const Profile& profile, const Source& source) {
  const LineTable table = line_table_of(source);
  return {{"topic", advice.topic},
          {"anchor", anchor_of(table, table.place_of(advice.line))},
          {"place", advice.line == 0 ? "" : table.describe(advice.line)},
          {"message", advice.message},
          {"help", advice.help},
          {"worth", worth_text(advice, profile)}};
}

std::string profile_page(const Profile& profile, const std::string& title, const Source& source) {
  View page{{"title", title},
            {"case", profile.case_name},
            {"obstacle", profile.workload.obstacle},
            {"files", profiled_files_view(profile, source)}};
  if (const std::optional<MeasuredTime>& measured = profile.measured) {
    page["measured"] = {{"time", measured->time ? ms_text(measured->time->median_ms) : "no time"},
                        {"card", measured->card},
                        {"why", measured->obstacle}};
  }
  if (profile.has_estimate()) {
    page["estimate"] = {{"time", ms_text(profile.estimate.ms)},
                        {"card", estimated_on_text(profile.card)},
                        {"bound", bound_text(profile.estimate.bound)}};
    page["method"] = as_sentence(method_text(profile.workload));
    page["copies"] = profile.workload.transfers.count > 0 ? ms_text(profile.estimate.transfers_ms) : "";
    page["has_advice"] = !profile.advice.empty();
    for (const Advice& advice : profile.advice) page["advice"].push_back(advice_view(advice, profile, source));
    for (const std::size_t place : notable_kernels(profile))
      page["kernels"].push_back(kernel_card_view(profile, place));
    add_section(page, "advice", "Advice");
    add_section(page, "kernels", "Kernels");
  }
  add_section(page, "source", "Source");
  return render_file("profile.html", page);
}

}  // namespace gridmark
