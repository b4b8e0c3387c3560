#include "lab/problem.h"

#include <dlfcn.h>

#include "support/errors.h"

namespace gridmark {

OracleLibrary::OracleLibrary(const fs::path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr) throw SetupError(std::string("cannot load the lab's oracle: ") + dlerror());
  handle_.reset(handle, dlclose);
  functions_ = static_cast<const oracle::Oracle*>(dlsym(handle, "gridmark_oracle"));
  if (functions_ == nullptr || functions_->version != 2)
    throw SetupError("the lab's oracle.cpp must define `gridmark_oracle`, version 2");
}

Arrays Problem::starting_values(std::uint64_t seed) const {
  if (std::optional<Arrays> arrays = try_starting_values(seed)) return std::move(*arrays);
  throw SetupError("the oracle of " + lab.id + " has no start named `" + start + "`");
}

std::optional<double> Problem::sample_work() const {
  if (oracle_.sample == nullptr) return std::nullopt;
  return oracle_.sample_work == nullptr ? 1 : call_oracle(oracle_.sample_work);
}

double Problem::sample(std::size_t argument, std::uint64_t index, std::uint64_t seed) const {
  std::vector<RandomArray> arrays(values.size());
  std::vector<oracle::Input> inputs(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    arrays[i] = random_array(i, seed);
    inputs[i] = {[](const void* array, long at) { return static_cast<const RandomArray*>(array)->at(at); }, &arrays[i]};
  }
  return call_oracle([&](const oracle::Problem& problem) {
    return oracle_.sample({problem, inputs.data()}, lab.arguments[argument].name.c_str(), static_cast<long>(index));
  });
}

std::uint64_t case_seed(std::uint64_t rubric_seed, const std::string& case_name, int round) {
  std::uint64_t seed = mix_bits(rubric_seed + 1);
  for (const unsigned char letter : case_name) seed = mix_bits(seed + letter);
  return mix_bits(seed + round);
}

}  // namespace gridmark
