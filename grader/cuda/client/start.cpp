// The program's start, its end, and its signals. Under an entry function, the linker sends the C library's call of main
// here, so the main of the user's file is dropped, with all that only it uses. A whole program runs its own.
#include <malloc.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cuda/client/channel.h"
#include "cuda/client/entry_arguments.h"
#include "cuda/client/kept_memory.h"
#include "cuda/client/mirrors.h"
#include "cuda/client/pending_callbacks.h"
#include "cuda/client/pending_copies.h"
#include "cuda/client/surroundings.h"

/// Generated for each program but a whole one. It calls an entry function with the values that `arguments` point at,
/// and returns false if the program lacks that function.
extern "C" [[gnu::weak]] bool gridmark_enter(unsigned number, const void* const* arguments);

namespace gridmark::client {
namespace {

/// No machine has this much memory, so a program that asks for it has a wrong size.
constexpr std::size_t kImpossibleBytes = std::size_t{1} << 40;

std::atomic<std::uint64_t> refused_allocations = 0;

void* counting_refusal(void* memory, std::size_t bytes) {
  if (memory != nullptr || bytes == 0) return memory;
  if (refused_allocations++ == 0 && is_whole_program() && bytes < kImpossibleBytes)
    report_denied("this much host memory");
  return memory;
}

/// The C and C++ libraries open a few files by themselves, which the program is not to blame for. If the system call
/// that the sandbox trapped looks for such a file, this makes the call fail with ENOENT and returns true.
bool answer_library_lookup(int syscall_number, mcontext_t& context) {
  const bool from_folder = syscall_number == SYS_openat || syscall_number == SYS_newfstatat;
#if defined(__x86_64__)
  if (!from_folder && syscall_number != SYS_open && syscall_number != SYS_stat) return false;
  const auto path_argument = context.gregs[from_folder ? REG_RSI : REG_RDI];
  auto& result = context.gregs[REG_RAX];
#elif defined(__aarch64__)
  if (!from_folder) return false;
  const auto path_argument = context.regs[1];
  auto& result = context.regs[0];
#endif
  if (path_argument == 0) return false;
  const std::string_view path = from_bits<const char*>(path_argument);
  constexpr std::array kLookups{"/etc/localtime", "/usr/share/zoneinfo",     "/usr/share/locale", "/usr/lib/locale",
                                "/proc/sys/vm/",  "/sys/devices/system/cpu", "/proc/stat",        "/proc/cpuinfo",
                                "/proc/meminfo",  "/sys/kernel/mm/"};
  const auto starts_path = [&](std::string_view prefix) { return path.substr(0, prefix.size()) == prefix; };
  if (std::none_of(kLookups.begin(), kLookups.end(), starts_path)) return false;
  result = -ENOENT;
  return true;
}

void on_signal(int signal, siginfo_t* info, void* context) {
  if (signal == SIGSYS && answer_library_lookup(info->si_syscall, static_cast<ucontext_t*>(context)->uc_mcontext))
    return;
  if (signal == SIGSEGV && open_mirror_at(address_of(info->si_addr))) return;
  const std::uint64_t detail = signal == SIGSYS ? info->si_syscall : address_of(info->si_addr);
  Api("signal", unwound_stack()).leave(call::Signalled{static_cast<std::uint64_t>(signal), detail});
}

void on_exit_call() {
  std::fflush(nullptr);
  Api("exit", unwound_stack()).leave(call::Exited{});
}

[[noreturn]] void finish(int exit_status) {
  retire_all_copies();
  std::fflush(nullptr);
  report_kept_memory();
  Api("return").leave(call::Finish{refused_allocations, exit_status});
}

/// Runs before the program's static objects are constructed.
[[gnu::constructor(101)]] void prepare() {
  static std::array<std::byte, 256 << 10> signal_stack;
  const stack_t alternate{signal_stack.data(), 0, signal_stack.size()};
  sigaltstack(&alternate, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGXCPU})
    sigaction(signal, &action, nullptr);
  // Copies tell host from device by address. A real card's memory is mapped in the server's process, at addresses that
  // mmap could hand out again in this one. So malloc must use only the heap, which lies far below them.
  mallopt(M_MMAP_MAX, 0);
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  start_info();
  if (!is_whole_program()) return;
  prepare_surroundings();
  // This is the first handler, so it runs last, after the static objects are destroyed.
  on_exit([](int status, void* /*unused*/) { finish(status); }, nullptr);
}

}  // namespace

bool is_whole_program() { return gridmark_enter == nullptr; }

}  // namespace gridmark::client

using namespace gridmark;
using namespace gridmark::client;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern "C" {

int __wrap_main() {
  std::atexit(on_exit_call);
  const EntryArguments arguments;
  if (!gridmark_enter(start_info().entry_number, arguments.pointers())) Api("start").leave(call::NoEntry{});
  arguments.store();
  finish(0);
}

// Failed allocations are counted, since a program that returns early on one would seem to give a wrong result.
void* __real_malloc(std::size_t bytes);
void* __real_calloc(std::size_t count, std::size_t bytes);
void* __real_realloc(void* memory, std::size_t bytes);
void* __real_aligned_alloc(std::size_t alignment, std::size_t bytes);
int __real_posix_memalign(void** memory, std::size_t alignment, std::size_t bytes);

void* __wrap_malloc(std::size_t bytes) { return counting_refusal(__real_malloc(bytes), bytes); }
void* __wrap_calloc(std::size_t count, std::size_t bytes) {
  return counting_refusal(__real_calloc(count, bytes), bytes);
}
void* __wrap_realloc(void* memory, std::size_t bytes) {
  if (is_in_callback())
    touch_callback_memory({address_of(memory), malloc_usable_size(memory)}, call::Touch::free, Accessor::library);
  return counting_refusal(__real_realloc(memory, bytes), bytes);
}
void* __wrap_aligned_alloc(std::size_t alignment, std::size_t bytes) {
  return counting_refusal(__real_aligned_alloc(alignment, bytes), bytes);
}
int __wrap_posix_memalign(void** memory, std::size_t alignment, std::size_t bytes) {
  const int error = __real_posix_memalign(memory, alignment, bytes);
  if (error == ENOMEM) counting_refusal(nullptr, bytes);
  return error;
}

void __wrap_abort() { Api("abort", unwound_stack()).leave(call::Signalled{SIGABRT, 0}); }

int __real_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*), void* data);
int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*), void* data) {
  if (!is_whole_program()) Api("pthread_create", unwound_stack()).cannot_run("host code that starts threads");
  note_signal();
  return __real_pthread_create(thread, attributes, function, data);
}

// Before g++ 12, std::random_device opens /dev/urandom on some processors. The linker sends its members here.
void __wrap__ZNSt13random_device7_M_initERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE() {}
void __wrap__ZNSt13random_device7_M_finiEv() {}
double __wrap__ZNKSt13random_device13_M_getentropyEv() { return 32; }
unsigned __wrap__ZNSt13random_device9_M_getvalEv() {
  if (is_whole_program()) return repeatable_random();
  unsigned value = 0;
  syscall(SYS_getrandom, &value, sizeof value, 0);
  return value;
}
}
// NOLINTEND(bugprone-reserved-identifier)
