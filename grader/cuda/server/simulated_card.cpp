#include "cuda/server/simulated_card.h"

#include <algorithm>

namespace gridmark {

std::optional<DeviceInfo> simulated_card(int architecture) {
  struct Model {
    int architecture, threads, blocks, shared_kb, opt_in_kb;
  };
  constexpr auto kModels = std::to_array<Model>({{75, 1024, 16, 64, 64},
                                                 {80, 2048, 32, 164, 163},
                                                 {86, 1536, 16, 100, 99},
                                                 {89, 1536, 24, 100, 99},
                                                 {90, 2048, 32, 228, 227}});
  const auto* model = std::ranges::find(kModels, architecture, &Model::architecture);
  if (model == kModels.end()) return std::nullopt;
  return DeviceInfo{
      {"gridmark simulator"}, std::uint64_t{16} << 30, architecture / 10,      architecture % 10,      4,
      model->threads,         model->blocks,           model->shared_kb << 10, model->opt_in_kb << 10, 4 << 20};
}

}  // namespace gridmark
