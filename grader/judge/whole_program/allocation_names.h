// The server knows an allocation as "allocation #3". Finding the line that made it is slow, so it gets its name only
// when a text mentions it.
#pragma once

#include <map>
#include <set>

#include "cuda/compile/source.h"
#include "cuda/server/locator.h"

namespace gridmark {

class AllocationNames {
 public:
  AllocationNames(const Source& source, Locator locate) : source_(&source), locate_(std::move(locate)) {}

  /// Names that other arrays have, and `labels` must not give out.
  std::set<std::string> taken;

  void add(const std::string& label, const CallStack& stack) { stacks_[label] = stack; }

  /// `text`, with "d_in (line 12)" or "the allocation of line 12" in place of each label.
  std::string named(std::string_view text) const;
  Finding named(Finding finding) const;
  /// The labels by what a user may call them: the pointer's variable, or "line12". The first of a name keeps it,
  /// and the next is "d_in#2".
  std::map<std::string, std::string> labels() const;
  /// `text`, with those names in place of the labels.
  std::string with_short_names(std::string_view text) const;

 private:
  /// The variable that the call on this line stores its pointer in, or nothing.
  const std::string& variable_on(int line) const;

  const Source* source_;
  Locator locate_;
  std::map<std::string, CallStack, std::less<>> stacks_;
  mutable std::map<int, std::string> variables_;  ///< by line, as they are asked for
};

}  // namespace gridmark
