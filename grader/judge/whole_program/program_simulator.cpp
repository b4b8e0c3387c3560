#include "judge/whole_program/program_simulator.h"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/compile/warnings.h"
#include "cuda/protocol/environment.h"
#include "cuda/protocol/unit_symbol.h"
#include "cuda/ptx/link.h"
#include "cuda/server/host_run.h"
#include "cuda/sim/checks/fault_reporter.h"
#include "cuda/sim/checks/line_counter.h"
#include "cuda/sim/checks/race_checker.h"
#include "cuda/sim/checks/typical_accesses.h"
#include "judge/whole_program/unwritten_downloads.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::uint64_t kOutputMb = 16, kHostMemoryMb = 16 << 10, kMostProgramCalls = 20000000;
/// No card has more, so only an allocation with a wrong size is refused. The simulator's own limits are far lower.
constexpr std::uint64_t kLargestCardMb = 256 << 10;

std::vector<std::string> units_in(const fs::path& product) {
  std::vector<std::string> units = split(read_file(product), kEndOfUnit);
  units.pop_back();
  return units;
}

/// How many findings about safety a log has, and how grave they are.
std::size_t safety_weight(const FindingLog& log) {
  std::size_t weight = 0;
  for (const bool results_right : {false, true}) {
    for (const Finding& finding : log.settle(results_right))
      weight += concerns_safety(finding) ? (finding.severity == Severity::error ? 2 : 1) : 0;
  }
  return weight;
}

}  // namespace

/// One run. As an observer, it notes when findings come, and shows what kernels have printed when the host waits.
class ProgramSimulator::Run : public sim::Observer {
 public:
  Run(ProgramSimulator& program, const ProgramRunOptions& options)
      : program_(program),
        options_(options),
        locate_([&program](const CallStack& stack) { return program.line_of(stack); }),
        facts_{{program.source_, locate_}},
        image_(program.image(options.code, kPoison, options.on_line != nullptr)),
        device_(image_, program.resources_, device_options(), options.bound, kernel_output_) {
    set_interest({sim::SharedReads::none, false});
    output_.echo = options.echo;
    device_.follow_lines(options.on_line);
    device_.on_allocation = [this](const std::string& label) { facts_.names.add(label, stack_); };
    std::vector<sim::Observer*> observers{this};
    if (options.checks) observers.insert(observers.end(), {&faults_, &races_, &downloads_});
    if (options.counts) observers.insert(observers.end(), {&counter_, &accesses_});
    observers.insert(observers.end(), options.observers.begin(), options.observers.end());
    device_.watch(std::move(observers));
    if (options.twin_poison) {
      twin_.emplace(program.image(options.code, *options.twin_poison), program.resources_, device_options(),
                    options.bound, session_options(), kernel_output_);
    }
  }

  ProgramFacts to_end() && {
    const Invocation& invocation = program_.invocation_;
    const ScratchFolder scratch(invocation.files);
    const Surroundings around = surroundings(scratch);
    Session session(device_, image_.module(), session_options(), facts_.log);
    facts_.stop = run_host({.path = program_.build_.program(),
                            .cpu_seconds = invocation.host_seconds,
                            .memory_mb = kHostMemoryMb,
                            .isolate = program_.toolkit_.isolate,
                            .surroundings = &around},
                           session, output_);
    if (facts_.stop && facts_.stop->kind != FindingKind::resource_limit) show_kernel_output();
    facts_.is_stopped_in_callback = session.running_callback().has_value();
    if (options_.on_end) options_.on_end(scratch);
    facts_.end = device_.point();
    note_findings(facts_.stop ? facts_.end : sim::kEndOfRun);
    if (facts_.stop && concerns_safety(*facts_.stop)) facts_.findings_end = {facts_.end.first, facts_.end.second + 1};
    facts_.cut = device_.cut();
    facts_.instructions = device_.executed();
    facts_.output = output_.text();
    if (twin_) facts_.twin = twin_->agreement(facts_.stop);
    if (options_.counts) facts_.counters = counter_.lines();
    facts_.accesses = accesses_.costliest(facts_.counters);
    return std::move(facts_);
  }

  void on_command(const Command& command) override {
    note_findings(device_.point());
    const auto* const launch = std::get_if<call::Launch>(&command);
    if (launch != nullptr && launched_kernels_.insert(launch->kernel).second) facts_.last_new_kernel = device_.point();
    if (std::holds_alternative<call::Synchronize>(command) && !facts_.exit_status) show_kernel_output();
  }

  void on_block(const sim::Launch& /*launch*/) override {
    note_findings({device_.point().first, device_.point().second - 1});
  }
  void on_resume(const sim::Launch& /*launch*/) override {}

 private:
  sim::SimOptions device_options() const {
    return {.architecture = program_.build_.architecture, .schedule = options_.schedule};
  }

  SessionOptions session_options() const {
    return {.device_memory_mb = kLargestCardMb,
            .call_limit = kMostProgramCalls,
            .cuda_major = program_.toolkit_.nvcc.major(),
            .locate = locate_,
            .architecture = program_.build_.architecture,
            .records = false,
            .is_whole_program = true};
  }

  Surroundings surroundings(const ScratchFolder& scratch) {
    const Invocation& invocation = program_.invocation_;
    Surroundings around{
        .arguments = {"./" + fs::path(program_.source_.name).stem().string()},
        .environment = {fmt::format("{}={}", kStartTimeVariable, program_.start_time_),
                        "HOME=" + scratch.path().string(), "TMPDIR=" + scratch.path().string()},
        .readable = invocation.files.other_folders,
        .scratch = scratch.path(),
        .has_files = invocation.has_files,
        .input = invocation.input,
        .on_call = [this](const Message& message) { on_call(message); },
        .on_response = [this](const Message& message, Response& response) { on_response(message, response); }};
    around.arguments.insert(around.arguments.end(), invocation.arguments.begin(), invocation.arguments.end());
    around.readable.push_back(invocation.files.home);
    return around;
  }

  void on_call(const Message& message) {
    if (kernel_output_.text().size() == shown_bytes_) printing_stack_ = message.header.stack;
    stack_ = message.header.stack;
    if (twin_) twin_->on_call(message);
    if (std::holds_alternative<call::Launch>(message.call)) facts_.launched_after_denial = true;
    if (std::holds_alternative<call::Denied>(message.call)) {
      facts_.denial = {message.text(), locate_(stack_)};
      facts_.launched_after_denial = false;
    }
    if (const auto* finish = std::get_if<call::Finish>(&message.call)) {
      facts_.exit_status = static_cast<std::uint8_t>(finish->exit_status);
      if (kernel_output_.text().size() > shown_bytes_) report_unshown_output();
    }
  }

  void on_response(const Message& message, Response& response) {
    if (twin_) twin_->on_response(message, response);
    facts_.calls.add(message, response.reply);
    const bool is_failed_launch =
        std::holds_alternative<call::Launch>(message.call) && response.reply.error != CudaError::success;
    if (is_failed_launch && options_.line_of_hidden_failure == locate_(stack_))
      response.reply.error = CudaError::success;
  }

  /// As on a GPU, what kernels print appears only when the host waits.
  void show_kernel_output() {
    const std::size_t shown = std::exchange(shown_bytes_, kernel_output_.text().size());
    if (shown < shown_bytes_) output_.append(std::string_view(kernel_output_.text()).substr(shown));
  }

  void report_unshown_output() {
    show_kernel_output();
    facts_.log.add({FindingKind::api_error, SeverityRule::warning, locate_(printing_stack_), 0, "printf"}, 1, [] {
      return Wording{"the program ends without waiting for this launch, so on a GPU what it prints may never appear",
                     "a launch returns before its kernel has run: call cudaDeviceSynchronize before main() returns"};
    });
  }

  void note_findings(sim::RunPoint now) {
    if (std::exchange(revision_, facts_.log.revision()) == facts_.log.revision()) return;
    const std::size_t weight = safety_weight(facts_.log);
    if (std::exchange(weight_, weight) != weight) facts_.findings_end = now;
  }

  ProgramSimulator& program_;
  const ProgramRunOptions& options_;
  Locator locate_;
  ProgramFacts facts_;
  PrintedOutput output_{kOutputMb << 20, kOutputMb}, kernel_output_{kOutputMb << 20, kOutputMb};
  sim::FaultReporter faults_{facts_.log};
  sim::RaceChecker races_{facts_.log};
  UnwrittenDownloads downloads_{facts_.download_log, [this] { return locate_(stack_); }};
  sim::LineCounter counter_;
  sim::TypicalAccesses accesses_;
  sim::Image& image_;
  sim::BoundedDevice device_;
  std::optional<TwinSession> twin_;
  std::set<std::uint64_t> launched_kernels_;
  CallStack stack_{};           ///< of the call that is being carried out
  CallStack printing_stack_{};  ///< of the first launch whose output has not been shown
  std::size_t shown_bytes_ = 0, weight_ = 0;
  std::uint64_t revision_ = 0;
};

ProgramSimulator::ProgramSimulator(const Toolkit& toolkit, Build build, const Source& source, Invocation invocation)
    : toolkit_(toolkit),
      build_(std::move(build)),
      source_(source),
      invocation_(std::move(invocation)),
      lines_(toolkit, build_) {
  const std::vector<std::string> reports = units_in(build_.resource_report());
  for (std::size_t unit = 0; unit < reports.size(); ++unit) {
    for (const auto& [symbol, resources] : read_resource_report(reports[unit]))
      resources_[unit_symbol(symbol, unit)] = resources;
  }
}

std::vector<CompilerWarning> ProgramSimulator::compiler_warnings() const {
  return gridmark::compiler_warnings(read_file(build_.warnings()), source_);
}

sim::Image& ProgramSimulator::image(Code code, std::uint8_t poison, bool is_traced) {
  const std::tuple key{code, poison, is_traced};
  if (const auto known = images_.find(key); known != images_.end()) return known->second;
  std::vector<ptx::Module> modules;
  for (const std::string& text : units_in(build_.ptx(code))) modules.push_back(ptx::parse(text, build_.lines()));
  return images_.try_emplace(key, ptx::link(std::move(modules)), read_file(build_.code()), poison, is_traced)
      .first->second;
}

ProgramFacts ProgramSimulator::run(const ProgramRunOptions& options) { return Run(*this, options).to_end(); }

}  // namespace gridmark
