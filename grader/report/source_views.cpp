#include "report/source_views.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "report/excerpt.h"
#include "report/highlighter.h"
#include "report/page_parts.h"
#include "report/phrases.h"
#include "support/text.h"

namespace gridmark {
namespace {

using CountWording = std::string (*)(std::uint64_t count, std::string_view noun);

std::string counters_in_words(const Counters& counters, CountWording word) {
  std::vector<std::string> parts;
  const auto add = [&](std::uint64_t count, const char* noun, const std::string& more = {}) {
    if (count != 0) parts.push_back(word(count, noun) + more);
  };
  add(counters.global_loads.requests, "load", " in " + word(counters.global_loads.sectors, "sector"));
  add(counters.global_stores.requests, "store", " in " + word(counters.global_stores.sectors, "sector"));
  add(counters.shared_loads.requests, "shared load");
  add(counters.shared_stores.requests, "shared store");
  add(counters.shared_loads.conflicts + counters.shared_stores.conflicts, "bank conflict");
  add(counters.texture_fetches, "texture read");
  add(counters.constant_elements, "constant read");
  add(counters.global_atomics, "global atomic");
  add(counters.shared_atomics, "shared atomic");
  add(counters.tensor_multiply_adds, "tensor multiply-add");
  add(counters.divergent_branches, "divergence");
  add(counters.barriers, "barrier");
  add(counters.launches, "kernel run");
  return fmt::to_string(fmt::join(parts, ", "));
}

/// Labels the line with each finding that names it. The first of them gives it its colour.
void mark_findings(const std::vector<Finding>& findings, const FileLine& here, View& line) {
  for (const Finding& finding : findings) {
    const bool is_first = here == FileLine{finding.file, finding.line};
    if (!is_first && here != FileLine{finding.other_file, finding.other_line}) continue;
    if (!line.contains("marks")) line["look"] = fmt::format("marked {}", name_of(finding.severity));
    line["marks"].push_back({{"kind", finding.kind},
                             {"severity", finding.severity},
                             {"label", is_first ? finding.label : finding.other_label}});
  }
}

}  // namespace

std::string counters_text(const Counters& counters) { return counters_in_words(counters, counted); }

std::string anchor_of(const LineTable& table, const FileLine& place) {
  return fmt::format("line{}", table.number_of(place));
}

View findings_view(const std::vector<Finding>& findings, const Source& source) {
  const SourceLines lines = source_lines(source);
  const LineTable table = line_table_of(source);
  const bool has_several_errors = std::ranges::count(findings, Severity::error, &Finding::severity) > 1;
  View views = View::array();
  for (const Finding& finding : findings) {
    View view{{"severity", finding.severity},
              {"kind", finding.kind},
              {"is_first", has_several_errors && views.empty()},
              {"anchor", finding.line == 0 ? "" : anchor_of(table, {finding.file, finding.line})},
              {"place", place_text(finding)},
              {"message", finding.message},
              {"cause", finding.cause},
              {"follows", finding.follows},
              {"note", finding.note},
              {"help", finding.help}};
    for (const CompilerWarning& warning : finding.warnings)
      view["nvcc_warnings"].push_back({{"text", warning_text(warning)}});
    for (const auto& [number, text, from, to, label, file] : excerpt(finding, lines)) {
      view["excerpt"].push_back({{"number", file.empty() ? std::to_string(number) : fmt::format("{}:{}", file, number)},
                                 {"before", text.substr(0, from)},
                                 {"subject", text.substr(from, to - from)},
                                 {"after", text.substr(to)},
                                 {"label", label}});
    }
    view["has_excerpt"] = view.contains("excerpt");
    views.push_back(std::move(view));
  }
  return views;
}

CostByLine traffic_by_line(const LineCounters& counters) {
  constexpr double kBytesInSector = 32;
  CostByLine costs;
  for (const auto& [line, counts] : counters) {
    costs[line] = static_cast<double>(counts.global_loads.sectors + counts.global_stores.sectors +
                                      counts.shared_loads.wavefronts + counts.shared_stores.wavefronts) +
                  static_cast<double>(counts.texture_bytes) / kBytesInSector;
  }
  return costs;
}

View files_view(const Source& source, const std::vector<Finding>& findings, const LineCounters& counters,
                const CostByLine& costs, const std::set<int>& not_run) {
  const LineTable table = line_table_of(source);
  double whole_cost = 0;
  for (const auto& [line, cost] : costs) whole_cost += cost;
  View views = View::array();
  for (const auto& [file, lines] : source_lines(source)) {
    View view{{"path", file}};
    Highlighter highlighter;
    bool is_shown = file.empty();
    for (int number = 1; number <= std::ssize(lines); ++number) {
      const FileLine here{file, number};
      const int key = table.number_of(here);
      View line = View::object();
      if (const auto counts = counters.find(key); counts != counters.end())
        line["counters"] = counters_in_words(counts->second, readable_count);
      if (not_run.contains(key)) line.update({{"look", "not-run"}, {"counters", "no case ran this line"}});
      if (const auto cost = costs.find(key); cost != costs.end() && cost->second > 0) {
        const double share = percent_of(cost->second, whole_cost);
        line.update({{"share", share}, {"cost", share < 1 ? "<1%" : fmt::format("{:.0f}%", share)}});
      }
      mark_findings(findings, here, line);
      is_shown = is_shown || !line.empty();
      line.update({{"number", number}, {"anchor", anchor_of(table, here)}});
      line["code"] = highlighter.pieces(lines[number - 1]);
      view["lines"].push_back(std::move(line));
    }
    if (is_shown) views.push_back(std::move(view));
  }
  return views;
}

}  // namespace gridmark
