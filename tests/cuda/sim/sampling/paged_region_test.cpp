#include "cuda/sim/sampling/paged_region.h"

#include <gtest/gtest.h>

#include <random>

namespace gridmark::sim {
namespace {

constexpr u32 kModelBytes = 1000;
constexpr int kUnwrittenByte = -1, kUnknownByte = -2;

/// A PagedRegion beside a plain array of what it must hold.
struct ModelledRegion {
  Region region{ptx::Space::global, 0, kModelBytes, {}};
  PagedRegion paged{region, unwritten_contents()};
  std::vector<int> model = std::vector<int>(kModelBytes, kUnwrittenByte);

  void store(u32 offset, u8 value, u32 launch) {
    PagingCost cost;
    paged.touch(offset, offset + 1, cost);
    Access access{{.lanes = 1, .width = 1}};
    access.offsets.fill(offset);
    paged.note_store(access, 0, launch);
    region.write(offset, 1, reinterpret_cast<const std::byte*>(&value));
    model[offset] = value;
  }

  /// A byte may be unknown where the model's is not, but must never be anything else. Returns how many are known.
  int check() const {
    int known = 0;
    for (u32 offset = 0; offset < kModelBytes; ++offset) {
      const Page page = paged.page(offset / kPageBytes);
      const u32 at = offset % kPageBytes;
      if ((page.unknown >> at & 1) != 0) continue;
      ++known;
      EXPECT_EQ((page.written >> at & 1) != 0 ? static_cast<int>(page.bytes[at]) : kUnwrittenByte, model[offset])
          << offset;
    }
    return known;
  }
};

StridedBytes random_box(std::mt19937& random, u64 width, u64 height, u64 depth) {
  StridedBytes box{0, {width, height, depth}, width + random() % 9};
  box.slice_pitch = box.pitch * (height + random() % 2);
  box.base = random() % (kModelBytes - box.end() + 1);
  return box;
}

void copy_at_random(std::mt19937& random, const ModelledRegion& from, ModelledRegion& to) {
  const u64 width = 1 + random() % 90, height = 1 + random() % 3, depth = 1 + random() % 2;
  BoxCopy copy{nullptr, random_box(random, width, height, depth), random_box(random, width, height, depth)};
  if (random() % 8 == 0) copy.from = copy.to = StridedBytes::run(0, kModelBytes);
  copy.source = from.paged.snapshot(copy.from);
  to.paged.apply(copy);
  const std::vector<int> source = from.model;
  for (u64 row = 0; row < copy.to.extent.height * copy.to.extent.depth; ++row) {
    const u64 y = row % copy.to.extent.height, z = row / copy.to.extent.height;
    std::copy_n(&source[copy.from.row(y, z)], copy.to.extent.width, &to.model[copy.to.row(y, z)]);
  }
}

TEST(PagedRegion, HoldsWhatAPlainArrayWould) {
  int known = 0, checked = 0;
  for (u32 seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::array<ModelledRegion, 3> regions;
    const auto generate = [](u64 first, std::span<std::byte> out) {
      for (std::size_t i = 0; i < out.size(); ++i) out[i] = static_cast<std::byte>((4 * first + i) % 251);
    };
    regions[0].paged.apply(
        {generated_contents(4, generate), StridedBytes::run(0, kModelBytes), StridedBytes::run(0, kModelBytes)});
    for (u32 offset = 0; offset < kModelBytes; ++offset) regions[0].model[offset] = static_cast<int>(offset % 251);
    for (u32 launch = 1; launch <= 12; ++launch) {
      ModelledRegion& target = regions[random() % 3];
      copy_at_random(random, regions[random() % 3], target);
      const bool is_sampled = random() % 16 == 0;
      if (is_sampled) std::ranges::fill(target.model, kUnknownByte);
      for (int i = 0; i < 4; ++i) target.store(random() % kModelBytes, random(), launch);
      if (is_sampled) target.paged.forget(launch);
      known += target.check();
      checked += kModelBytes;
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", launch " << launch;
    }
  }
  EXPECT_GT(known, 0.7 * checked);
}

TEST(PagedRegion, KnowsOnlyWhatASampledLaunchItselfStored) {
  ModelledRegion modelled;
  modelled.store(10, 1, 1);
  std::ranges::fill(modelled.model, kUnknownByte);
  modelled.store(11, 2, 2);
  modelled.paged.forget(2);
  EXPECT_EQ(modelled.check(), 1);
  modelled.paged.forget(std::nullopt);
  EXPECT_EQ(modelled.check(), 0);
}

}  // namespace
}  // namespace gridmark::sim
