#include <fmt/format.h>

#include <charconv>

#include "cuda/compile/source.h"
#include "evidence/json.h"
#include "report/result_json.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::uintmax_t kLargestForeignBytes = 16 << 20;
constexpr std::size_t kMostForeignItems = 2000, kLongestForeignText = 2000;
constexpr int kDeepestForeignNesting = 32;
constexpr int kMostLinesInFile = kLargestSourceBytes + 1;
static_assert(kMostForeignItems * kMostLinesInFile <= INT32_MAX, "the lines of all files are numbered in an int");

/// Empty or 0 if the key is absent or null.
template <class T = std::string>
T value_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? T() : found->get<T>();
}

template <class T = int>
T bounded_at(const Json& object, const char* key, double highest = INT32_MAX) {
  const auto value = value_at<double>(object, key);
  if (value < 0 || value > highest) throw SetupError(fmt::format("`{}` must be from 0 to {}", key, highest));
  return static_cast<T>(value);
}

template <NamedEnum E>
E choice_at(const Json& object, const char* key) {
  if (const std::optional<E> value = parse_enum<E>(value_at(object, key))) return *value;
  throw SetupError(fmt::format("`{:.40}` is not a known `{}`", value_at(object, key), key));
}

template <class Convert>
auto list_at(const Json& object, const char* key, Convert convert) {
  std::vector<decltype(convert(object))> items;
  for (const Json& item : object.at(key).get_ref<const Json::array_t&>()) items.push_back(convert(item));
  return items;
}

Timing timing_from(const Json& json) {
  Timing timing{choice_at<TimingStatus>(json, "status"), value_at(json, "reason")};
  const int runs = bounded_at(json, "runs");
  timing.submission = {value_at<double>(json, "ms"), value_at<double>(json, "spread"), runs};
  // The JSON has only the median of these two. They take the submission's count of runs, as 0 would mean "not timed".
  if (json.contains("reference_ms")) timing.reference = {value_at<double>(json, "reference_ms"), 0, runs};
  if (json.contains("baseline_ms")) timing.baseline = {value_at<double>(json, "baseline_ms"), 0, runs};
  return timing;
}

LineTable::File file_from(const Json& json) {
  return {value_at(json, "path"), bounded_at(json, "lines", kMostLinesInFile)};
}

std::set<int> unchecked_from(const Json& json, const LineTable& table) {
  auto numbers = value_at<std::set<int>>(json, "lines_not_checked");
  for (const auto& [file, lines] : value_at<std::map<std::string, std::set<int>>>(json, "other_lines_not_checked")) {
    for (const int line : lines) numbers.insert(table.number_of({file, line}));
  }
  return numbers;
}

CaseResult case_from(const Json& json, const LineTable& table) {
  CaseResult c{.name = value_at(json, "name"),
               .hidden = value_at<bool>(json, "hidden"),
               .verdict = choice_at<Verdict>(json, "status"),
               .resized_to = value_at(json, "resized_to"),
               .output = value_at(json, "output"),
               .start = value_at(json, "start"),
               .function = value_at(json, "function")};
  if (json.contains("sim")) c.in_simulator = choice_at<Outcome>(json, "sim");
  if (json.contains("gpu")) c.on_gpu = choice_at<Outcome>(json, "gpu");
  if (json.contains("timing")) c.timing = timing_from(json["timing"]);
  if (json.contains("sample")) c.sample = nlohmann::json(json["sample"]).get<SampleSize>();
  if (json.contains("settings")) {
    const nlohmann::json in_simulator = json[json.contains("sim_settings") ? "sim_settings" : "settings"];
    for (const auto& [name, value] : json["settings"].get_ref<const Json::object_t&>())
      c.settings.push_back({name, value.get<double>(), in_simulator.at(name).get<double>()});
  }
  if (json.contains("counters")) {
    LineCounters& lines = c.counters.emplace();
    for (const Json& entry : json["counters"])
      nlohmann::json(entry).get_to(lines[table.number_of({value_at(entry, "file"), bounded_at(entry, "line")})]);
  }
  return c;
}

Measurement measurement_from(const Json& json) {
  return {{choice_at<Measure>(json, "measure"), value_at<double>(json, "full"), value_at<double>(json, "zero")},
          value_at(json, "case"),
          value_at<double>(json, "value")};
}

CriterionResult criterion_from(const Json& json) {
  const bool extra = json.contains("extra_points");
  CriterionResult criterion{.id = value_at(json, "id"),
                            .title = value_at(json, "title"),
                            .kind = choice_at<CriterionKind>(json, "kind"),
                            .status = choice_at<CriterionStatus>(json, "status"),
                            .points = value_at<double>(json, "points"),
                            .worth = value_at<double>(json, extra ? "extra_points" : "max_points"),
                            .extra = extra,
                            .detail = value_at(json, "detail"),
                            .hint = value_at(json, "hint")};
  if (json.contains("measures")) criterion.measurements = list_at(json, "measures", measurement_from);
  return criterion;
}

Finding finding_from(const Json& json) {
  return {.kind = choice_at<FindingKind>(json, "kind"),
          .severity = choice_at<Severity>(json, "severity"),
          .line = bounded_at(json, "line"),
          .other_line = bounded_at(json, "other_line"),
          .subject = value_at(json, "subject"),
          .message = value_at(json, "message"),
          .help = value_at(json, "help"),
          .case_name = value_at(json, "case"),
          .count = bounded_at<std::uint64_t>(json, "count", 1e19),
          .cases = bounded_at(json, "cases"),
          .label = value_at(json, "label"),
          .other_label = value_at(json, "other_label"),
          .symptom = json.contains("symptom") ? choice_at<Symptom>(json, "symptom") : Symptom::none,
          .note = value_at(json, "note"),
          .file = value_at(json, "file"),
          .other_file = value_at(json, "other_file"),
          .cause = value_at(json, "cause"),
          .follows = json.contains("follows")};
}

std::optional<Hint> hint_from(const Json& json) {
  if (json.is_null()) return std::nullopt;
  Hint hint{choice_at<EditKind>(json, "kind"), value_at(json, "file"), value_at<std::vector<int>>(json, "lines")};
  if (hint.lines.empty()) throw SetupError("a `hint` must have `lines`");
  if (!json.contains("edit")) return hint;
  hint.summary = value_at(json["edit"], "summary");
  hint.changes = value_at<std::vector<ChangedLines>>(json["edit"], "changes");
  return hint;
}

std::optional<std::uint64_t> seed_from(const std::string& digits) {
  if (digits.empty()) return std::nullopt;
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), seed);
  if (error != std::errc() || end != digits.data() + digits.size()) throw SetupError("its seed is not a whole number");
  return seed;
}

Result result_from(const Json& json) {
  if (json.at("schema") != 1) throw SetupError("it is from a later gridmark than this one");
  const auto verdict = choice_at<Verdict>(json, "verdict");
  if (verdict != Verdict::pass && verdict != Verdict::fail && verdict != Verdict::unjudged)
    throw SetupError(fmt::format("`{}` is not a known `verdict`", name_of(verdict)));
  LineTable table;
  if (json.contains("files")) table.files = list_at(json, "files", file_from);
  const auto with_lines = [&](const Json& c) { return case_from(c, table); };
  return {.lab = value_at(json, "lab"),
          .backend = choice_at<Backend>(json, "backend"),
          .toolkit = value_at(json, "toolkit"),
          .card = value_at(json, "card"),
          .verdict = verdict,
          .score = json.at("score").get<std::optional<double>>(),
          .max_score = json.at("max_score").get<double>(),
          .unjudged_points = value_at<double>(json, "unjudged_points"),
          .cases = list_at(json, "cases", with_lines),
          .cases_not_run = value_at<std::vector<std::string>>(json, "cases_not_run"),
          .sampled_cases =
              json.contains("sampled_cases") ? list_at(json, "sampled_cases", with_lines) : std::vector<CaseResult>(),
          .lines_not_checked = unchecked_from(json, table),
          .criteria = list_at(json, "criteria", criterion_from),
          .findings = list_at(json, "findings", finding_from),
          .hint_sought = json.contains("hint"),
          .hint = hint_from(value_at<Json>(json, "hint")),
          .internal_errors = json.at("faults").get<std::vector<std::string>>(),
          .architecture = bounded_at(json, "architecture"),
          .seed = seed_from(value_at(json, "seed")),
          .tolerance = {bounded_at<double>(json.at("tolerance"), "largest", Tolerance::kWidest),
                        bounded_at<double>(json.at("tolerance"), "rms", Tolerance::kWidest)},
          .lines = table};
}

void limit_texts_and_nesting(nlohmann::json& value, int depth) {
  if (depth > kDeepestForeignNesting) throw SetupError("it is nested too deeply to be a result");
  if (value.is_string()) value = printable(value.get<std::string>().substr(0, kLongestForeignText));
  if (!value.is_structured()) return;
  for (nlohmann::json& item : value) limit_texts_and_nesting(item, depth + 1);
}

/// Parses into the sorted kind of JSON first, because the ordered kind takes quadratic time on a huge object.
Json parse_foreign(const fs::path& file) {
  if (fs::file_size(file) > kLargestForeignBytes) throw SetupError("it is larger than the limit of 16 MB");
  nlohmann::json json = nlohmann::json::parse(read_file(file));
  limit_texts_and_nesting(json, 0);
  for (const char* list : {"cases", "findings", "faults", "files"}) {
    if (json.contains(list) && json[list].size() > kMostForeignItems)
      throw SetupError(fmt::format("it has more than {} {}", kMostForeignItems, list));
  }
  return json;
}

}  // namespace

Result read_result(const fs::path& file, ResultOrigin origin) {
  try {
    if (!fs::is_regular_file(file)) throw SetupError("there is no such file");
    return result_from(origin == ResultOrigin::own ? Json::parse(read_file(file)) : parse_foreign(file));
  } catch (const Json::exception& error) {
    throw SetupError(
        fmt::format("{} is not a result of `gridmark check --json`: {:.200}", file.string(), error.what()));
  } catch (const std::runtime_error& error) {
    throw SetupError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace gridmark
