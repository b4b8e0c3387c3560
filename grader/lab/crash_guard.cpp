#include "lab/crash_guard.h"

#include <array>
#include <csetjmp>
#include <csignal>
#include <mutex>
#include <vector>

namespace gridmark {
namespace {

constexpr std::size_t kSignalStackBytes = 64 << 10;

thread_local sigjmp_buf* way_back = nullptr;
std::array<struct sigaction, NSIG> earlier_actions;

void on_crash(int signal) {
  if (way_back != nullptr) siglongjmp(*way_back, signal);
  sigaction(signal, &earlier_actions[signal], nullptr);
  raise(signal);
}

void install_handlers() {
  struct sigaction action {};
  action.sa_handler = on_crash;
  action.sa_flags = SA_NODEFER | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    sigaction(signal, &action, &earlier_actions[signal]);
}

/// Gives a thread's handlers room to run when its own stack is full.
class SignalStack {
 public:
  SignalStack() {
    const stack_t stack{memory_.data(), 0, memory_.size()};
    sigaltstack(&stack, &earlier_);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() { sigaltstack(&earlier_, nullptr); }

 private:
  std::vector<std::byte> memory_{kSignalStackBytes};
  stack_t earlier_{};
};

/// An exception cannot be caught here, since the code may have another copy of the C++ library. So it aborts.
void run_without_exceptions(const std::function<void()>& code) noexcept { code(); }

}  // namespace

std::optional<std::string> crash_of(const std::function<void()>& code) {
  static std::once_flag installed;
  std::call_once(installed, install_handlers);
  thread_local const SignalStack stack;
  sigjmp_buf here;
  const int signal = sigsetjmp(here, 0);
  if (signal == 0) {
    way_back = &here;
    run_without_exceptions(code);
    way_back = nullptr;
    return std::nullopt;
  }
  way_back = nullptr;
  switch (signal) {
    case SIGFPE: return "divides an integer by zero";
    case SIGABRT: return "throws an exception, fails an assert or damages the heap";
    case SIGILL:
    case SIGTRAP: return "traps, as at the end of a function that returns no value";
    default: return "makes a bad memory access, such as past an array, or overruns its stack";
  }
}

}  // namespace gridmark
