#include "debug/trace/terms_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "lab/type_names.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kMostListedTerms = 40;
constexpr std::size_t kTermsRowWidth = 100;

std::string input_name(const Problem& problem, ArrayElement element) {
  const Argument& array = problem.arguments[element.argument];
  return element_name(array.name, extents_of(array, problem.values), element.index);
}

std::string input_text(const Problem& problem, const InputValue& input) {
  return value_text(input.value, problem.arguments[input.element.argument].type);
}

/// A weight is found by division, so only its first digits mean anything.
std::string computed_text(Number number) {
  const Number whole = std::round(number);
  const bool is_whole = std::fabs(number) < 1e19 && std::fabs(number - whole) <= 1e-9 * std::fabs(number);
  return is_whole ? fmt::format("{:.0f}", whole + 0) : fmt::format("{:.7g}", number);
}

Number least_listed_size(const std::vector<Term>& sum) {
  std::vector<Number> sizes(sum.size());
  std::ranges::transform(sum, sizes.begin(),
                         [](const Term& term) { return std::fabs(term.weight * term.input.value); });
  std::ranges::sort(sizes, std::greater());
  return sizes[std::min(sizes.size(), kMostListedTerms) - 1];
}

/// Each row has a term in names, then in numbers, and then its value.
std::string sum_text(const Problem& problem, const Terms& terms) {
  std::vector<std::array<std::string, 3>> rows;
  std::array<std::size_t, 2> widths{};
  Number left_out = 0;
  const Number least = least_listed_size(terms.sum);
  for (const auto& [input, weight, factor] : terms.sum) {
    if (rows.size() == kMostListedTerms || std::fabs(weight * input.value) < least) {
      left_out += weight * input.value;
      continue;
    }
    const std::string name = input_name(problem, input.element), value = input_text(problem, input);
    const std::string times = computed_text(weight) + " * ";
    if (factor) {
      rows.push_back({name + " * " + input_name(problem, factor->element), value + " * " + input_text(problem, *factor),
                      computed_text(weight * input.value)});
    } else if (times == "1 * ") {
      rows.push_back({name, value, ""});
    } else {
      rows.push_back({times + name, times + value, computed_text(weight * input.value)});
    }
    for (const std::size_t i : {0, 1}) widths[i] = std::max(widths[i], rows.back()[i].size());
  }
  std::string text = fmt::format("by the lab's oracle, that is the sum of {}{}{}:\n", counted(terms.sum.size(), "term"),
                                 terms.rest == 0 ? "" : " and a rest", terms.wraps ? ", which wraps around" : "");
  for (const auto& [names, numbers, product] : rows) {
    text += product.empty() ? fmt::format("  {:{}} = {}\n", names, widths[0], numbers)
                            : fmt::format("  {:{}} = {:{}} = {}\n", names, widths[0], numbers, widths[1], product);
  }
  if (rows.size() < terms.sum.size())
    text += fmt::format("  and {} more, which add up to {}\n", terms.sum.size() - rows.size(), computed_text(left_out));
  return terms.rest == 0 ? text : text + "  the rest is " + computed_text(terms.rest) + "\n";
}

std::string inputs_text(const Problem& problem, const std::vector<InputValue>& inputs) {
  std::string text, row;
  for (std::size_t i = 0; i < std::min(inputs.size(), kMostListedTerms); ++i) {
    const std::string item = input_name(problem, inputs[i].element) + " = " + input_text(problem, inputs[i]);
    if (!row.empty() && row.size() + item.size() > kTermsRowWidth) text += std::exchange(row, "") + ",\n";
    row += (row.empty() ? "  " : ", ") + item;
  }
  if (inputs.size() > kMostListedTerms) row += fmt::format(", and {} more", inputs.size() - kMostListedTerms);
  return text + row + "\n";
}

}  // namespace

std::string terms_text(const Problem& problem, const Terms& terms) {
  std::string text = terms.sum.empty() ? "" : sum_text(problem, terms);
  if (!terms.others.empty()) {
    text += text.empty() ? "by the lab's oracle, that changes with each of these inputs" : "it also changes with these";
    text += terms.has_skipped_ranges ? ", and perhaps with others:\n" : ":\n";
    text += inputs_text(problem, terms.others);
  }
  if (!terms.is_complete) return text + "the search for its terms was cut short; a smaller --size has fewer\n";
  if (text.empty()) {
    const bool is_all_examined = terms.read.empty() && terms.unexamined.empty();
    text = fmt::format("by the lab's oracle, that does not change when one input {}changes a little\n",
                       is_all_examined ? "" : "other than these ");
  }
  if (!terms.read.empty()) text += "the oracle also reads:\n" + inputs_text(problem, terms.read);
  for (const std::size_t argument : terms.unexamined)
    text += fmt::format("it may depend on {}, which cannot be changed to find out\n", problem.arguments[argument].name);
  return text;
}

}  // namespace gridmark
