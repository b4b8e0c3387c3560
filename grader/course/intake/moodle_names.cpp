#include "course/intake/lms_names.h"
#include "course/roster/names.h"
#include "support/regex.h"

namespace gridmark {

std::optional<Placement> place_moodle(const std::string& name, bool /*is_folder*/) {
  static const Regex kName(R"(([^]*?)(?:_(\d+))?_assignsubmission_(?:file|onlinetext)(?:_([^]*))?)");
  static const Regex kAnonymous(R"(Participant|Participante|Partecipante|Teilnehmer.{0,3}|Deelnemer)");
  const auto parts = kName.match(name);
  if (!parts) return std::nullopt;
  const std::string who = composed((*parts)[1]), number = (*parts)[2];
  Identity identity{folder_name(number.empty() ? who : who + "_" + number), {kAnonymous.match(who) ? "" : who}, who};
  if (!number.empty()) identity.person.add_id(IdKind::moodle, "Participant " + number);
  return Placement{{identity}, {Lms::moodle}, (*parts)[3]};
}

}  // namespace gridmark
