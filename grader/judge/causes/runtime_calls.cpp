#include "judge/causes/runtime_calls.h"

#include <algorithm>
#include <array>

namespace gridmark::causes {

std::vector<ByteCount> byte_counts_of(const syntax::Node& call) {
  using enum ByteCount::Measure;
  constexpr auto kCounts = std::to_array<ByteCount>({
      {"cudaMalloc", 1, 0},
      {"cudaMallocManaged", 1, 0},
      {"cudaMallocHost", 1, 0},
      {"cudaMemcpy", 2, 0},
      {"cudaMemcpy", 2, 1},
      {"cudaMemset", 2, 0},
      {"cudaMemcpyToSymbol", 2, 1},
      {"cudaMemcpyFromSymbol", 2, 0},
      {"cudaMallocPitch", 2, 0, row},
      {"cudaMemcpy2D", 4, 0, row},
      {"cudaMemcpy2D", 4, 2, row},
      {"cudaMemcpy2D", 1, 0, pitch},
      {"cudaMemcpy2D", 3, 2, pitch},
      {"cudaMemcpy2DToArray", 5, 3, row},
      {"cudaMemcpy2DToArray", 4, 3, pitch},
      {"cudaMemcpy2DFromArray", 5, 0, row},
      {"cudaMemcpy2DFromArray", 1, 0, pitch},
  });
  const std::string_view name = call.word.substr(0, call.word.rfind("Async"));
  std::vector<ByteCount> counts;
  std::ranges::copy_if(kCounts, std::back_inserter(counts), [&](const ByteCount& own) {
    return own.function == name && std::max(own.count, own.pointer) < call.children.size();
  });
  return counts;
}

}  // namespace gridmark::causes
