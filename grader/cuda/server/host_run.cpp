#include "cuda/server/host_run.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "support/sandbox/process.h"
#include "support/sandbox/syscall_filter.h"

namespace gridmark {
namespace {

/// The limit on processor time ends a busy program. A sleeping one is ended after this many times as long.
constexpr int kPatience = 4;
/// Each time that the server has waited this long, it looks whether the program is asleep.
constexpr std::chrono::milliseconds kSleepSample(50);

/// The server's ends of the program's channel and output. Time that the program spends waiting for a processor does
/// not count against it.
class HostLink {
 public:
  HostLink(const Process& process, Descriptor channel, Descriptor printed, PrintedOutput& output,
           std::chrono::seconds patience, const std::string& caller)
      : process_(process),
        channel_(std::move(channel)),
        printed_(std::move(printed)),
        output_(output),
        caller_(caller),
        patience_(patience),
        buffer_(256 << 10) {}

  bool read(std::span<std::byte> into) {
    while (!into.empty()) {
      if (start_ == end_ && !refill()) return false;
      const std::size_t count = std::min(into.size(), end_ - start_);
      std::memcpy(into.data(), &buffer_[start_], count);
      start_ += count;
      into = into.subspan(count);
    }
    return true;
  }

  /// If the program has ended, this does nothing; the next read notices.
  void write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      const ssize_t sent = send(channel_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      if (sent < 0 && errno != EAGAIN && errno != EINTR) return;
      if (sent < 0) wait(POLLOUT);
      if (sent > 0) bytes = bytes.subspan(sent);
    }
  }

  void drain_output() {
    std::array<char, 16384> chunk;
    while (printed_) {
      const ssize_t got = recv(printed_.get(), chunk.data(), chunk.size(), MSG_DONTWAIT);
      if (got < 0) return;
      if (got == 0) printed_ = {};
      output_.append({chunk.data(), static_cast<std::size_t>(got)});
    }
  }

 private:
  void wait(short event) {
    std::array<pollfd, 2> watched{};
    while (watched[0].revents == 0) {
      if (patience_ <= Clock::duration::zero()) {
        throw Stopped(FindingKind::timeout, 0,
                      {"the host code was still waiting at its time limit",
                       caller_ + "'s function must not sleep, or wait for input"});
      }
      watched = {{{channel_.get(), event, 0}, {printed_.get(), POLLIN, 0}}};
      const auto start = Clock::now();
      const auto wait_ms = std::chrono::ceil<std::chrono::milliseconds>(until_sample_).count();
      const bool silent = poll(watched.data(), watched.size(), static_cast<int>(wait_ms)) == 0;
      until_sample_ = std::max(until_sample_ - (Clock::now() - start), Clock::duration::zero());
      if (silent) {
        until_sample_ = kSleepSample;
        if (process_.is_asleep()) patience_ -= kSleepSample;
      }
      if (watched[1].revents != 0) drain_output();
    }
  }

  bool refill() {
    wait(POLLIN);
    const ssize_t got = recv(channel_.get(), buffer_.data(), buffer_.size(), 0);
    drain_output();  // whatever was printed before these messages were sent
    start_ = 0;
    end_ = std::max<ssize_t>(got, 0);
    return got > 0;
  }

  const Process& process_;
  Descriptor channel_, printed_;
  PrintedOutput& output_;
  const std::string& caller_;
  Clock::duration patience_, until_sample_ = kSleepSample;
  std::vector<std::byte> buffer_;
  std::size_t start_ = 0, end_ = 0;
};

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

void serve(const HostProgram& program, const SandboxPolicy& policy, Session& session, PrintedOutput& output) {
  auto [channel, their_channel] = socket_pair();
  auto [printed, their_output] = socket_pair();
  Process process({.arguments = {program.path},
                   .environment = std::vector<std::string>{},
                   .output_fd = their_output.get(),
                   .channel_fd = their_channel.get(),
                   .sandbox = policy});
  their_channel = {};
  their_output = {};
  HostLink link(process, std::move(channel), std::move(printed), output,
                std::chrono::seconds(kPatience * program.cpu_seconds), session.caller());
  const ByteSource source = [&](std::span<std::byte> into) { return link.read(into); };

  Message message;
  for (bool started = false; !session.finished(); started = true) {
    const bool more = read_message(source, session.payload_limit(), message);
    if (!more) explain_silence(process, program, started, session.caller());
    const Response response = session.handle(message);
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
                     caller + "'s arrays are on the device: reach them from a kernel, or with cudaMemcpy");
      return crash("dies of a bad memory access",
                   "look for a null or stale pointer, an index past a host array, or a huge array on the stack");
    case SIGFPE: return crash("divides an integer by zero", "check each divisor at the smallest sizes");
    case SIGABRT:
      return crash("aborts", "look for a failed assert or an uncaught exception; what it printed says which");
    default:
      return crash(fmt::format("dies of signal {}", signal), "look for a function that does not return its value");
  }
}

std::optional<Finding> run_host(const HostProgram& program, Session& session, PrintedOutput& output) {
  const SandboxPolicy policy{.syscalls = SyscallPolicy::untrusted,
                             .readable = {program.path},
                             .memory_bytes = program.memory_mb << 20,
                             .cpu_seconds = program.cpu_seconds,
                             .isolate = program.isolate,
                             .filter_syscalls = program.filter_syscalls};
  const InheritedLimits inherited = inherited_limits(policy);
  try {
    serve(program, policy, session, output);
  } catch (const Stopped& stopped) {
    const FindingKind kind = stopped.finding.kind;
    if (kind == FindingKind::timeout) rule_out(program, inherited.cpu);
    if (kind == FindingKind::crash || kind == FindingKind::resource_limit) rule_out(program, inherited.memory);
    if (kind == FindingKind::crash) rule_out(program, inherited.stack);
    return stopped.finding;
  }
  if (session.was_refused_host_memory()) rule_out(program, inherited.memory);
  return std::nullopt;
}

}  // namespace gridmark
