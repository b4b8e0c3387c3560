// The kernels that gridmark itself runs. Each has C linkage, so that the driver finds it by name.

#include <type_traits>

#include "judge/timing/harness_kernels.h"

using namespace gridmark;
using namespace gridmark::gpu;

namespace {

constexpr unsigned kWholeWarp = 0xffffffff;
/// Far longer than a tick of the card's clock, and shorter than any switch to another process and back.
constexpr std::uint64_t kGapNs = 30000;

__device__ std::uint64_t first_index() { return std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ std::uint64_t stride() { return std::uint64_t{gridDim.x} * blockDim.x; }

__device__ std::uint64_t now_ns() {
  std::uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

template <class T>
__device__ T value_at(const CardValues& values, std::uint64_t i) {
  return values.stored != 0 ? reinterpret_cast<const T*>(values.stored)[i] : values.random.at<T>(i);
}

template <class T>
__device__ void fill_as(T* array, const CardValues& values) {
  for (std::uint64_t i = first_index(); i < values.random.count; i += stride()) array[i] = value_at<T>(values, i);
}

template <class T>
__device__ void compare_as(const T* actual, const CardValues& expected, Slack slack, double largest, Tally* tally) {
  Tally own;
  const auto count_in = [&](std::uint64_t i, T wanted) {
    const double error = slack.excess(actual[i], wanted);
    own.sum_of_squares += error * error;
    if (!(error <= largest) && own.wrong++ == 0) own.first_index = i;  // NaN fails
  };
  if (const T* stored = reinterpret_cast<const T*>(expected.stored)) {
#pragma unroll 4
    for (std::uint64_t i = first_index(); i < expected.random.count; i += stride()) count_in(i, stored[i]);
  } else {
    for (std::uint64_t i = first_index(); i < expected.random.count; i += stride())
      count_in(i, expected.random.at<T>(i));
  }
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    own.wrong += __shfl_down_sync(kWholeWarp, own.wrong, distance);
    own.first_index = min(own.first_index, __shfl_down_sync(kWholeWarp, own.first_index, distance));
    own.sum_of_squares += __shfl_down_sync(kWholeWarp, own.sum_of_squares, distance);
  }
  if (threadIdx.x % warpSize != 0) return;
  atomicAdd(&tally->sum_of_squares, own.sum_of_squares);
  if (own.wrong == 0) return;
  atomicAdd(&tally->wrong, own.wrong);
  atomicMin(&tally->first_index, own.first_index);
}

/// Splits the array into stretches, and from each picks one suspect at random, by the least of hashed keys.
template <class T>
__device__ void suspects_as(const T* array, const CardValues& starting, int filled, unsigned stretches,
                            unsigned long long* picks) {
  for (std::uint64_t i = first_index(); i < starting.random.count; i += stride()) {
    const T value = array[i];
    const bool poison = std::is_integral_v<T> ? value == static_cast<T>(-1) : isnan(static_cast<double>(value));
    if (!poison && (filled == 0 || value != value_at<T>(starting, i))) continue;
    const unsigned long long key = mix_bits(starting.random.seed + i) << 32 | i;
    unsigned long long* pick = picks + i * stretches / starting.random.count;
    if (key < *pick) atomicMin(pick, key);  // a stale read costs only a needless atomic
  }
}

/// The chains are independent, so the arithmetic units never wait. The store never runs; it keeps the compiler from
/// removing them.
template <class T>
__device__ void multiply_add(int turns, T* never) {
  constexpr int kChains = 8;
  const T factor = T{1} / (turns + 1);
  T chains[kChains];
  for (int i = 0; i < kChains; ++i) chains[i] = threadIdx.x + i;
  for (int turn = 0; turn < turns; ++turn) {
#pragma unroll
    for (int i = 0; i < kFmasPerTurn; ++i) chains[i % kChains] = fma(chains[i % kChains], factor, T{1});
  }
  T sum = 0;
  for (const T chain : chains) sum += chain;
  if (sum < 0) *never = sum;
}

}  // namespace

extern "C" {

__global__ void fill(void* array, CardValues values) {
  with_type(values.random.type, [&](auto zero) { fill_as(static_cast<decltype(zero)*>(array), values); });
}

__global__ void compare(const void* actual, CardValues expected, Slack slack, double largest, Tally* tally) {
  with_type(expected.random.type, [&](auto zero) {
    compare_as(static_cast<const decltype(zero)*>(actual), expected, slack, largest, tally);
  });
}

__global__ void suspects(const void* array, CardValues starting, int filled, unsigned stretches,
                         unsigned long long* picks) {
  with_type(starting.random.type, [&](auto zero) {
    suspects_as(static_cast<const decltype(zero)*>(array), starting, filled, stretches, picks);
  });
}

__global__ void multiply_add_float32(int turns, float* never) { multiply_add(turns, never); }
__global__ void multiply_add_float64(int turns, double* never) { multiply_add(turns, never); }

/// The same on tensor cores. Each thread has a share of kFmasPerTurn multiply-adds in a turn, as above.
__global__ void multiply_add_float16(int turns, float* never) {
  constexpr int kChains = 4;
  const unsigned halves = 0x1c001c00 + threadIdx.x;
  float sums[kChains][4] = {};
  for (int turn = 0; turn < turns; ++turn) {
#pragma unroll
    for (float* s : sums) {
#if __CUDA_ARCH__ >= 800
      asm volatile(
          "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};"
          : "+f"(s[0]), "+f"(s[1]), "+f"(s[2]), "+f"(s[3])
          : "r"(halves));
#else
      for (int part = 0; part < 2; ++part) {
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4}, {%4}, {%0,%1,%2,%3};"
                     : "+f"(s[0]), "+f"(s[1]), "+f"(s[2]), "+f"(s[3])
                     : "r"(halves));
      }
#endif
    }
  }
  static_assert(kChains * 16 * 8 * 16 / 32 == kFmasPerTurn);
  float sum = 0;
  for (const float* s : sums) sum += s[0] + s[1] + s[2] + s[3];
  if (sum < 0) *never = sum;
}

/// The store keeps the compiler from removing the loads. It never runs, because the buffer holds poison.
__global__ void read_all(uint4* buffer, std::uint64_t count) {
  unsigned bits = ~0U;
  for (std::uint64_t i = first_index(); i < count; i += stride()) {
    const uint4 words = buffer[i];
    bits &= words.x & words.y & words.z & words.w;
  }
  if (bits == 0) buffer->x = ~0U;
}

/// One thread reads the clock until it has run for `duration_ns`, and adds up the gaps in which it did not run.
__global__ void watch_clock(std::uint64_t duration_ns, Mailbox* mailbox) {
  std::uint64_t ran = 0, lost = 0;
  for (std::uint64_t last = now_ns(); ran < duration_ns && lost < duration_ns;) {
    const std::uint64_t now = now_ns();
    (now - last > kGapNs ? lost : ran) += now - last;
    last = now;
  }
  mailbox->lost_ns = lost;
}

/// One thread holds its stream up until the host has opened gate `number`, or its patience ends.
__global__ void gate(std::uint64_t number, std::uint64_t patience_ns, const volatile Mailbox* mailbox) {
  const std::uint64_t start = now_ns();
  while (mailbox->opened_gates < number && now_ns() - start < patience_ns) {
  }
}
}
