#pragma once

#include <exception>
#include <functional>
#include <string_view>
#include <vector>

#include "evidence/finding.h"

namespace gridmark {

/// How a finding's severity depends on the case's results, which are known only at the end.
enum class SeverityRule : std::uint8_t {
  error,
  error_if_wrong,  ///< a warning if the results are right
  only_if_wrong,   ///< left out if the results are right
  warning,
  warning_if_wrong,  ///< a warning that is left out if the results are right
};

struct Cause {
  FindingKind kind;
  SeverityRule rule;
  int line = 0;
  int other_line = 0;
  std::string_view subject;
  bool is_stray_write = false;
  bool is_non_coherent = false;
};

struct Wording {
  std::string message, help;
  std::string label, other_label;
};

/// Collects the findings of one run. Repeats of a cause only raise its count.
class FindingLog {
 public:
  /// While one of these lives, a cause with no line of its own gets the line that `locate` gives.
  class DefaultLine {
   public:
    DefaultLine(FindingLog& log, std::function<int()> locate) : log_(log) { log_.default_line_ = std::move(locate); }
    DefaultLine(const DefaultLine&) = delete;
    DefaultLine& operator=(const DefaultLine&) = delete;
    ~DefaultLine() { log_.default_line_ = nullptr; }

   private:
    FindingLog& log_;
  };

  /// `describe` returns a Wording. It is called only if the cause is new, or graver than before.
  template <class Describe>
  void add(const Cause& cause, std::uint64_t count, Describe&& describe) {
    if (Finding* finding = record(cause, count)) {
      ++revision_;
      Wording wording = describe();
      finding->message = std::move(wording.message);
      finding->help = std::move(wording.help);
      finding->label = std::move(wording.label);
      finding->other_label = std::move(wording.other_label);
    }
  }

  /// Rises whenever a cause is new, or graver than before.
  std::uint64_t revision() const { return revision_; }
  /// Forgets the causes of this kind that have this rule.
  void drop(FindingKind kind, SeverityRule rule) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.finding.kind == kind && entry.rule == rule; });
  }

  /// Forgets the causes whose findings fit, and says whether there were any.
  template <class Fits>
  bool drop_if(Fits fits) {
    return std::erase_if(entries_, [&](const Entry& entry) { return fits(entry.finding); }) > 0;
  }

  /// The findings, each with the severity that its rule gives it.
  std::vector<Finding> settle(bool results_right) const;

 private:
  struct Entry {
    Finding finding;
    SeverityRule rule;
  };
  Finding* record(Cause cause, std::uint64_t count);

  std::vector<Entry> entries_;
  std::uint64_t revision_ = 0;
  std::function<int()> default_line_;
};

/// Thrown when a program cannot go on, by its own doing.
class Stopped : public std::exception {
 public:
  explicit Stopped(Finding why) : finding(std::move(why)) {}
  Stopped(FindingKind kind, int line, Wording wording)
      : finding{.kind = kind,
                .line = line,
                .message = std::move(wording.message),
                .help = std::move(wording.help),
                .label = std::move(wording.label)} {}
  const char* what() const noexcept override { return finding.message.c_str(); }

  Finding finding;
  bool is_of_earlier_call = false;  ///< the call that noticed it is not to blame, so the finding gets no line
};

}  // namespace gridmark
