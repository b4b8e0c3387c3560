#pragma once

#include <string>

namespace gridmark {

struct Card {
  std::string name;
  int architecture = 0;  ///< 90 for sm_90
};

/// The highest rates that were measured on a card.
struct Peaks {
  double copy_gb_s = 0;  ///< reads plus writes, of a large device-to-device copy with a cold L2
  double fp32_gflop_s = 0, fp64_gflop_s = 0;
  double tensor_gflop_s = 0;  ///< of half inputs and float sums, by mma.sync
};

}  // namespace gridmark
