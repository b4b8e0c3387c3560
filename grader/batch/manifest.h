#pragma once

#include <map>
#include <set>

#include "people/person.h"
#include "support/moment.h"

namespace gridmark {

/// A handin as the run keeps it.
struct Receipt {
  std::string source;   ///< the digest that names its folder under sources/; empty if there is none to grade
  std::string origin;   ///< where the file was, among the student's own
  std::string problem;  ///< why there is no source
  bool too_large = false;
  std::optional<Moment> time;
  bool marked_late = false;
  std::vector<Person> partners;  ///< the others whom the download names for it; a group may change from lab to lab
  std::string delivery;          ///< a digest of what an LMS last gave for it
  bool settled = false;          ///< the staff have given a file in place of that
};

struct Account {
  std::vector<Person> members;              ///< as the last download names them, the submitter first
  std::map<std::string, Receipt> receipts;  ///< by lab
  std::vector<std::string> file_names;
};

/// All that the downloads and the roster have said so far, and how the run is graded. It is run.json.
struct Manifest {
  std::set<std::string> labs;
  std::set<std::string> own_rubrics;        ///< the labs whose rubric is not the installation's
  std::map<std::string, Account> accounts;  ///< by student
  std::vector<Person> roster;
  std::string course_seed;
  std::string toolkit, card;
  bool finished = false;  ///< every result is of the present sources and rubrics
};

std::string manifest_json(const Manifest& manifest);
/// Throws SetupError, naming `file`, if it is damaged or of a later version.
Manifest parse_manifest(const std::string& text, const std::string& file);

}  // namespace gridmark
