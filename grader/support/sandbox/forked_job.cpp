#include "support/sandbox/forked_job.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>
#include <thread>
#include <utility>

#include "support/temp_names.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::chrono::seconds kTimeToFinishWriting(2);

/// Leaves out those that the process ignores, as under nohup.
sigset_t ending_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  return signals;
}

std::set<pid_t> own_children() {
  std::set<pid_t> children;
  std::error_code unreadable;
  for (fs::directory_iterator entry("/proc", unreadable), end; entry != end; entry.increment(unreadable)) {
    const pid_t pid = number_after(entry->path().native(), "/proc/");
    try {
      // The program's name is in brackets. A letter for the state follows it, and then the parent.
      const std::string status = pid > 0 ? read_file(entry->path() / "stat") : "";
      const std::size_t name_end = status.rfind(')');
      if (name_end != std::string::npos && number_after(status.substr(name_end + 3), " ") == getpid())
        children.insert(pid);
    } catch (const std::system_error&) {
      continue;  // it has ended meanwhile
    }
  }
  return children;
}

}  // namespace

ForkedJob::ForkedJob(std::vector<fs::path> temp_parents)
    : temp_parents_(std::move(temp_parents)), inherited_(own_children()), awaited_(ending_signals()) {
  // A process whose parent ends then becomes a child of this one, even if it has a process group of its own.
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) throw_errno("cannot adopt orphaned processes");
  sigaddset(&awaited_, SIGCHLD);
  pthread_sigmask(SIG_BLOCK, &awaited_, &earlier_mask_);
}

ForkedJob::~ForkedJob() {
  if (is_fork_) return;
  stop();
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

bool ForkedJob::start() {
  stop();
  const pid_t pid = fork();
  if (pid < 0) throw_errno("cannot start a process");
  job_ = pid;
  is_fork_ = pid == 0;
  if (!is_fork_) return false;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGTERM, SIG_DFL);
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
  return true;
}

std::optional<int> ForkedJob::wait(std::chrono::milliseconds patience) {
  const timespec limit{patience.count() / 1000, patience.count() % 1000 * 1000000};
  if (const int signal = sigtimedwait(&awaited_, nullptr, &limit); signal > 0 && signal != SIGCHLD) {
    stop();
    pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
    raise(signal);
  }
  int status = 0;
  if (!is_running() || waitpid(job_, &status, WNOHANG) != job_) return std::nullopt;
  end_descendants();
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void ForkedJob::stop() {
  if (!is_running()) return;
  // The job ends before its tools do, so that it never takes a killed tool's output for a result.
  kill(job_, SIGTERM);
  const auto deadline = std::chrono::steady_clock::now() + kTimeToFinishWriting;
  while (waitpid(job_, nullptr, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) kill(job_, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  end_descendants();
}

void ForkedJob::end_descendants() {
  std::vector<pid_t> ended{std::exchange(job_, 0)};
  while (true) {
    std::set<pid_t> orphans = own_children();
    std::erase_if(orphans, [&](pid_t pid) { return inherited_.contains(pid); });
    if (orphans.empty()) break;
    for (const pid_t pid : orphans) kill(pid, SIGKILL);
    for (const pid_t pid : orphans) waitpid(ended.emplace_back(pid), nullptr, 0);
  }
  for (const fs::path& parent : temp_parents_) remove_temp_folders(parent, ended);
}

EndingDeferred::EndingDeferred() {
  const sigset_t signals = ending_signals();
  pthread_sigmask(SIG_BLOCK, &signals, &earlier_mask_);
}

EndingDeferred::~EndingDeferred() { pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr); }

}  // namespace gridmark
