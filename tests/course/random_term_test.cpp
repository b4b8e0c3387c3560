// Plays random terms through each LMS, and compares the upload with a model that knows who did what. The downloads are
// graded in any order and some of them twice, with adjustments in between.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "course/term.h"
#include "report/phrases.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

/// Times are hours from the start of 1 March 2031. Work is due at the end of 4 March.
constexpr int kDueHour = 4 * 24;
constexpr int kAssumedDays = 2;

struct Upload {
  int id = 0, hour = 0, score = 0;
  std::size_t by = 0;
  std::string file;
};

struct Pupil {
  int id = 0;
  std::string login, first, last;
  std::size_t team = 0;
  bool enrolled = true;
  int points = 0;
  std::optional<int> overridden;
};

/// What the LMS holds at one time.
struct Campus {
  Lms lms;
  bool in_teams = false;
  std::vector<Pupil> pupils;
  std::map<std::size_t, std::vector<Upload>> uploads;  ///< by team; someone who works alone is a team

  std::string team_name(std::size_t team) const { return in_teams ? fmt::format("Team_{}", team + 1) : ""; }

  void add_canvas(std::size_t team, std::vector<Packed>& files) const {
    const Upload& last = uploads.at(team).back();
    const Pupil& by = pupils[last.by];
    files.push_back({fmt::format("{}{}_{}_{}_{}", lower_case(in_teams ? team_name(team) : by.last + by.first),
                                 last.hour >= kDueHour ? "_LATE" : "", by.id, last.id, last.file),
                     work(last.score)});
  }

  void add_moodle(std::size_t team, std::vector<Packed>& files) const {
    if (std::ranges::none_of(pupils, [&](const Pupil& pupil) { return pupil.team == team && pupil.enrolled; })) return;
    const Upload& last = uploads.at(team).back();
    const Pupil& by = pupils[last.by];
    // A team's number is that of a participant in another team.
    const std::string who = in_teams ? fmt::format("Team {}_{}", team + 1, pupils[pupils.size() - 1 - team].id)
                                     : fmt::format("{} {}_{}", by.first, by.last, by.id);
    files.push_back({who + "_assignsubmission_file/" + last.file, work(last.score)});
  }

  void add_every_attempt(std::size_t team, std::vector<Packed>& files) const {
    for (const Upload& upload : uploads.at(team)) {
      const Pupil& by = pupils[upload.by];
      const int day = 1 + upload.hour / 24, hour = upload.hour % 24;
      files.push_back({lms == Lms::d2l ? fmt::format("{}-5 - {} {} ({}) - {} March 2031 {:02}30/{}", 7000 + by.id,
                                                     by.first, by.last, by.login, day, hour, upload.file)
                                       : fmt::format("Lab 1_{}_attempt_2031-03-{:02}-{:02}-30-00_{}", by.login, day,
                                                     hour, upload.file),
                       work(upload.score)});
    }
  }

  std::string gradescope_record(std::size_t team, std::vector<Packed>& files) const {
    const auto created = [](const Upload& u) {
      return fmt::format(":created_at: 2031-03-{:02} {:02}:30:00 Z\n", 1 + u.hour / 24, u.hour % 24);
    };
    const auto submitter = [](const Pupil& p) {
      return fmt::format("  - :name: {} {}\n    :email: {}@x\n", p.first, p.last, p.login);
    };
    const Upload& last = uploads.at(team).back();
    files.push_back({fmt::format("submission_{}/{}", last.id, last.file), work(last.score)});
    std::string text =
        fmt::format("submission_{}:\n  {}  :submitters:\n{}", last.id, created(last), submitter(pupils[last.by]));
    for (const Pupil& pupil : pupils) {
      if (pupil.team == team && &pupil != &pupils[last.by]) text += submitter(pupil);
    }
    text += "  :history:\n";
    for (const Upload& upload : uploads.at(team)) text += &upload == &last ? "" : "  - " + created(upload);
    return text;
  }

  std::vector<Packed> download() const {
    std::vector<Packed> files;
    std::string records;
    for (const auto& [team, all] : uploads) {
      if (lms == Lms::canvas) add_canvas(team, files);
      if (lms == Lms::moodle) add_moodle(team, files);
      if (lms == Lms::d2l || lms == Lms::blackboard) add_every_attempt(team, files);
      if (lms == Lms::gradescope) records += gradescope_record(team, files);
    }
    if (lms == Lms::gradescope) files.push_back({"submission_metadata.yml", records});
    return files;
  }

  std::string sheet_row(const Pupil& p) const {
    if (lms == Lms::canvas) return fmt::format("\"{}, {}\",{},{}", p.last, p.first, p.id, p.id + 1);
    if (lms != Lms::moodle) return fmt::format("{0},{1},{2},{2}@x", p.last, p.first, p.login);
    const int hour = uploads.contains(p.team) ? uploads.at(p.team).back().hour : -1;
    return fmt::format("Participant {},{} {},,{}", p.id, p.first, p.last,
                       hour < 0 ? "-" : fmt::format("\"Monday, {} March 2031, {}:30\"", 1 + hour / 24, hour % 24));
  }

  /// Only Moodle's own sheet has groups. For the others the staff add them to the roster.
  std::string sheet(bool as_roster) const {
    const bool has_groups = in_teams && lms != Lms::gradescope && (as_roster || lms == Lms::moodle);
    std::string text = lms == Lms::canvas   ? "Student,ID,SIS User ID"
                       : lms == Lms::moodle ? "Identifier,Full name,Grade,Last modified (submission)"
                                            : "Last Name,First Name,Username,Email";
    text += has_groups ? ",Group\n" : "\n";
    for (const Pupil& pupil : pupils) {
      if (pupil.enrolled) text += sheet_row(pupil) + (has_groups ? "," + team_name(pupil.team) : "") + "\n";
    }
    return text;
  }

  /// The model: the team's last upload, with the student's own adjustments and the penalty for its lateness.
  std::string grade_of(const Pupil& pupil) const {
    if (pupil.overridden) return std::to_string(*pupil.overridden);
    if (!uploads.contains(pupil.team)) return "";
    const Upload& last = uploads.at(pupil.team).back();
    const int days = last.hour < kDueHour ? 0 : lms == Lms::canvas ? kAssumedDays : 1 + (last.hour - kDueHour) / 24;
    return points_text(in_hundredths((last.score + pupil.points) * (1 - 0.1 * days)));
  }
};

class RandomTerm {
 public:
  RandomTerm(Lms lms, unsigned seed) : random_(seed), campus_{lms, seed % 3 == 0} {
    const std::size_t count = 4 + below(5);
    for (std::size_t i = 0; i < count; ++i) {
      campus_.pupils.push_back({static_cast<int>(i) + 1, fmt::format("{}{}_lee", static_cast<char>('a' + i), i),
                                "Sample", last_name(), campus_.in_teams ? i / 2 : i});
    }
    upload(0);
    for (int event = 0; event < 24; ++event) {
      const std::size_t kind = below(10);
      if (kind < 5) upload(below(count));
      if (kind == 5) rename(anyone());
      if (kind >= 6 && kind <= 8) snapshots_.push_back(campus_);
      // The first student never drops, so that no sheet or download is empty.
      if (kind == 8) campus_.pupils[1 + below(count - 1)].enrolled ^= true;
    }
    snapshots_.push_back(campus_);
  }

  /// The upload's column, and the model's.
  std::pair<std::string, std::string> play() {
    const std::size_t distinct = snapshots_.size();
    for (int again = 0; again < 2; ++again) snapshots_.push_back(snapshots_[below(distinct)]);
    for (std::size_t i = snapshots_.size(); i > 1; --i) std::swap(snapshots_[i - 1], snapshots_[below(i)]);
    for (const Campus& then : snapshots_) {
      term_.grade(then.download(), then.sheet(true));
      adjust_someone(then);
    }
    std::vector<std::string> expected;
    for (const Pupil& pupil : campus_.pupils) {
      if (pupil.enrolled) expected.push_back(campus_.grade_of(pupil));
    }
    const Lms lms = campus_.lms;
    const SheetFormat format = lms == Lms::canvas   ? SheetFormat::canvas
                               : lms == Lms::moodle ? SheetFormat::moodle
                               : lms == Lms::d2l    ? SheetFormat::d2l
                                                    : SheetFormat::csv;
    const char* heading = lms == Lms::moodle ? "Grade" : lms == Lms::d2l ? "indexing Points Grade" : "";
    return {term_.column(format, campus_.sheet(false), heading), fmt::format("{}", fmt::join(expected, ","))};
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  Pupil& anyone() { return campus_.pupils[below(campus_.pupils.size())]; }
  /// There are so few names that some students share one.
  std::string last_name() { return std::array{"Alpha", "Beta", "Gamma"}[below(3)]; }

  /// Some roster has each name that a download has. One that only another student is known by is left to the staff.
  void rename(Pupil& pupil) {
    if (pupil.enrolled) pupil.last = last_name();
  }

  void upload(std::size_t by) {
    // D2L and Blackboard know no teams here, so one member hands in for each.
    if (campus_.in_teams && (campus_.lms == Lms::d2l || campus_.lms == Lms::blackboard)) by -= by % 2;
    hour_ += 1 + static_cast<int>(below(14));
    const auto names =
        std::array{"indexing.cu", "Indexing-1.cu", "2_999_indexing.cu", "x_a0_lee_attempt_2031-03-28-00-00-00_y.cu"};
    campus_.uploads[campus_.pupils[by].team].push_back(
        {900 + hour_, hour_, static_cast<int>(below(90)), by, names[below(names.size())]});
  }

  void adjust_someone(const Campus& then) {
    const std::size_t index = below(campus_.pupils.size());
    if (!then.pupils[index].enrolled) return;
    Pupil& pupil = campus_.pupils[index];
    const std::string id = campus_.lms == Lms::canvas   ? std::to_string(pupil.id)
                           : campus_.lms == Lms::moodle ? fmt::format("Participant {}", pupil.id)
                                                        : pupil.login;
    if (below(2) == 0) {
      term_.adjust(id, Action::points, std::to_string(pupil.points = static_cast<int>(below(10))));
    } else {
      term_.adjust(id, Action::override, std::to_string(pupil.overridden.emplace(static_cast<int>(below(100)))));
    }
  }

  std::mt19937 random_;
  Campus campus_;
  std::vector<Campus> snapshots_;
  int hour_ = 0;
  Term term_{fmt::format("{{due: 2031-03-04 23:59, zone: UTC, percent_per_day: 10, assume_days: {}}}", kAssumedDays)};
};

class RandomTerms : public ::testing::TestWithParam<Lms> {};

TEST_P(RandomTerms, EndInTheGradesOfTheModel) {
  const char* more = std::getenv("GRIDMARK_TEST_TERMS");
  for (unsigned seed = 1; seed <= (more == nullptr ? 60 : std::stoul(more)); ++seed) {
    const auto [uploaded, expected] = RandomTerm(GetParam(), seed).play();
    EXPECT_EQ(uploaded, expected) << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(EachLms, RandomTerms,
                         ::testing::Values(Lms::canvas, Lms::moodle, Lms::d2l, Lms::blackboard, Lms::gradescope),
                         [](const auto& each) { return std::string(name_of(each.param)); });

}  // namespace
}  // namespace gridmark::testing
