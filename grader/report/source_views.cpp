#include "report/source_views.h"

#include <fmt/ranges.h>

#include "report/excerpt.h"
#include "report/phrases.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// The id of a line's row on the page.
std::string anchor_of(const LineTable& table, const FileLine& place) {
  return fmt::format("line{}", table.number_of(place));
}

}  // namespace

std::string counters_text(const Counters& counters) {
  std::vector<std::string> parts;
  const auto add = [&](std::uint64_t count, const char* noun, const std::string& more = {}) {
    if (count != 0) parts.push_back(counted(count, noun) + more);
  };
  add(counters.global_loads.requests, "load", " in " + counted(counters.global_loads.sectors, "sector"));
  add(counters.global_stores.requests, "store", " in " + counted(counters.global_stores.sectors, "sector"));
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

View findings_view(const std::vector<Finding>& findings, const Source& source) {
  const SourceLines lines = source_lines(source);
  const LineTable table = line_table_of(source);
  View views = View::array();
  for (const Finding& finding : findings) {
    View view{{"severity", finding.severity},
              {"kind", finding.kind},
              {"anchor", finding.line == 0 ? "" : anchor_of(table, {finding.file, finding.line})},
              {"place", place_text(finding)},
              {"message", finding.message},
              {"note", finding.note},
              {"help", finding.help}};
    for (const auto& [number, text, from, to, label, file] : excerpt(finding, lines)) {
      view["excerpt"].push_back({{"number", file.empty() ? std::to_string(number) : fmt::format("{}:{}", file, number)},
                                 {"before", text.substr(0, from)},
                                 {"subject", text.substr(from, to - from)},
                                 {"after", text.substr(to)},
                                 {"label", label}});
    }
    views.push_back(std::move(view));
  }
  return views;
}

View files_view(const Source& source, const std::vector<Finding>& findings, const LineCounters& counters) {
  const LineTable table = line_table_of(source);
  View views = View::array();
  for (const auto& [file, lines] : source_lines(source)) {
    View view{{"path", file}};
    bool is_shown = file.empty();
    for (int number = 1; number <= std::ssize(lines); ++number) {
      const FileLine here{file, number};
      View line{{"number", number}, {"anchor", anchor_of(table, here)}, {"code", lines[number - 1]}};
      if (const auto counts = counters.find(table.number_of(here)); counts != counters.end()) {
        line["counters"] = counters_text(counts->second);
        is_shown = true;
      }
      for (const Finding& finding : findings) {
        const bool is_first = here == FileLine{finding.file, finding.line};
        if (!is_first && here != FileLine{finding.other_file, finding.other_line}) continue;
        line["marked"] = is_shown = true;
        line["marks"].push_back({{"kind", finding.kind}, {"label", is_first ? finding.label : finding.other_label}});
      }
      view["lines"].push_back(std::move(line));
    }
    if (is_shown) views.push_back(std::move(view));
  }
  return views;
}

}  // namespace gridmark
