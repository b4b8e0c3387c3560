#include "batch/admission.h"

#include <algorithm>

#include "people/names.h"

namespace gridmark {
namespace {

void admit(const StudentLab& of, const Handin& handin, Lms lms, RunFolder& run) {
  Account& account = run.manifest.accounts.at(of.student);
  Receipt& receipt = account.receipts[of.lab];
  if (receipt.time && handin.time && handin.time->since(*receipt.time).count() < 0) return;
  if (lms != Lms::folders && receipt.settled && receipt.delivery == handin.delivery) return;
  const Pick& pick = handin.pick;
  receipt.source = pick.source ? run.store_source(of, *pick.source) : "";
  receipt.origin = composed(pick.origin);
  receipt.problem = composed(pick.problem);
  receipt.too_large = pick.too_large;
  receipt.settled = lms == Lms::folders && !receipt.delivery.empty();
  if (lms == Lms::folders) return;
  receipt.delivery = handin.delivery;
  receipt.time = handin.time;
  receipt.marked_late = handin.marked_late;
  receipt.partners.assign(account.members.begin() + 1, account.members.end());
}

}  // namespace

Admitted admit_download(const fs::path& path, const std::vector<Lab>& labs, const std::vector<std::string>& all_labs,
                        RunFolder& run) {
  Admitted admitted;
  // An archive that cannot be read might hold any lab. It counts against those that the download turns out to be for.
  std::vector<std::pair<StudentLab, Handin>> unreadable;
  admitted.download = read_download(path, labs, all_labs, [&](const Submitter& submitter) {
    Account& account = run.manifest.accounts[submitter.student];
    if (submitter.lms != Lms::folders || account.members.empty()) account.members = submitter.members;
    account.file_names.clear();
    std::ranges::transform(submitter.file_names, std::back_inserter(account.file_names), composed);
    for (const auto& [lab, handin] : submitter.handins) {
      if (handin.pick.origin.empty() && labs.size() > 1) {
        unreadable.push_back({{submitter.student, lab}, handin});
        continue;
      }
      admit({submitter.student, lab}, handin, submitter.lms, run);
      admitted.labs.insert(lab);
    }
  });
  for (const auto& [of, handin] : unreadable) {
    if (admitted.labs.contains(of.lab)) admit(of, handin, admitted.download.lms, run);
  }
  return admitted;
}

}  // namespace gridmark
