#include "debug/repro/case_header.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>

#include "lab/case_values.h"
#include "lab/problem.h"
#include "lab/type_names.h"

namespace gridmark {
namespace {

constexpr std::string_view kCaseHeader =
    R"(// The case. To try another size, change the extents and the scalars together.
#include "lab/basic_problem.h"

{declarations}
{signature};

namespace gridmark::driver {{

constexpr const char* kCaseName = "{name}";
constexpr std::uint64_t kSeed = {seed:#x};
/// The function, the name of the starting values, which is empty for the usual ones, and the lab's other starts.
const CaseLabels kLabels{{"{function}", "{start}", {{{starts}}}}};
/// The largest error and the RMS error allowed, in the oracle's units of rounding error.
constexpr Tolerance kTolerance{{{largest:#}, {rms:#}}};

/// Reads driver/NAME.bin.
Filling from_file(const char* name, ElementType type);

inline std::vector<Argument> arguments_of_case() {{
  // Name, type, role, the extents of an array, the value of a scalar, and where an array lies.
  std::vector<Argument> arguments{{
{arguments}  }};
{details}  return arguments;
}}

inline void call(void* const* arrays, const Values& values) {{
  {target}::{called}({call});
}}

}}  // namespace gridmark::driver
)";

/// Escapes text for a C++ string literal.
std::string escaped(const std::string& text) {
  std::string literal;
  for (const unsigned char letter : text) {
    const bool is_plain = std::isalnum(letter) != 0 ||
                          std::string_view("_-,=: ").find(static_cast<char>(letter)) != std::string_view::npos;
    literal += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
  }
  return literal;
}

/// Empty for the standard random values.
std::string filling_text(const Argument& array, const Values& values) {
  constexpr std::array kDistributions{"standard", "uniform", "normal", "skewed", "sorted"};
  const Filling& filling = array.filling;
  switch (filling.origin) {
    case Filling::Origin::generator: return "{Filling::Origin::generator}";
    case Filling::Origin::named_start: return "{Filling::Origin::named_start}";
    case Filling::Origin::given:
    case Filling::Origin::file:
      return fmt::format("from_file(\"{}\", ElementType::{})", array.name, enumerator_of(array.type));
    case Filling::Origin::random: break;
  }
  if (filling.distribution == Distribution::standard) return "";
  return fmt::format("{{Filling::Origin::random, Distribution::{}, {{{:#}, {:#}}}, {:#}}}",
                     kDistributions[static_cast<std::size_t>(filling.distribution)], filling.range.low.at(values),
                     filling.range.high.at(values), filling.common_share);
}

/// Empty for the usual comparison.
std::string matching_text(const Matching& matching) {
  constexpr std::array kMethods{"in_order", "any_order", "checker"};
  const auto [absolute, relative] = matching.slack;
  if (matching.is_elementwise() && absolute == 0 && relative == 0) return "";
  return fmt::format("{{Matching::Method::{}, {{{:#}, {:#}}}, {}}}",
                     kMethods[static_cast<std::size_t>(matching.method)], absolute, relative,
                     matching.count ? std::to_string(*matching.count) : "std::nullopt");
}

}  // namespace

std::string case_header(const SavedResult& saved, const Case& c) {
  const Function& function = function_of(saved.lab, c);
  const std::vector<Argument> arguments = function.arguments_for(c.start);
  std::string table, details, target, starts;
  for (const std::string& start : function.start_names()) starts += "\"" + escaped(start) + "\", ";
  std::vector<std::string> call;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Argument& a = arguments[i];
    const double value = a.derived ? a.derived->at(c.values) : c.values[i];
    table += fmt::format("      {{\"{}\", ElementType::{}, Role::{}, {{{}}}, {:#}, Memory::{}}},\n", a.name,
                         enumerator_of(a.type), name_of(a.role), fmt::join(extents_of(a, c.values), ", "),
                         a.is_array() ? 0 : value, name_of(a.memory));
    if (const std::string filling = a.is_filled() ? filling_text(a, c.values) : ""; !filling.empty())
      details += fmt::format("  arguments[{}].filling = {};\n", i, filling);
    if (const std::string matching = matching_text(a.matching); !matching.empty())
      details += fmt::format("  arguments[{}].matching = {};\n", i, matching);
    const std::string passed =
        fmt::format("static_cast<{}{}[{}])", a.type_name, a.is_array() ? "*>(arrays" : ">(values", i);
    if (a.memory == Memory::returned) {
      target = fmt::format("*{} = ", passed);
    } else {
      call.push_back(passed);
    }
  }
  const Rubric& rubric = saved.rubric;
  return fmt::format(kCaseHeader, fmt::arg("declarations", type_declarations()),
                     fmt::arg("signature", function.called_signature()),
                     fmt::arg("name", escaped(default_case_name(saved.lab, c, c.values))),
                     fmt::arg("seed", case_seed(rubric.seed, c.name, 0)), fmt::arg("starts", starts),
                     fmt::arg("function", function.name), fmt::arg("start", escaped(c.start)),
                     fmt::arg("largest", rubric.tolerance.largest), fmt::arg("rms", rubric.tolerance.rms),
                     fmt::arg("arguments", table), fmt::arg("details", details), fmt::arg("target", target),
                     fmt::arg("called", function.driver ? function.driver->name : function.name),
                     fmt::arg("call", fmt::format("{}", fmt::join(call, ",\n      "))));
}

}  // namespace gridmark
