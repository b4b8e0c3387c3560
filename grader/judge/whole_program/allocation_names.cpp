#include "judge/whole_program/allocation_names.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// The place and length of the first label of an allocation or a CUDA array.
std::pair<std::size_t, std::size_t> first_label(std::string_view text) {
  std::size_t start = text.size(), number = text.size();
  for (const std::string_view word : {"pinned allocation #", "allocation #", "cudaArray"}) {
    if (const std::size_t at = text.find(word); at < start) number = (start = at) + word.size();
  }
  return {start, std::min(text.find_first_not_of("0123456789", number), text.size()) - start};
}

/// `text`, with `name(label, rest)` in place of each label. That may also take from the start of `rest`, which follows.
std::string with_labels_replaced(std::string_view text, const auto& name) {
  std::string result;
  while (!text.empty()) {
    const auto [start, length] = first_label(text);
    const std::string_view label = text.substr(start, length);
    result += text.substr(0, start);
    text.remove_prefix(start + length);
    result += name(label, text);
  }
  return result;
}

std::string variable_set_on(int line, const Source& source) {
  static const Regex kCall(R"(.*\bcuda(?:Malloc|HostAlloc)\w*\s*(?:<[^>]*>)?\((?:\([^()]*\)|\w+_cast<[^>]*>\(|[\s(])*)"
                           R"(&\s*\(?\s*([A-Za-z_](?:[\w.\[\]]|->)*)[\s\S]*)");
  static const Regex kVector(R"(.*\b(?:device|universal)_vector\s*<.*?>\s*(\w+)\s*[({=][^,]*(?:,[^(]*)?;[\s\S]*)");
  const FileLine place = line_table_of(source).place_of(line);
  const std::vector<std::string> lines = split(place.file.empty() ? source.text : source.headers.at(place.file), '\n');
  if (place.line < 1 || place.line > std::ssize(lines)) return "";
  const std::string& code = lines[place.line - 1];
  if (code.find("cudaMalloc") != code.rfind("cudaMalloc")) return "";
  const auto parts = contains(code, "_vector") ? kVector.match(code) : kCall.match(code);
  return parts ? (*parts)[1] : "";
}

}  // namespace

const std::string& AllocationNames::variable_on(int line) const {
  if (!variables_.contains(line)) variables_[line] = variable_set_on(line, *source_);
  return variables_[line];
}

std::string AllocationNames::named(std::string_view text) const {
  std::set<std::string_view> mentioned;
  return with_labels_replaced(text, [&](std::string_view label, std::string_view& rest) {
    const auto known = stacks_.find(label);
    const int line = known == stacks_.end() ? 0 : locate_(known->second);
    if (line == 0) return std::string(label);
    const std::string& variable = variable_on(line);
    if (variable.empty()) return fmt::format("the allocation of line {}", line);
    if (!mentioned.insert(label).second) return variable;
    // Its size may follow in brackets.
    const bool has_size = rest.starts_with(" (") && rest.substr(0, rest.find(')')).ends_with("bytes");
    if (has_size) rest.remove_prefix(2);
    return fmt::format("{} (line {}{}", variable, line, has_size ? ", " : ")");
  });
}

Finding AllocationNames::named(Finding finding) const {
  for (std::string* text : {&finding.subject, &finding.message, &finding.help}) *text = named(*text);
  return finding;
}

std::map<std::string, std::string> AllocationNames::labels() const {
  std::vector<std::string> in_order;
  for (const auto& [label, stack] : stacks_) in_order.push_back(label);
  std::ranges::stable_sort(in_order, {}, &std::string::size);
  std::map<std::string, std::string> labels;
  std::map<std::string, int> counts;
  for (const std::string& label : in_order) {
    const int line = locate_(stacks_.at(label));
    // `--element` would take a subscript in the name for that of an element.
    const std::string variable = replaced(replaced(variable_on(line), "[", "_"), "]", "");
    const std::string name = variable.empty() ? fmt::format("line{}", line) : variable;
    const int number = ++counts[name] + static_cast<int>(taken.count(name));
    labels.emplace(number == 1 ? name : fmt::format("{}#{}", name, number), label);
  }
  return labels;
}

std::string AllocationNames::with_short_names(std::string_view text) const {
  if (first_label(text).second == 0) return std::string(text);
  const std::map<std::string, std::string> by_name = labels();
  return with_labels_replaced(text, [&](std::string_view label, std::string_view /*rest*/) {
    const auto known = std::ranges::find_if(by_name, [&](const auto& entry) { return entry.second == label; });
    return known == by_name.end() ? label : std::string_view(known->first);
  });
}

}  // namespace gridmark
