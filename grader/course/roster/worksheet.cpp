#include "course/roster/worksheet.h"

#include <algorithm>
#include <map>

#include "course/roster/names.h"
#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::optional<std::size_t> identifier_heading(const Table& table) {
  return table.column({"identifier", "identifiant", "identificador", "identificativo", "identificatie", "kennung"});
}

/// The column "Last modified (submission)". In any language, it is the first of two that differ only in brackets.
std::optional<std::size_t> submitted_column(const Table& table) {
  if (const auto known = table.column({"lastmodifiedsubmission", "zuletztgeandertabgabe",
                                       "dernieremodificationtravailremis", "ultimamodificacionentrega"})) {
    return known;
  }
  static const Regex kBracketed(R"((.+)\(\D+\) *)");
  std::map<std::string, std::size_t> first;
  for (std::size_t i = 0; i < table.header.size(); ++i) {
    const auto parts =
        table.header[i].find('(') == std::string::npos ? std::nullopt : kBracketed.match(table.header[i]);
    if (parts && !first.emplace((*parts)[1], i).second) return first[(*parts)[1]];
  }
  return std::nullopt;
}

/// A status reads as "Submitted for grading - 2 days late", and its only date is that of an extension.
void read_status(const std::string& status, WorksheetEntry& entry) {
  static const Regex kUnsubmitted(
      "(?:nosubmission|draft|reopened|keineabgabe|entwurf|pasdetravail|brouillon|sinentrega|borrador).*");
  entry.is_unsubmitted = kUnsubmitted.match(plain_letters(status)).has_value();
  static const Regex kHasClock(R"(.*\d[:.]\d\d.*)");
  for (const std::string& part : split(replaced(status, " - ", "\n"), '\n')) {
    const std::string words = plain_letters(part);
    const bool says_late = words.ends_with("late") || words.ends_with("zuspat") || words.starts_with("enretard");
    entry.marked_late = entry.marked_late || says_late;
    const std::optional<Moment> until = parse_written_time(part);
    if (until) entry.extension = until;
    if (!until && kHasClock.match(part)) entry.has_unread_extension = true;
  }
}

}  // namespace

bool has_worksheet_header(const Table& table) {
  return identifier_heading(table) || submitted_column(table) || table.column({"maximumgrade", "bestwertung"});
}

std::optional<std::size_t> participant_column(const Table& table) {
  if (const auto known = identifier_heading(table)) return known;
  if (table.rows.empty()) return std::nullopt;
  static const Regex kAnyWord(R"([^\d@]*[^\d@ _#-]{3} ?\d+)"), kKnownWord(R"((?:Participant|Teilnehmer)\D*\d+)");
  const Regex& pattern = has_worksheet_header(table) ? kAnyWord : kKnownWord;
  for (const std::size_t column : {table.column({"id"}).value_or(0), std::size_t{0}}) {
    const auto fits = [&](const Table::Row& row) { return pattern.match(Table::cell(row, column)).has_value(); };
    if (std::ranges::all_of(table.rows, fits)) return column;
  }
  return std::nullopt;
}

std::optional<std::size_t> worksheet_grade_column(const Table& table) {
  return table.column({"grade", "bewertung", "note", "calificacion", "valutazione", "nota", "cijfer"});
}

std::vector<WorksheetEntry> read_worksheet(const Table& table) {
  const auto submitted = submitted_column(table), status = table.column({"status", "statut", "estado", "stato"});
  std::vector<WorksheetEntry> entries;
  for (const Table::Row& row : table.rows) {
    const std::string time = Table::cell(row, submitted);
    WorksheetEntry& entry = entries.emplace_back(WorksheetEntry{parse_written_time(time)});
    if (!entry.submitted && !plain_letters(time).empty()) entry.unread_time = time;
    read_status(Table::cell(row, status), entry);
  }
  return entries;
}

}  // namespace gridmark
