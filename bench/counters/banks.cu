// One warp stores to shared memory and loads from it, once each, in many patterns and three widths.
// Each launch shows how many wavefronts one pattern takes.

#include <vector>

constexpr int kIdle = -1;

struct Pattern {
  int index[32];
};

template <class T>
__global__ void touch(Pattern pattern, T* data) {
  __shared__ T cells[1024];
  const int index = pattern.index[threadIdx.x];
  if (index != kIdle) cells[index] = data[threadIdx.x];
  __syncthreads();
  if (index != kIdle) data[threadIdx.x] = cells[index];
}

static std::vector<Pattern> patterns() {
  std::vector<Pattern> all;
  const auto add = [&](auto index_of) {
    all.emplace_back();
    for (int lane = 0; lane < 32; ++lane) all.back().index[lane] = index_of(lane);
  };
  for (const int stride : {0, 1, 2, 3, 32}) add([=](int lane) { return lane * stride; });
  for (const int run : {2, 4, 8, 16}) add([=](int lane) { return lane / run; });
  for (const int period : {2, 4, 8, 16}) add([=](int lane) { return lane % period; });
  for (const int stride : {2, 16, 32}) add([=](int lane) { return lane / 2 * stride; });
  add([](int lane) { return lane / 16 * 32; });
  add([](int lane) { return lane / 8 * 32; });
  add([](int lane) { return lane / 4 * 2 + lane % 2; });
  add([](int lane) { return lane < 16 ? lane / 2 : lane / 4 * 2 + lane % 2; });
  add([](int lane) { return lane == 31 ? 16 : lane / 2; });
  add([](int lane) { return lane % 2 * 16 + lane / 2; });
  for (const int active : {1, 8, 16}) add([=](int lane) { return lane < active ? lane : kIdle; });
  for (const int step : {2, 4}) add([=](int lane) { return lane % step == 0 ? lane / step : kIdle; });
  add([](int lane) { return lane % 16 < 8 ? lane : kIdle; });
  add([](int lane) { return lane < 8 ? lane * 32 : kIdle; });
  return all;
}

template <class T>
static void touch_all() {
  T* data = nullptr;
  cudaMalloc(&data, 32 * sizeof(T));
  cudaMemset(data, 0, 32 * sizeof(T));
  for (const Pattern& pattern : patterns()) touch<<<1, 32>>>(pattern, data);
}

void probe() {
  touch_all<float>();
  touch_all<double>();
  touch_all<float4>();
}
