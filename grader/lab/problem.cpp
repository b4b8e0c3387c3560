#include "lab/problem.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "lab/crash_guard.h"
#include "lab/readable_inputs.h"
#include "support/errors.h"

namespace gridmark {
namespace {

/// A sample may read millions of elements, so their type is looked at only once.
decltype(oracle::Input::make) reader_of(const InputArray& array) {
  return with_type(array.random.type, []<class T>(T /*zero*/) -> decltype(oracle::Input::make) {
    return [](const void* source, long index) {
      const auto& [random, stored] = *static_cast<const InputArray*>(source);
      return static_cast<double>(stored ? reinterpret_cast<const T*>(stored->bytes.data())[index]
                                        : random.at<T>(index));
    };
  });
}

}  // namespace

OracleLibrary::OracleLibrary(const fs::path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr) throw SetupError(std::string("cannot load the lab's oracle: ") + dlerror());
  handle_.reset(handle, dlclose);
  functions_ = static_cast<const oracle::Oracle*>(dlsym(handle, "gridmark_oracle"));
  if (functions_ == nullptr || functions_->version != 2)
    throw SetupError("the lab's oracle.cpp must define `gridmark_oracle`, version 2");
}

Problem::Problem(const Lab& lab, const OracleLibrary& oracle, const Case& c, const Values& values)
    : BasicProblem(with_input_style(function_of(lab, c).arguments_for(c.start), values, c.inputs), oracle.functions(),
                   values, {function_of(lab, c).name, c.start, function_of(lab, c).start_names()}),
      lab(lab),
      function(function_of(lab, c)),
      input_style(c.inputs) {
  for (const Argument& argument : arguments) {
    const bool is_checked = argument.matching.method == Matching::Method::checker;
    if (argument.is_result() && (is_checked ? !has_checker() : oracle_.solve == nullptr))
      throw SetupError(
          described(fmt::format("has no `{}`, which `{}` needs", is_checked ? "check" : "solve", argument.name)));
  }
}

std::string Problem::described(const std::string& what) const {
  return fmt::format("at {}, the oracle of {} {}; see {}", function.size_name(values), lab.id, what,
                     (lab.folder / "oracle.cpp").string());
}

void Problem::fail(const std::string& what) const { throw SetupError(described(what)); }

void Problem::guard(const char* name, const std::function<void()>& call) const {
  const std::optional<std::string> crash = crash_of(call);
  if (!crash) return;
  const bool is_misuse = mistake_.text[0] != '\0';
  const std::string what = fmt::format("fails in `{}`: it {}", name, is_misuse ? mistake_.text : crash->c_str());
  if (!is_misuse && name == std::string_view("check")) throw std::runtime_error(described(what));
  fail(what);
}

Inputs Problem::kept_inputs(std::uint64_t seed) const {
  if (!kept_ || kept_->first != seed) kept_ = {seed, inputs(seed)};
  return kept_->second;
}

std::optional<double> Problem::sample_work() const {
  // A sample is a double, and stands alone.
  const auto rules_out = [](const Argument& a) {
    return !a.matching.is_elementwise() || (a.is_array() && is_integer(a.type) && bytes_of(a.type) == 8);
  };
  if (oracle_.sample == nullptr || std::ranges::any_of(arguments, rules_out)) return std::nullopt;
  double work = 1;
  const OracleCall call(*this, 1);
  if (oracle_.sample_work != nullptr) guard("sample_work", [&] { work = oracle_.sample_work(call.problem); });
  return work;
}

double Problem::sample(std::size_t argument, std::uint64_t index, const Inputs& inputs) const {
  std::vector<oracle::Input> readers;
  for (const InputArray& array : inputs.arrays) readers.push_back({reader_of(array), &array});
  return sample(argument, index, inputs.magnitude, readers);
}

double Problem::sample(std::size_t argument, std::uint64_t index, double magnitude,
                       const std::vector<oracle::Input>& readers) const {
  const OracleCall call(*this, magnitude);
  double value = 0;
  guard("sample", [&] {
    value = oracle_.sample({call.problem, readers.data()}, arguments[argument].name.c_str(), static_cast<long>(index));
  });
  return value;
}

std::uint64_t case_seed(std::uint64_t rubric_seed, const std::string& case_name, int round) {
  std::uint64_t seed = mix_bits(rubric_seed + 1);
  for (const unsigned char letter : case_name) seed = mix_bits(seed + letter);
  return mix_bits(seed + round);
}

}  // namespace gridmark
