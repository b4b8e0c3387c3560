#include "course/batch/write_gradebook.h"

#include "course/batch/feedback.h"
#include "course/gradebook/class_page.h"
#include "support/parallel.h"

namespace gridmark {
namespace {

/// Feedback under a key that is no one's now has an old grade, and must not be sent.
void remove_old_feedback(const Gradebook& gradebook, const RunFolder& run) {
  std::set<std::string> old;
  for (const auto& [key, account] : run.manifest.accounts) old.insert(key);
  for (const RosterEntry& entry : run.manifest.dropped) old.insert(entry.key);
  for (const GradebookRow& row : gradebook.rows) old.insert(row.keys.begin(), row.keys.end());
  for (const GradebookRow& row : gradebook.rows) old.erase(row.student);
  for (const std::string& key : old) fs::remove(run.path() / "feedback" / (key + ".txt"));
}

}  // namespace

void write_gradebook(const Gradebook& gradebook, const RunFolder& run, const Installation& installation) {
  std::vector<std::pair<Lab, Rubric>> labs;
  for (const auto& [id, max_score] : gradebook.labs) {
    const Lab lab = installation.lab(id);
    labs.emplace_back(lab, run.rubric(lab));
  }
  parallel_for(gradebook.rows.size(), usable_cores(), [&](std::size_t i) {
    const GradebookRow& row = gradebook.rows[i];
    // Such a row has only an adjustment, whose key may not be fit to name a file.
    if (row.person.name.empty() && row.person.ids.empty() && !run.manifest.accounts.contains(row.student)) return;
    std::string text;
    for (const auto& [lab, rubric] : labs) text += lab_feedback(row.labs.at(lab.id), lab, rubric, run);
    run.put(fs::path("feedback") / (row.student + ".txt"), text);
  });
  remove_old_feedback(gradebook, run);
  run.put("gradebook.csv", gradebook_csv(gradebook));
  run.put("index.html", class_page(gradebook));
}

}  // namespace gridmark
