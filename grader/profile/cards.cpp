#include "profile/cards.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cctype>
#include <vector>

#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr Multiprocessor kVolta{2048, 32, 96, 64, 32, 512, 128}, kTuring{1024, 16, 64, 64, 2, 512, 64},
    kA100{2048, 32, 164, 64, 32, 1024, 128}, kAmpere{1536, 16, 100, 128, 2, 512, 128},
    kAmpereGeForce{1536, 16, 100, 128, 2, 256, 128}, kAda{1536, 24, 100, 128, 2, 512, 128},
    kAdaGeForce{1536, 24, 100, 128, 2, 256, 128}, kHopper{2048, 32, 228, 128, 64, 1280, 128};

/// Where one name is part of another, the longer comes first. A T4 and an L4 cannot hold their boost clocks under load,
/// so theirs are lower here.
constexpr auto kCardModels = std::to_array<CardModel>({
    {"t4", "T4", kTuring, 40, 1.3, 320, 4, 1024},
    {"v100", "V100", kVolta, 80, 1.53, 900, 6, 2048},
    {"a10", "A10", kAmpere, 72, 1.7, 600, 6, 1536},
    {"a40", "A40", kAmpere, 84, 1.74, 696, 6, 1536},
    {"a100-80gb", "A100-SXM4-80GB", kA100, 108, 1.41, 2039, 40, 5120},
    {"a100", "A100", kA100, 108, 1.41, 1555, 40, 5120},
    {"l4", "L4", kAda, 58, 1.6, 300, 48, 1024},
    {"l40s", "L40S", kAda, 142, 2.52, 864, 96, 2048},
    {"h100-pcie", "H100 PCIe", kHopper, 114, 1.755, 2000, 50, 5120},
    {"h100", "H100", kHopper, 132, 1.98, 3352, 50, 5120, true},
    {"h200", "H200", kHopper, 132, 1.98, 4800, 60, 5120, true},
    {"rtx3060", "RTX 3060", kAmpereGeForce, 28, 1.78, 360, 3, 768},
    {"rtx3090", "RTX 3090", kAmpereGeForce, 82, 1.7, 936, 6, 1536},
    {"rtx4060", "RTX 4060", kAdaGeForce, 24, 2.46, 272, 24, 512},
    {"rtx4090", "RTX 4090", kAdaGeForce, 128, 2.52, 1008, 72, 2048},
});

std::string squeezed(std::string_view id) {
  std::string letters = lower_case(std::string(id));
  std::erase_if(letters, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
  return letters;
}

}  // namespace

std::span<const CardModel> card_models() { return kCardModels; }

const CardModel& card_model(const std::string& id) {
  std::vector<std::string> ids;
  for (const CardModel& card : kCardModels) {
    if (squeezed(card.id) == squeezed(id)) return card;
    ids.emplace_back(card.id);
  }
  throw SetupError(fmt::format("there is no model of a card `{}`; choose one of {}", id, fmt::join(ids, ", ")));
}

const CardModel* model_of_card(std::string_view driver_name) {
  // These are other chips, or parts of one, under the same number.
  for (const char* variant : {"Laptop", " Ti", "NVL", "MIG"}) {
    if (contains(driver_name, variant)) return nullptr;
  }
  const auto is_word_at = [&](std::size_t at) { return at < driver_name.size() && std::isalnum(driver_name[at]) != 0; };
  for (const CardModel& card : kCardModels) {
    const std::size_t at = driver_name.find(card.name);
    if (at != std::string_view::npos && !is_word_at(at - 1) && !is_word_at(at + card.name.size())) return &card;
  }
  return nullptr;
}

const CardModel& default_card_model() { return card_model("h100"); }

}  // namespace gridmark
