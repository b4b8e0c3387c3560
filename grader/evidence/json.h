// JSON for the types that cross a process boundary or are stored. Enums travel by name, so stored files outlive changes
// to their order.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "evidence/card.h"
#include "evidence/evidence.h"

namespace nlohmann {

template <gridmark::NamedEnum E>
struct adl_serializer<E, void> {
  template <class Json>
  static void to_json(Json& value, E from) {
    value = gridmark::name_of(from);
  }
  template <class Json>
  static void from_json(const Json& value, E& to) {
    to = gridmark::parse_enum<E>(value.template get<std::string>()).value();
  }
};

template <class T>
struct adl_serializer<std::optional<T>, void> {
  template <class Json>
  static void to_json(Json& value, const std::optional<T>& from) {
    value = from ? Json(*from) : Json(nullptr);
  }
  template <class Json>
  static void from_json(const Json& value, std::optional<T>& to) {
    to = value.is_null() ? std::nullopt : std::optional(value.template get<T>());
  }
};

}  // namespace nlohmann

namespace gridmark {

/// A Raster is stored in base 64.
void to_json(nlohmann::json& value, const Raster& raster);
void from_json(const nlohmann::json& value, Raster& raster);

void to_json(nlohmann::json& value, const Counters& counters);
void from_json(const nlohmann::json& value, Counters& counters);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture, title, width, height, cell_width, cell_height, low, high, largest_error,
                                   expected, actual, errors, seams)
void to_json(nlohmann::json& value, const WarpAccess& access);
void from_json(const nlohmann::json& value, WarpAccess& access);
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Card, name, architecture)
inline void to_json(nlohmann::json& value, const Peaks& peaks) {
  value = {{"copy_gb_s", peaks.copy_gb_s},
           {"fp32_gflop_s", peaks.fp32_gflop_s},
           {"fp64_gflop_s", peaks.fp64_gflop_s},
           {"tensor_gflop_s", peaks.tensor_gflop_s}};
}
inline void from_json(const nlohmann::json& value, Peaks& peaks) {
  peaks = {value.at("copy_gb_s"), value.at("fp32_gflop_s"), value.at("fp64_gflop_s"),
           value.value("tensor_gflop_s", 0.0)};
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, severity, line, other_line, subject, message, help, count, label,
                                   other_label, symptom)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompilerWarning, line, message, file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Suspect, line, other_line, cause, help, kinds, access_lines, arrays, symptoms,
                                   companion, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ChangedLines, file, line, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hint, kind, file, lines, summary, changes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineTable::File, path, lines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineTable, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Traffic, requests, sectors, bytes, unique_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SharedTraffic, requests, wavefronts, conflicts, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimeSample, median_ms, spread, runs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, status, reason, submission, reference, baseline)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unreached, lines, kernels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SampleSize, blocks_run, blocks_launched, elements_compared, obstacle)
// The two structs below store `internal_error` under the key "fault".
#define GRIDMARK_STORED(Type, ...)                                                                                     \
  inline void to_json(nlohmann::json& value, const Type& from) {                                                       \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(GRIDMARK_WRITE, __VA_ARGS__)) value["fault"] = from.internal_error;       \
  }                                                                                                                    \
  inline void from_json(const nlohmann::json& value, Type& to) {                                                       \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(GRIDMARK_READ, __VA_ARGS__)) value.at("fault").get_to(to.internal_error); \
  }
#define GRIDMARK_WRITE(name) value[#name] = from.name;
// Evidence that an earlier release stored lacks the newer fields.
#define GRIDMARK_READ(name) \
  if (value.contains(#name)) value.at(#name).get_to(to.name);
GRIDMARK_STORED(CaseRun, name, backend, outcome, trivial, through_host, oversized_timeout, findings, counters, timing,
                resized_to, output, conditions, pictures, useful, extra_bytes, unreached, sample, obstacle_line,
                accesses)

GRIDMARK_STORED(Evidence, backend, toolkit, card, has_reference, sampled_cases, conditions, build_findings, runs, peaks,
                lines, compiler_warnings, suspects, hint_sought, hint)

/// Bytes that are not UTF-8, as students' programs may print, become U+FFFD.
template <class Json>
std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace gridmark
