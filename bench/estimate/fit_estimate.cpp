// Scores the estimate against measured times. With --fit, it first fits the model's constants to the kernels that are
// not held out, and prints them for grader/profile/model_constants.h.
//
//   fit_estimate [--fit] [--list] COUNTS.jsonl CARD.csv...
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "evidence/workload_profile_json.h"
#include "profile/estimate.h"
#include "support/files.h"
#include "support/text.h"

namespace {

using namespace gridmark;

struct Timed {
  std::string kernel;  ///< LAB/NAME
  bool is_held_out;
  WorkloadProfile counts;
  const CardModel* card;
  double ms;

  std::string lab() const { return kernel.substr(0, kernel.find('/')); }
  /// It came from a folder that was given with --extra.
  bool is_extra() const { return contains(kernel, "/extra "); }
};

#define CONSTANT(name) std::pair(#name, &ModelConstants::name)
constexpr std::array kConstants{CONSTANT(dram_efficiency),
                                CONSTANT(copy_efficiency),
                                CONSTANT(read_stretch_bytes),
                                CONSTANT(write_stretch_bytes),
                                CONSTANT(l2_load_line_cycles),
                                CONSTANT(l2_store_line_cycles),
                                CONSTANT(l2_store_sector_cycles),
                                CONSTANT(l2_partial_sector_cycles),
                                CONSTANT(port_sector_cycles),
                                CONSTANT(atomic_turn_cycles),
                                CONSTANT(tag_cycles),

                                CONSTANT(texture_cycles),
                                CONSTANT(issue_overhead),
                                CONSTANT(l2_latency_cycles),
                                CONSTANT(dram_latency_cycles),
                                CONSTANT(block_latency_cycles),
                                CONSTANT(block_start_cycles),
                                CONSTANT(overlap_power),
                                CONSTANT(overlap_per_block)};

std::vector<Timed> read_times(const fs::path& counts, const fs::path& times) {
  std::map<std::string, double> measured;
  for (const std::string& row : split(read_file(times), '\n')) {
    const std::vector<std::string> cells = split(row, ',');
    if (cells.size() == 2 && cells[1] != "ms") measured[cells[0]] = std::stod(cells[1]);
  }
  std::vector<Timed> all;
  for (const std::string& line : split(read_file(counts), '\n')) {
    if (line.empty()) continue;
    const nlohmann::json entry = nlohmann::json::parse(line);
    const std::string kernel = entry["kernel"];
    if (!measured.contains(kernel)) continue;
    // A kernel with no counts is estimated at 0, and so counts as a miss.
    all.push_back({kernel, entry["held_out"],
                   entry["counts"].is_null() ? WorkloadProfile() : entry["counts"].get<WorkloadProfile>(),
                   &card_model(times.stem()), measured[kernel]});
  }
  return all;
}

double estimate_of(const Timed& timed, const ModelConstants& model) {
  return estimate_time(timed.counts, *timed.card, model).ms;
}

/// Small errors count as squares, and large ones only in proportion, so that a few odd kernels do not decide.
double loss_of(const std::vector<Timed>& all, const ModelConstants& model) {
  constexpr double kSmallError = 0.15;
  double loss = 0;
  for (const Timed& timed : all) {
    if (!timed.is_held_out && !timed.counts.kernels.empty())
      loss += std::hypot(kSmallError, std::log(estimate_of(timed, model) / timed.ms));
  }
  return loss;
}

/// Tries each constant a step higher and lower, and shortens the step when that no longer helps.
ModelConstants fitted(const std::vector<Timed>& all) {
  constexpr double kLeastGain = 0.003;
  ModelConstants model;
  double loss = loss_of(all, model);
  for (const double step : {1.3, 1.1, 1.03, 1.01}) {
    for (bool has_gained = true; std::exchange(has_gained, false);) {
      for (const auto& [name, constant] : kConstants) {
        for (const double factor : {step, 1 / step}) {
          ModelConstants tried = model;
          tried.*constant *= factor;
          const double tried_loss = loss_of(all, tried);
          if (tried_loss > loss - kLeastGain) continue;
          model = tried;
          loss = tried_loss;
          has_gained = true;
        }
      }
    }
  }
  return model;
}

void print_score(const std::string& label, const std::vector<const Timed*>& set, const ModelConstants& model) {
  if (set.empty()) return;
  std::vector<double> estimates, errors;
  for (const Timed* timed : set)
    errors.push_back(std::abs(estimates.emplace_back(estimate_of(*timed, model)) / timed->ms - 1));
  int pairs = 0, ordered = 0;
  for (std::size_t slow = 0; slow < set.size(); ++slow) {
    for (std::size_t fast = 0; fast < set.size(); ++fast) {
      if (set[slow]->lab() != set[fast]->lab() || set[slow]->ms < 1.5 * set[fast]->ms) continue;
      ++pairs;
      ordered += estimates[slow] > estimates[fast] && estimates[fast] > 0 ? 1 : 0;
    }
  }
  std::ranges::sort(errors);
  std::cout << fmt::format(
      "{:16} {:3} kernels; error: median {:4.1f}%, ninth decile {:4.1f}%, worst {:3.0f}%; {} of {} pairs ordered\n",
      label, set.size(), 100 * errors[errors.size() / 2], 100 * errors[errors.size() * 9 / 10], 100 * errors.back(),
      ordered, pairs);
}

}  // namespace

int main(int count, char** arguments) try {
  std::vector<std::string> files(arguments + 1, arguments + count);
  const bool fits = std::erase(files, "--fit") > 0, lists = std::erase(files, "--list") > 0;
  if (files.size() < 2) throw std::runtime_error("usage: fit_estimate [--fit] [--list] COUNTS.jsonl CARD.csv...");
  std::vector<Timed> all;
  for (std::size_t i = 1; i < files.size(); ++i)
    std::ranges::move(read_times(files[0], files[i]), std::back_inserter(all));

  const ModelConstants model = fits ? fitted(all) : ModelConstants();
  for (const auto& [name, constant] : kConstants) {
    if (fits) std::cout << fmt::format("{} = {:.3g}\n", name, model.*constant);
  }
  std::map<std::string, std::vector<const Timed*>> sets;
  for (const Timed& timed : all) {
    const std::string set = fmt::format("{} {}", timed.card->id,
                                        timed.is_extra()    ? "extra"
                                        : timed.is_held_out ? "held out"
                                                            : "fitted");
    sets[set].push_back(&timed);
    if (lists)
      std::cout << fmt::format("{:14} {:64} {:9.3f} ms, estimated at {:.2f} times that\n", set, timed.kernel, timed.ms,
                               estimate_of(timed, model) / timed.ms);
  }
  for (const auto& [label, set] : sets) print_score(label, set, model);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
