// The program's start and end. The linker sends the C library's call of main here, so the student's own main, and all
// that only it uses, is dropped.
#include <execinfo.h>
#include <malloc.h>
#include <ucontext.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cuda/client/channel.h"
#include "cuda/client/library_files.h"

/// Generated for each lab: calls its function with the values that these point at.
extern "C" void gridmark_enter(const void* const* arguments);

namespace gridmark::runtime {
namespace {

std::uint64_t refused_allocations = 0;

void* counting_refusal(void* memory, std::size_t bytes) {
  if (memory == nullptr && bytes > 0) ++refused_allocations;
  return memory;
}

/// Unlike `current_stack`, this sees through signal frames and the C library.
CallStack unwound_stack() {
  std::array<void*, 32> frames{};
  const int count = backtrace(frames.data(), frames.size());
  // The outermost frames are the student's; the innermost may be deep in a library.
  CallStack stack{};
  const int first = std::max<int>(0, count - static_cast<int>(stack.size()));
  std::transform(frames.begin() + first, frames.begin() + count, stack.begin(), address_of);
  return stack;
}

void on_signal(int signal, siginfo_t* info, void* context) {
  if (signal == SIGSYS && answer_library_lookup(info->si_syscall, static_cast<ucontext_t*>(context)->uc_mcontext))
    return;
  const std::uint64_t detail = signal == SIGSYS ? info->si_syscall : address_of(info->si_addr);
  Api("signal", unwound_stack()).leave(call::Signalled{static_cast<std::uint64_t>(signal), detail});
}

void on_exit_call() {
  std::fflush(nullptr);
  Api("exit", unwound_stack()).leave(call::Exited{});
}

/// Runs before the student's static objects are made.
[[gnu::constructor(101)]] void prepare() {
  static std::array<std::byte, 256 << 10> signal_stack;
  const stack_t alternate{signal_stack.data(), 0, signal_stack.size()};
  sigaltstack(&alternate, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGXCPU})
    sigaction(signal, &action, nullptr);
  // Copies tell host from device by address. A real card's memory is mapped in the executor's process, at addresses
  // that mmap could hand out again in this one; the heap lies far below them.
  mallopt(M_MMAP_MAX, 0);
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  welcome();
}

}  // namespace
}  // namespace gridmark::runtime

using namespace gridmark;
using namespace gridmark::runtime;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern "C" {

int __wrap_main() {
  std::atexit(on_exit_call);
  std::vector<const void*> arguments;
  for (const MemoryRange& argument : welcome().arguments) arguments.push_back(&argument.base);
  gridmark_enter(arguments.data());
  std::fflush(nullptr);
  Api("return").leave(call::Finish{refused_allocations});
}

// A program may answer a refused allocation by returning early, which would look like a wrong result.
void* __real_malloc(std::size_t bytes);
void* __real_calloc(std::size_t count, std::size_t bytes);
void* __real_realloc(void* memory, std::size_t bytes);
void* __real_aligned_alloc(std::size_t alignment, std::size_t bytes);
int __real_posix_memalign(void** memory, std::size_t alignment, std::size_t bytes);

void* __wrap_malloc(std::size_t bytes) { return counting_refusal(__real_malloc(bytes), bytes); }
void* __wrap_calloc(std::size_t count, std::size_t bytes) {
  return counting_refusal(__real_calloc(count, bytes), bytes);
}
void* __wrap_realloc(void* memory, std::size_t bytes) { return counting_refusal(__real_realloc(memory, bytes), bytes); }
void* __wrap_aligned_alloc(std::size_t alignment, std::size_t bytes) {
  return counting_refusal(__real_aligned_alloc(alignment, bytes), bytes);
}
int __wrap_posix_memalign(void** memory, std::size_t alignment, std::size_t bytes) {
  const int error = __real_posix_memalign(memory, alignment, bytes);
  if (error == ENOMEM) ++refused_allocations;
  return error;
}

void __wrap_abort() { Api("abort", unwound_stack()).leave(call::Signalled{SIGABRT, 0}); }

int __wrap_pthread_create() { Api("pthread_create", unwound_stack()).cannot_run("host code that starts threads"); }
}
// NOLINTEND(bugprone-reserved-identifier)
