#include "judge/case/case_runner.h"

#include <fmt/format.h>

#include "judge/case/library_rule.h"

namespace gridmark {

CaseRunner::CaseRunner(const Assignment& assignment, const Build& build, const ptx::Module& module, Locator locate)
    : assignment_(assignment),
      output_(assignment.rubric.limits.kept_output_bytes, assignment.rubric.limits.output_mb),
      call_limit_(assignment.rubric.limits.calls),
      build_(build),
      module_(module),
      locate_(std::move(locate)) {}

SessionOptions CaseRunner::session_options(const Problem& problem, const CaseArrays& arrays) const {
  SessionOptions options{.arguments = arrays.arguments(),
                         .device_memory_mb = assignment_.rubric.limits.device_memory_mb,
                         .call_limit = call_limit_,
                         .cuda_major = assignment_.toolkit.nvcc.major(),
                         .locate = locate_,
                         .architecture = assignment_.rubric.architecture,
                         .caller = "the lab",
                         .records = records_,
                         .entry_number = variant_ * problem.lab.functions.size() +
                                         static_cast<std::size_t>(&problem.function - problem.lab.functions.data()),
                         .entry_signature = problem.function.signature()};
  for (std::size_t i = 0; i < problem.arguments.size(); ++i) {
    const Argument& argument = problem.arguments[i];
    if (argument.is_on_host())
      options.host_arguments[i] =
          argument.memory == Memory::pinned ? EntryArgument::Place::pinned : EntryArgument::Place::host;
  }
  return options;
}

HostProgram CaseRunner::host_program() const {
  const Limits& limits = assignment_.rubric.limits;
  return {build_.program(), limits.host_seconds, limits.host_memory_mb, assignment_.toolkit.isolate, true,
          "the submission", "the rubric's limit"};
}

Recording CaseRunner::rerun_host(const Problem& problem, const CaseArrays& arrays, ScriptedDevice::Alteration alter) {
  ScriptedDevice scripted(device(), recording, std::move(alter));
  SessionOptions options = session_options(problem, arrays);
  options.locate = [](const CallStack& /*stack*/) { return 0; };
  FindingLog ignored;
  PrintedOutput dropped(0, assignment_.rubric.limits.output_mb);
  Session session(scripted, module_, std::move(options), ignored);
  run_host(host_program(), session, dropped);
  return std::move(session.recording());
}

void CaseRunner::run(const Problem& problem, CaseArrays& arrays) {
  const Limits& limits = assignment_.rubric.limits;
  arrays.load();
  SessionOptions options = session_options(problem, arrays);
  options.on_call = on_call_;
  options.vet_kernel = [this](const ptx::Function& kernel, const CallStack& stack) {
    check_library_use(assignment_, build_, kernel, stack);
  };
  Session session(device(), module_, std::move(options), facts.log);
  start_watching();
  facts.stop = run_host(host_program(), session, output_);
  facts.output = (output_.text() + stop_watching()).substr(0, limits.kept_output_bytes);
  recording = std::move(session.recording());
  if (session.passed_memory_limit()) {
    facts.memory_limit = {
        .kind = FindingKind::resource_limit,
        .message = fmt::format("it needs more than the limit of {} MB of device memory", limits.device_memory_mb),
        .help = "allocate only what the size needs, and free it inside loops"};
  }
  if (!facts.stop) facts.comparison = arrays.compare();
}

}  // namespace gridmark
