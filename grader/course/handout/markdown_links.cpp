#include "course/handout/markdown_links.h"

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kNowhere = std::string::npos;

/// Past the span or block of code that the backticks at `start` open, or past them alone if nothing closes it.
std::size_t end_of_code(const std::string& text, std::size_t start) {
  const std::size_t inside = std::min(text.find_first_not_of('`', start), text.size());
  const std::size_t closing = text.find(std::string(inside - start, '`'), inside);
  return closing == kNowhere ? inside : closing + inside - start;
}

}  // namespace

std::string with_links_kept(const std::string& markdown, const std::function<bool(const std::string& path)>& keep) {
  std::string text = markdown;
  std::size_t opening = kNowhere;
  for (std::size_t at = 0; (at = text.find_first_of("`[]", at)) != kNowhere;) {
    if (text[at] == '`') {
      at = end_of_code(text, at);
      continue;
    }
    if (text[at] == '[') {
      opening = at++;
      continue;
    }
    const std::size_t start = std::exchange(opening, kNowhere), end = text.find_first_of(")\n", at);
    if (start != kNowhere && end != kNowhere && text[at + 1] == '(' && text[end] == ')') {
      const std::string path = text.substr(at + 2, text.find_first_of("# )", at + 2) - at - 2);
      if (!path.empty() && !contains(path, ":") && !keep(path)) {
        const std::size_t marks = start > 0 && text[start - 1] == '!' ? 2 : 1;
        text.erase(at, end + 1 - at).erase(start + 1 - marks, marks);
        at -= marks;
        continue;
      }
    }
    ++at;
  }
  return text;
}

}  // namespace gridmark
