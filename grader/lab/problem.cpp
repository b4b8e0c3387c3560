#include "lab/problem.h"

#include <dlfcn.h>

#include <algorithm>
#include <cmath>

#include "lab/random_values.h"
#include "labs/oracle.h"
#include "support/errors.h"

namespace gridmark {
namespace {

template <class Use>
auto with_type(ElementType type, Use use) {
  if (type == ElementType::int32) return use(std::int32_t{});
  return type == ElementType::float32 ? use(float{}) : use(double{});
}

double rounded(double value, ElementType type) {
  return with_type(type, [&]<class T>(T) { return static_cast<double>(static_cast<T>(value)); });
}

Values rounded(const Lab& lab, Values values) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = rounded(values[i], lab.arguments[i].type);
  return values;
}

/// Calls `use` with the problem as an oracle sees it. `arrays` may be empty.
template <class Use>
auto as_oracle_sees(const Problem& problem, Arrays& arrays, double magnitude, Use use) {
  std::vector<oracle::Argument> arguments;
  for (std::size_t i = 0; i < problem.values.size(); ++i) {
    arguments.push_back(
        {problem.lab.arguments[i].name.c_str(), problem.values[i], arrays.empty() ? nullptr : arrays[i].data()});
  }
  return use(oracle::Problem{arguments.data(), arguments.size(), magnitude});
}

double magnitude_of(const Arrays& arrays) {
  double magnitude = 1;
  for (const auto& array : arrays) {
    for (const double value : array) magnitude = std::max(magnitude, std::fabs(value));
  }
  return magnitude;
}

/// One array's stretch of the sequence of random values.
struct RandomArray {
  ElementType type;
  std::uint64_t seed, first_position;

  double at(std::uint64_t index) const {
    const std::uint64_t position = first_position + index;
    if (type == ElementType::int32) return random_int(seed, position);
    return type == ElementType::float32 ? random_float(seed, position) : random_double(seed, position);
  }
};

}  // namespace

OracleLibrary::OracleLibrary(const fs::path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr) throw SetupError(std::string("cannot load the lab's oracle: ") + dlerror());
  handle_.reset(handle, dlclose);
  functions_ = static_cast<const oracle::Oracle*>(dlsym(handle, "gridmark_oracle"));
  if (functions_ == nullptr || functions_->version < 1 || functions_->version > 2)
    throw SetupError("the lab's oracle.cpp must define `gridmark_oracle`, version 1 or 2");
}

Problem::Problem(const Lab& lab, const OracleLibrary& oracle, Values values, std::string start)
    : lab(lab), values(rounded(lab, std::move(values))), start(std::move(start)), oracle_(oracle.functions()) {}

std::uint64_t Problem::total_bytes() const {
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < values.size(); ++i) total += bytes(i);
  return total;
}

std::uint64_t Problem::first_position(std::size_t argument) const {
  std::uint64_t position = 0;
  for (std::size_t i = 0; i < argument; ++i) position += elements(i);
  return position;
}

Arrays Problem::starting_values(std::uint64_t seed) const {
  Arrays arrays;
  for (std::size_t i = 0; i < values.size(); ++i) arrays.emplace_back(elements(i));
  if (!start.empty() && !as_oracle_sees(*this, arrays, 1, [&](const auto& p) {
        return oracle_.start != nullptr && oracle_.start(p, start.c_str());
      })) {
    throw SetupError("the oracle of " + lab.id + " has no start named `" + start + "`");
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!lab.arguments[i].is_filled()) continue;
    const RandomArray random{lab.arguments[i].type, seed, first_position(i)};
    std::uint64_t index = 0;
    for (double& value : arrays[i]) value = start.empty() ? random.at(index++) : rounded(value, random.type);
  }
  return arrays;
}

Arrays Problem::solve(Arrays arrays) const {
  as_oracle_sees(*this, arrays, magnitude_of(arrays), oracle_.solve);
  return arrays;
}

double Problem::error_unit(std::size_t argument, const Arrays& starting) const {
  if (oracle_.error_unit == nullptr) return 0;
  Arrays none;
  return as_oracle_sees(*this, none, magnitude_of(starting),
                        [&](const auto& p) { return oracle_.error_unit(p, lab.arguments[argument].name.c_str()); });
}

double Problem::random_value(std::size_t argument, std::uint64_t index, std::uint64_t seed) const {
  return RandomArray{lab.arguments[argument].type, seed, first_position(argument)}.at(index);
}

std::optional<double> Problem::sample_work() const {
  if (oracle_.version < 2 || oracle_.sample == nullptr) return std::nullopt;
  Arrays none;
  return oracle_.sample_work == nullptr ? 1 : as_oracle_sees(*this, none, 1, oracle_.sample_work);
}

double Problem::sample(std::size_t argument, std::uint64_t index, std::uint64_t seed) const {
  std::vector<RandomArray> arrays(values.size());
  std::vector<oracle::Input> inputs(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    arrays[i] = {lab.arguments[i].type, seed, first_position(i)};
    inputs[i] = {[](const void* array, long at) { return static_cast<const RandomArray*>(array)->at(at); }, &arrays[i]};
  }
  Arrays none;
  return as_oracle_sees(*this, none, 1, [&](const oracle::Problem& p) {
    return oracle_.sample({p, inputs.data()}, lab.arguments[argument].name.c_str(), static_cast<long>(index));
  });
}

std::vector<std::byte> encode(std::span<const double> values, ElementType type) {
  std::vector<std::byte> bytes(values.size() * bytes_of(type));
  with_type(type, [&]<class T>(T) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto value = static_cast<T>(values[i]);
      std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
    }
  });
  return bytes;
}

double decode(std::span<const std::byte> bytes, std::size_t index, ElementType type) {
  return with_type(type, [&]<class T>(T value) {
    std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
    return static_cast<double>(value);
  });
}

std::uint64_t case_seed(std::uint64_t rubric_seed, const std::string& case_name, int round) {
  std::uint64_t seed = mix_bits(rubric_seed + 1);
  for (const unsigned char letter : case_name) seed = mix_bits(seed + letter);
  return mix_bits(seed + round);
}

}  // namespace gridmark
