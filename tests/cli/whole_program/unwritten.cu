// Reads of values that nothing wrote. The first argument chooses one, and a second of 1 leaves the value unset. A test
// finds a line by the word in its comment.
#include <unistd.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

constexpr int kCount = 32, kBusySteps = 150000;

struct Body {
  char kind;
  int mass;
  double place;
  float spare[5];
  short age;
};

struct Large {
  char kind;
  double values[40];
};

struct Flags {
  unsigned low : 3, high : 5;
};

__global__ void make(Body* bodies, bool is_unset) {
  Body& body = bodies[threadIdx.x];
  body.kind = 1, body.place = 2, body.age = 3;
  if (!is_unset) body.mass = 4;
}

__global__ void weigh(const Body* bodies, int* out) {
  out[threadIdx.x] = bodies[threadIdx.x].mass + 1;  // global
}

__global__ void weigh_in_tile(const Body* bodies, Body* moved, int* out) {
  __shared__ Body tile[kCount];
  tile[threadIdx.x] = bodies[threadIdx.x];
  __syncthreads();
  moved[threadIdx.x] = tile[kCount - 1 - threadIdx.x];
  out[threadIdx.x] = tile[0].mass * 2;  // shared
}

__device__ Body chosen(int turn, bool is_unset) {
  Body light, heavy;
  light.kind = 0, heavy.kind = 1;
  if (!is_unset) heavy.mass = -1;
  if (turn % 2 == 0) return light;
  return heavy;
}

__device__ int weight_of(Body body) {
  return body.kind == 0 ? 0 : body.mass + 2;  // passed
}

__global__ void weigh_chosen(Body* moved, int* out, bool is_unset) {
  out[threadIdx.x] = 0;
  for (int turn = 0; turn < 3; ++turn) {
    const Body body = chosen(turn, is_unset);
    moved[threadIdx.x] = body;
    out[threadIdx.x] += weight_of(body);
  }
}

__global__ void give_member(int* out, bool is_unset) {
  Body body;
  body.kind = 1;
  if (!is_unset) body.mass = 4;
  out[threadIdx.x] = body.mass;  // local
}

template <class T>
__global__ void fill_but(T* values, int skipped) {
  if (threadIdx.x != skipped) values[threadIdx.x] = 1;
}

template <class T>
__global__ void twice(const T* values, int* out) {
  out[threadIdx.x] = values[threadIdx.x] * 2;  // element
}

template <class T>
__global__ void copy(const T* from, T* to) {
  to[threadIdx.x] = from[threadIdx.x];  // copy
}

__global__ void discard(const float* never_written, int* out, int kept) {
  const float value = never_written[threadIdx.x] + 1;  // discard
  if (threadIdx.x < kept) out[threadIdx.x] = value > 2;
}

__global__ void tell(const int* values, bool prints) {
  const int value = values[threadIdx.x];  // tell
  if (!prints) assert(value < 5);
  if (prints && value > 5) printf("large\n");
}

__global__ void copy_in_other_ways(const Body* bodies, Body* moved, Large* large, Flags* flags) {
  memcpy(&moved[threadIdx.x], &bodies[threadIdx.x], sizeof(Body));
  if (threadIdx.x != 0) return;
  large[0].kind = 1, large[0].values[0] = 2;
  large[1] = large[0];
  large[2] = large[1];
  Flags own;
  own.low = 1, own.high = 2;
  *flags = own;
}

// Only the unoptimised build takes the idle steps.
__global__ void count_up(int* out, int idle_steps, bool is_unset) {
  int total;
  if (!is_unset) total = 0;
  for (int i = 0; i < kBusySteps; ++i) total += threadIdx.x ^ i;  // total
  for (int i = 0; i < idle_steps; ++i) {
  }
  out[threadIdx.x] = total;
}

template <class T>
T* allocated(bool is_managed = false) {
  T* memory = nullptr;
  is_managed ? cudaMallocManaged(&memory, kCount * sizeof(T)) : cudaMalloc(&memory, kCount * sizeof(T));
  return memory;
}

template <class T>
void download(const T* memory, int count = kCount) {
  std::vector<T> host(count);
  cudaMemcpy(host.data(), memory, count * sizeof(T), cudaMemcpyDefault);
}

template <class T>
void double_elements(int* out, int skipped) {
  T* const values = allocated<T>();
  fill_but<<<1, kCount>>>(values, skipped);
  twice<<<1, kCount>>>(values, out);
}

int main(int count, char** words) {
  const auto is = [&](const char* mode) { return std::strcmp(words[1], mode) == 0; };
  const bool is_unset = std::atoi(words[2]) != 0;
  int* const out = allocated<int>();
  // No two runs upload the same.
  const std::vector<int> start(kCount, getpid() ^ static_cast<int>(clock()));
  cudaMemcpy(out, start.data(), kCount * sizeof(int), cudaMemcpyHostToDevice);
  Body *const bodies = allocated<Body>(is("managed")), *const moved = allocated<Body>(is("managed"));
  make<<<1, kCount>>>(bodies, is_unset);
  cudaMemset(moved, 0, kCount * sizeof(Body));

  if (is("global")) weigh<<<1, kCount>>>(bodies, out);
  if (is("shared") || is("managed")) weigh_in_tile<<<1, kCount>>>(bodies, moved, out);
  if (is("passed")) weigh_chosen<<<1, kCount>>>(moved, out, is_unset);
  if (is("local")) give_member<<<1, kCount>>>(out, is_unset);
  if (is("float")) double_elements<float>(out, is_unset ? 13 : -1);
  if (is("short")) double_elements<short>(out, is_unset ? 13 : -1);
  if (is("char")) double_elements<char>(out, is_unset ? 13 : -1);
  if (is("copy")) copy<<<1, kCount>>>(is_unset ? allocated<Body>() : bodies, moved);
  if (is("print") || is("assert")) {
    int* const values = allocated<int>();
    fill_but<<<1, kCount>>>(values, is_unset ? 13 : -1);
    tell<<<1, kCount>>>(values, is("print"));
  }
  if (is("total")) count_up<<<1, kCount>>>(out, std::atoi(words[count - 1]), is_unset);
  if (is("late")) {
    count_up<<<1, kCount>>>(out, 0, false);
    give_member<<<1, kCount>>>(out, is_unset);
  }
  // With a finding, the values are varied, and padding must not vary with them.
  if (is("discard")) {
    Large* const large = allocated<Large>();
    Flags* const flags = allocated<Flags>();
    discard<<<1, kCount>>>(allocated<float>(), out, is_unset ? 1 : 0);
    copy_in_other_ways<<<1, kCount>>>(bodies, moved, large, flags);
    download(moved), download(large + 1, 2), download(flags, 1);
    weigh_chosen<<<1, kCount>>>(moved, allocated<int>(), false);
  }
  download(moved), download(out);
  cudaDeviceReset();
}
