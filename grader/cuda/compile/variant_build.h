// Most of nvcc's time goes on CUDA's own headers. So many variants of one source are compiled as one program, each in a
// namespace of its own, at a few milliseconds for each.
#pragma once

#include <memory>

#include "cuda/compile/builder.h"

namespace gridmark {

/// The variants of one build may have this many lines together, so that the simulator can number them all.
constexpr std::size_t kMostVariantLines = 40000;

struct VariantBuild {
  std::unique_ptr<TempFolder> folder;
  /// It has only the unoptimised code. Variant `v` of entry function `f` is entry number `v * functions + f`.
  Build build;
  std::vector<std::size_t> compiled;  ///< the variants that are in it
};

/// Each variant can be called as the one entry function `function`. Nothing if they cannot be built together.
std::optional<VariantBuild> build_variants(const Builder& builder, const std::vector<Source>& variants,
                                           const EntryPoint& entry, std::size_t function, int architecture,
                                           int cpu_seconds);

}  // namespace gridmark
