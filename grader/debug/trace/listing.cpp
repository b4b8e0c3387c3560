#include "debug/trace/listing.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kFewestFoldedTurns = 4;
/// How often a line may be visited within one turn of a loop that begins on it.
constexpr int kMostVisitsPerTurn = 8;
constexpr std::size_t kMostListedSteps = 400;

bool alike(const Step& a, const Step& b) {
  return a.line == b.line && a.events.size() == b.events.size() && a.faulty == b.faulty;
}

struct Loop {
  std::size_t length = 1, turns = 1;
};

/// The loop that covers most of the start of `steps`, or a single step.
Loop loop_at_start(std::span<const Step> steps) {
  Loop best;
  int visits = 0;
  for (std::size_t length = 1; length * kFewestFoldedTurns <= steps.size() && visits < kMostVisitsPerTurn; ++length) {
    if (!alike(steps[0], steps[length])) continue;
    ++visits;
    const std::size_t repeated = std::ranges::mismatch(steps, steps.subspan(length), alike).in1 - steps.begin();
    const Loop loop{length, 1 + repeated / length};
    if (loop.turns >= kFewestFoldedTurns && loop.length * loop.turns > best.length * best.turns) best = loop;
  }
  return best;
}

class Listing {
 public:
  explicit Listing(const std::string& source) : lines_(split(source, '\n')) {}

  void add(std::span<const Step> steps) {
    while (!steps.empty() && shown_ <= kMostListedSteps) {
      const auto [length, turns] = loop_at_start(steps);
      if (turns == 1) {
        add(steps[0]);
      } else {
        add(steps.first(length));
        add_fold(steps.first(length), turns - 2);
        add(steps.subspan((turns - 1) * length, length));
      }
      steps = steps.subspan(length * turns);
    }
  }
  std::string text() && { return std::move(text_); }

 private:
  void add(const Step& step) {
    if (++shown_ > kMostListedSteps) {
      text_ += "   ... | the rest is left out; a smaller --size has fewer steps\n";
      return;
    }
    const std::string line = step.line <= std::ssize(lines_) ? lines_[step.line - 1] : "";
    text_ += fmt::format("{:6} | {}\n", step.line, line.substr(0, std::min(line.find('\r'), kLongestQuotedLine)));
    for (const std::string& event : step.events) text_ += "       >       " + event + "\n";
  }

  void add_fold(std::span<const Step> turn, std::size_t turns) {
    if (shown_ > kMostListedSteps) return;
    const auto [first, last] = std::ranges::minmax_element(turn, {}, &Step::line);
    text_ += fmt::format("   ... | {} like that, on {}\n", counted(turns, "more turn"),
                         first->line == last->line ? fmt::format("line {}", first->line)
                                                   : fmt::format("lines {} to {}", first->line, last->line));
  }

  std::vector<std::string> lines_;
  std::string text_;
  std::size_t shown_ = 0;
};

}  // namespace

std::string list_steps(std::span<const Step> steps, const std::string& source) {
  Listing listing(source);
  listing.add(steps);
  return std::move(listing).text();
}

}  // namespace gridmark
