#include "cuda/server/host_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "cuda/server/host_link.h"
#include "support/sandbox/syscall_filter.h"

namespace gridmark {
namespace {

/// The limit on processor time ends a busy program. A sleeping one is ended after this many times as long.
constexpr int kPatience = 4;
constexpr std::uint64_t kLargestScratchFile = 1 << 30;

/// The signals that a program's own instructions raise. It cannot send any.
bool is_self_inflicted(int signal) {
  constexpr std::array kSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGXCPU, SIGXFSZ, SIGPIPE};
  return std::ranges::count(kSignals, signal) > 0;
}

/// Throws the reason why the program closed its channel without a last message.
[[noreturn]] void explain_silence(Process& process, const HostProgram& program, bool started,
                                  const std::string& caller) {
  const ExitStatus status = process.stop(std::chrono::seconds(1));
  if (status.signal == SIGKILL && status.cpu_seconds >= program.cpu_seconds)
    throw host_death(SIGXCPU, std::nullopt, false, caller);
  if (status.signal != 0 && !is_self_inflicted(status.signal))
    throw std::runtime_error(
        fmt::format("{}'s process was ended from outside, by signal {}", program.name, status.signal));
  if (!started && status.signal == SIGSEGV) {
    throw Stopped(FindingKind::resource_limit, 0,
                  {"its static arrays are past the limit of host memory", "allocate what the size needs instead"});
  }
  if (!started) throw std::runtime_error(program.name + "'s process did not start in its sandbox");
  if (status.signal != 0) throw host_death(status.signal, std::nullopt, false, caller);
  throw Stopped(
      FindingKind::crash, 0,
      {"the host code ends its process before " + caller + "'s function returns", "return from the function instead"});
}

/// Throws if the program may have ended as it did only because of a limit that gridmark inherited.
void rule_out(const HostProgram& program, const std::string& inherited_limit) {
  if (inherited_limit.empty()) return;
  throw std::runtime_error(fmt::format(
      "{} may have run into `{}`, which gridmark inherited and is below {}; run it from a shell without that",
      program.name, inherited_limit, program.limit_name));
}

/// A whole program that calls _exit says nothing first, so this makes its last message for it.
bool has_exited(Process& process, Message& message) {
  const ExitStatus status = process.stop(std::chrono::seconds(1));
  message = {.call = call::Finish{0, status.code}};
  return status.signal == 0;
}

SandboxPolicy policy_of(const HostProgram& program) {
  SandboxPolicy policy{.syscalls = SyscallPolicy::untrusted,
                       .readable = {program.path},
                       .memory_bytes = program.memory_mb << 20,
                       .cpu_seconds = program.cpu_seconds,
                       .isolate = program.isolate,
                       .filter_syscalls = program.filter_syscalls};
  if (program.surroundings == nullptr) return policy;
  policy.syscalls = program.surroundings->has_files ? SyscallPolicy::with_files : SyscallPolicy::threaded;
  policy.readable.insert(policy.readable.end(), {"/dev/urandom", "/dev/random", "/dev/zero", "/etc/localtime"});
  std::ranges::copy(program.surroundings->readable, std::back_inserter(policy.readable));
  policy.writable = {program.surroundings->scratch, "/dev/null"};
  policy.file_bytes = kLargestScratchFile;
  return policy;
}

void serve(const HostProgram& program, const SandboxPolicy& policy, Session& session, PrintedOutput& output) {
  const Surroundings* const around = program.surroundings;
  HostLink::Ends ours, theirs;
  std::tie(ours.channel, theirs.channel) = socket_pair();
  std::tie(ours.printed, theirs.printed) = socket_pair();
  if (around != nullptr) std::tie(ours.fed, theirs.fed) = socket_pair();
  ProcessSpec spec{.arguments = {program.path},
                   .environment = std::vector<std::string>{},
                   .output_fd = theirs.printed.get(),
                   .channel_fd = theirs.channel.get(),
                   .input_fd = theirs.fed.get(),
                   .sandbox = policy};
  if (around != nullptr) {
    spec.program = program.path;
    spec.arguments = around->arguments;
    spec.environment = around->environment;
    spec.folder = around->scratch;
  }
  Process process(spec);
  theirs = {};
  HostLink link(process, std::move(ours), output, around != nullptr ? around->input : nullptr,
                std::chrono::seconds(kPatience * program.cpu_seconds), session.caller());
  const ByteSource source = [&](std::span<std::byte> into) { return link.read(into); };

  Message message;
  for (bool started = false; !session.finished(); started = true) {
    const bool more = read_message(source, session.payload_limit(), message) ||
                      (around != nullptr && started && has_exited(process, message));
    if (!more) explain_silence(process, program, started, session.caller());
    if (around != nullptr) around->on_call(message);
    Response response = session.handle(message);
    if (around != nullptr && around->on_response) around->on_response(message, response);
    if (message.header.wants_reply == 0) continue;
    link.write(std::as_bytes(std::span(&response.reply, 1)));
    link.write(response.payload);
  }
}

}  // namespace

Stopped host_death(int signal, std::optional<std::uint64_t> detail, bool at_device_memory, const std::string& caller) {
  const auto crash = [&](const std::string& what, const std::string& help) {
    return Stopped(FindingKind::crash, 0, {"the host code " + what, help});
  };
  switch (signal) {
    case SIGSYS:
      return {FindingKind::forbidden,
              0,
              {"the host code reaches for files, the network or other processes" +
                   (detail ? fmt::format(" (system call {})", syscall_name(static_cast<int>(*detail))) : ""),
               caller + "'s function may compute and print, and nothing else; move the rest into your own main()"}};
    case SIGXCPU:
      return {FindingKind::timeout,
              0,
              {"the host code was still running at its time limit", "look for a host loop that never ends"}};
    case SIGSEGV:
    case SIGBUS:
      if (at_device_memory)
        return crash("reads or writes device memory directly",
                     "that array is on the device: reach it from a kernel, or with cudaMemcpy");
      return crash("dies of a bad memory access",
                   "look for a null or stale pointer, an index past a host array, or a huge array on the stack");
    case SIGXFSZ:
      return {FindingKind::resource_limit, 0, {"the host code writes past the limit of a file's size", "write less"}};
    case SIGFPE: return crash("divides an integer by zero", "check each divisor at the smallest sizes");
    case SIGABRT:
      return crash("aborts", "look for a failed assert or an uncaught exception; what it printed says which");
    default:
      return crash(fmt::format("dies of signal {}", signal), "look for a function that does not return its value");
  }
}

std::optional<Finding> run_host(const HostProgram& program, Session& session, PrintedOutput& output) {
  const SandboxPolicy policy = policy_of(program);
  const InheritedLimits inherited = inherited_limits(policy);
  try {
    serve(program, policy, session, output);
  } catch (const Stopped& stopped) {
    const FindingKind kind = stopped.finding.kind;
    if (kind == FindingKind::timeout) rule_out(program, inherited.cpu);
    if (kind == FindingKind::crash || kind == FindingKind::resource_limit) rule_out(program, inherited.memory);
    if (kind == FindingKind::crash) rule_out(program, inherited.stack);
    if (const std::optional<int> line = session.running_callback(); line && kind == FindingKind::timeout)
      return unsupported_finding(
          "a callback that does not end by itself, such as one that waits for the thread that queued it", *line);
    return stopped.finding;
  }
  if (session.was_refused_host_memory()) rule_out(program, inherited.memory);
  return std::nullopt;
}

}  // namespace gridmark
