// The commands, each as a function of its options. Only command_line.cpp knows how they are spelt.
#pragma once

#include <optional>
#include <string>

#include "cli/console.h"
#include "examine/station.h"

namespace gridmark {

struct Context {
  Installation installation;
  Console& console;
};

/// What `check` and `grade` share.
struct GradingOptions {
  std::string lab;
  std::string rubric;
  std::optional<Backend> backend;
  int jobs = 1;
};

struct CheckOptions : GradingOptions {
  std::string file, json, html;
  bool all = false;
};

struct GradeOptions : GradingOptions {
  std::string submissions, out;
  bool no_sandbox = false;
};

struct BenchOptions {
  std::string lab, json, svg;
};

ExitCode run_check(const Context& context, const CheckOptions& options);
ExitCode run_grade(const Context& context, const GradeOptions& options);
ExitCode run_labs(const Context& context);
ExitCode run_doctor(const Context& context);
ExitCode run_validate(const Context& context, const GradingOptions& options);
ExitCode run_bench(const Context& context, const BenchOptions& options);

}  // namespace gridmark
