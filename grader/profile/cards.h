// This layer turns a WorkloadProfile into an estimated time on a named card (estimate.h), and into advice (advice.h).
// Neither earns points. docs/profile.md describes the model.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace gridmark {

/// What a generation of multiprocessors can hold, and can do in one cycle.
struct Multiprocessor {
  int threads, blocks, shared_kb;
  double fp32_lanes, fp64_lanes;
  double tensor_multiply_adds;  ///< of halves, with sums in floats
  double l1_bytes;
};

/// A card, by its maker's figures.
struct CardModel {
  std::string_view id;    ///< as `--card` spells it
  std::string_view name;  ///< a part of what its driver calls it
  Multiprocessor each;
  int multiprocessors;
  double ghz, dram_gb_s, l2_mb;
  double l2_bytes;          ///< in one cycle
  bool is_checked = false;  ///< estimates have been compared with times that were measured on it
};

std::span<const CardModel> card_models();

/// Ignores case, spaces and hyphens. Throws SetupError.
const CardModel& card_model(const std::string& id);
/// The model of the card that a driver calls this. Null if there is none.
const CardModel* model_of_card(std::string_view driver_name);
const CardModel& default_card_model();

}  // namespace gridmark
