#include "debug/repro/saved_result.h"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "cuda/server/simulated_card.h"
#include "lab/case_values.h"
#include "lab/single_case.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

using nlohmann::json;

constexpr std::uintmax_t kLargestResultBytes = 16 << 20;
constexpr std::size_t kMostItems = 2000;
constexpr std::size_t kLongestText = 2000;
constexpr double kWidestTolerance = 1e15;

/// Calls `use` with the file's content, and puts the file's name before any complaint about it.
template <class Use>
auto with_result(const fs::path& file, Use use) {
  try {
    if (!fs::is_regular_file(file)) throw SetupError("there is no such file");
    if (fs::file_size(file) > kLargestResultBytes) throw SetupError("it is larger than the limit of 16 MB");
    const json result = json::parse(read_file(file));
    if (result.at("schema") != 1) throw SetupError("it is from a later gridmark than this one");
    return use(result);
  } catch (const json::exception& error) {
    throw SetupError(
        fmt::format("{} is not a result of `gridmark check --json`: {:.200}", file.string(), error.what()));
  } catch (const std::runtime_error& error) {
    throw SetupError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

/// Empty if it is absent or null.
std::string text_at(const json& object, const char* key) {
  if (!object.contains(key) || object[key].is_null()) return "";
  return printable(object[key].get<std::string>().substr(0, kLongestText));
}

double number_at(const json& object, const char* key, double highest) {
  const double value = object.at(key).get<double>();
  if (!(value >= 0 && value <= highest)) throw SetupError(fmt::format("`{}` must be from 0 to {}", key, highest));
  return value;
}

int line_at(const json& finding, const char* key) {
  return finding.contains(key) && !finding[key].is_null() ? static_cast<int>(number_at(finding, key, INT32_MAX)) : 0;
}

template <NamedEnum E>
E choice_at(const json& object, const char* key) {
  const std::string name = text_at(object, key);
  if (const std::optional<E> value = parse_enum<E>(name)) return *value;
  throw SetupError(fmt::format("`{:.40}` is not a known `{}`", name, key));
}

const json::array_t& list_at(const json& object, const char* key) {
  const auto& list = object.at(key).get_ref<const json::array_t&>();
  if (list.size() > kMostItems) throw SetupError(fmt::format("it has more than {} {}", kMostItems, key));
  return list;
}

Finding finding_of(const json& finding) {
  return {.kind = choice_at<FindingKind>(finding, "kind"),
          .severity = choice_at<Severity>(finding, "severity"),
          .line = line_at(finding, "line"),
          .other_line = line_at(finding, "other_line"),
          .subject = text_at(finding, "subject"),
          .message = text_at(finding, "message"),
          .help = text_at(finding, "help"),
          .case_name = text_at(finding, "case")};
}

ReportedCase reported_case(const json& c) {
  const Outcome on_gpu = c.contains("gpu") ? choice_at<Outcome>(c, "gpu") : Outcome::skipped;
  return {text_at(c, "name"), choice_at<Verdict>(c, "status"),
          on_gpu == Outcome::wrong || on_gpu == Outcome::hung || on_gpu == Outcome::unjudged};
}

SavedResult saved_result_of(const json& result, const Lab& lab, const Rubric& rubric) {
  if (text_at(result, "lab") != lab.id)
    throw SetupError(fmt::format("it is a result of `{:.40}`, not of `{}`", text_at(result, "lab"), lab.id));
  SavedResult saved{
      lab, rubric, {}, choice_at<Verdict>(result, "verdict"), text_at(result, "toolkit"), text_at(result, "card")};
  for (const json& c : list_at(result, "cases")) saved.cases.push_back(reported_case(c));
  for (const json& finding : list_at(result, "findings")) saved.findings.push_back(finding_of(finding));
  for (const json& internal_error : list_at(result, "faults"))
    saved.internal_errors.push_back(internal_error.get<std::string>().substr(0, kLongestText));
  return saved;
}

/// They pass the same checks as numbers from a command line.
Values values_of(const json& settings, const Lab& lab, const Rubric& rubric) {
  std::string size;
  for (const std::size_t axis : lab.size)
    size += (size.empty() ? "" : "x") + fmt::format("{}", settings.at(lab.arguments[axis].name).get<double>());
  std::vector<std::string> others;
  for (std::size_t i = 0; i < lab.arguments.size(); ++i) {
    const std::string& name = lab.arguments[i].name;
    if (is_setting(lab, i)) others.push_back(fmt::format("{}={}", name, settings.at(name).get<double>()));
  }
  return single_case(lab, rubric, size, 0, others).values;
}

Case case_of(const json& given, const Lab& lab, const Rubric& rubric) {
  Case c{.name = text_at(given, "name"),
         .values = values_of(given.at("settings"), lab, rubric),
         .start = text_at(given, "start"),
         .hidden = given.contains("hidden")};
  c.sim_values = given.contains("sim_settings") ? values_of(given["sim_settings"], lab, rubric) : c.values;
  c.large = is_beyond_simulator(lab, c) || (given.contains("gpu") && !given.contains("sim"));
  if (c.large && !c.start.empty())
    throw SetupError(fmt::format("the large case `{:.40}` must start from random values", c.name));
  return c;
}

std::uint64_t seed_of(const json& result) {
  const std::string digits = text_at(result, "seed");
  if (digits.empty())
    throw SetupError("it has no seed, so its inputs are unknown; run `gridmark check --json` with this gridmark");
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), seed);
  if (error != std::errc() || end != digits.data() + digits.size()) throw SetupError("its seed is not a whole number");
  return seed;
}

}  // namespace

std::string lab_of_result(const fs::path& file) {
  return with_result(file, [](const json& result) { return text_at(result, "lab"); });
}

SavedResult read_graded_result(const fs::path& file, const Lab& lab, const Rubric& rubric) {
  return with_result(file, [&](const json& result) { return saved_result_of(result, lab, rubric); });
}

SavedResult read_foreign_result(const fs::path& file, const Lab& lab, const Rubric& rubric) {
  return with_result(file, [&](const json& result) {
    SavedResult saved = saved_result_of(result, lab, rubric);
    Rubric& theirs = saved.rubric;
    theirs.seed = seed_of(result);
    theirs.architecture = static_cast<int>(number_at(result, "architecture", INT32_MAX));
    if (!simulated_card(theirs.architecture))
      throw SetupError(fmt::format("gridmark does not build for sm_{}", theirs.architecture));
    theirs.tolerance = {number_at(result.at("tolerance"), "largest", kWidestTolerance),
                        number_at(result.at("tolerance"), "rms", kWidestTolerance)};
    theirs.criteria.clear();
    theirs.cases.clear();
    for (const json& c : list_at(result, "cases")) {
      if (c.contains("settings")) theirs.cases.push_back(case_of(c, lab, rubric));
    }
    if (theirs.cases.empty()) throw SetupError("it has no case with its settings");
    return saved;
  });
}

}  // namespace gridmark
