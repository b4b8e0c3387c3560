#include "debug/trace/listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kFewestFoldedIterations = 4;
/// The search for a loop gives up after this many visits to the loop's first line within one iteration.
constexpr int kMostVisitsPerIteration = 8;
constexpr std::size_t kMostListedSteps = 400;
constexpr std::size_t kLongestRow = 80;

bool alike(const Step& a, const Step& b) {
  return a.line == b.line && a.events.size() == b.events.size() && a.faulty == b.faulty;
}

struct Loop {
  std::size_t length = 1, iterations = 1;
};

/// Finds the repeating sequence that covers the longest prefix of `steps`. If none repeats, returns a single step.
Loop loop_at_start(std::span<const Step> steps) {
  Loop best;
  int visits = 0;
  for (std::size_t length = 1; length * kFewestFoldedIterations <= steps.size() && visits < kMostVisitsPerIteration;
       ++length) {
    if (!alike(steps[0], steps[length])) continue;
    ++visits;
    const std::size_t repeated = std::ranges::mismatch(steps, steps.subspan(length), alike).in1 - steps.begin();
    const Loop loop{length, 1 + repeated / length};
    if (loop.iterations >= kFewestFoldedIterations && loop.length * loop.iterations > best.length * best.iterations)
      best = loop;
  }
  return best;
}

class Listing {
 public:
  explicit Listing(const Source& source) : table_(line_table_of(source)), lines_{{"", split(source.text, '\n')}} {
    for (const auto& [path, text] : source.headers) lines_[path] = split(text, '\n');
  }

  void add(std::span<const Step> steps) {
    while (!steps.empty() && shown_ <= kMostListedSteps) {
      const auto [length, iterations] = loop_at_start(steps);
      if (iterations == 1) {
        add(steps[0]);
      } else {
        add(steps.first(length));
        add_fold(steps.first(length), iterations - 2);
        add(steps.subspan((iterations - 1) * length, length));
      }
      steps = steps.subspan(length * iterations);
    }
  }
  std::string text() && { return std::move(text_); }

 private:
  void add(const Step& step) {
    if (++shown_ > kMostListedSteps) {
      text_ += "   ... | the rest is left out; a smaller --size has fewer steps\n";
      return;
    }
    const auto [file, number] = table_.place_of(step.line);
    if (file != std::exchange(file_, file)) text_ += "   --> " + (file.empty() ? table_.files[0].path : file) + "\n";
    const std::string line = number <= std::ssize(lines_[file]) ? lines_[file][number - 1] : "";
    text_ += fmt::format("{:6} | {}\n", number, line.substr(0, std::min(line.find('\r'), kLongestQuotedLine)));
    for (const std::string& event : step.events) text_ += "       >       " + table_.with_files(event) + "\n";
    add_changes(step.changes);
  }

  void add_changes(const std::vector<VariableChange>& changes) {
    std::string row;
    const auto end_row = [&] { text_ += "       =       " + table_.with_files(std::exchange(row, "")) + "\n"; };
    for (const auto& [type, name, value] : changes) {
      const std::string change =
          fmt::format("{}{}{}{}{}", type, type.empty() ? "" : " ", name, value.empty() ? "" : " = ", value);
      if (!row.empty() && row.size() + change.size() > kLongestRow) end_row();
      row += (row.empty() ? "" : ", ") + change;
    }
    if (!row.empty()) end_row();
  }

  void add_fold(std::span<const Step> body, std::size_t iterations) {
    if (shown_ > kMostListedSteps) return;
    const auto [first, last] = std::ranges::minmax_element(body, {}, &Step::line);
    text_ +=
        fmt::format("   ... | {} like that, on {}\n", counted(iterations, "more turn"),
                    first->line == last->line                  ? table_.describe(first->line)
                    : table_.place_of(last->line).file.empty() ? fmt::format("lines {} to {}", first->line, last->line)
                                                               : "those lines");
  }

  LineTable table_;
  std::map<std::string, std::vector<std::string>> lines_;
  std::string file_;  ///< of the last step
  std::string text_;
  std::size_t shown_ = 0;
};

}  // namespace

std::string list_steps(std::span<const Step> steps, const Source& source) {
  Listing listing(source);
  listing.add(steps);
  return std::move(listing).text();
}

}  // namespace gridmark
