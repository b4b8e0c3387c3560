// Divergence, calls, barriers and the geometry of a launch.
#include "operations.cuh"

// Two warps and part of a third.
const Table words = random_bits(3, 70, 32);

__device__ u32 collatz_steps(u32 n) {
  u32 steps = 0;
  for (; n != 1; ++steps) n = n & 1 ? 3 * n + 1 : n / 2;
  return steps;
}

__device__ u32 nested_loops(u32 a, u32 b) {
  u32 sum = 0;
  for (u32 i = 0; i < a % 7; ++i) {
    if (b >> i & 1) continue;
    for (u32 j = i; j < 9; ++j) {
      if ((a >> j & 7) == 0) break;
      if ((b >> j & 31) == 2) return ~sum;
      sum = sum * 31 + j;
    }
  }
  return sum;
}

// A loop with two entries.
__device__ u32 irreducible(u32 a, u32 b) {
  u32 rounds = b % 5;
  if (a & 1) goto middle;
top:
  a = a * 5 + 1;
middle:
  a ^= a >> 3;
  if (rounds-- > 0) goto top;
  return a;
}

__device__ u32 dense_switch(u32 a, u32 b) {
  switch (a % 13) {
    case 0: return b + 1;
    case 1: b *= 3; [[fallthrough]];
    case 2: return b ^ 0x55;
    case 3: return b >> 4;
    case 4: return __popc(b);
    case 5:
    case 6: return b % 11;
    case 7: return collatz_steps(b % 20 + 1);
    case 8: return __brev(b);
    case 9: return b * b;
    case 10: return -b;
    default: return 0;
  }
}

__device__ u32 sparse_switch(s32 a) {
  switch (a) {
    case -100: return 1;
    case 0: return 2;
    case 700: return 3;
    case 6400: return 4;
    default: return 5;
  }
}

// The compiler seldom emits an indexed branch of its own accord.
PTX_TEXT("brx.idx", 0, words, r, r, r, r,
         "{ .reg .u32 i; rem.u32 i, %1, 3; targets: .branchtargets one, two, three; brx.idx i, targets;\n"
         "one: mov.u32 %0, 1; bra done;\n two: mov.u32 %0, 2; bra done;\n three: mov.u32 %0, 3;\n done: }");

EXACT(words, u32, u32, collatz_steps(a % 100 + 1));
EXACT(words, u32, u32, nested_loops(a, b));
EXACT(words, u32, u32, irreducible(a, b));
EXACT(words, u32, u32, dense_switch(a, b));
EXACT(words, u32, u32, sparse_switch(100 * s32(t) - 500));
STATEMENTS("early return", words, u32, u32, if (a & 1) return; r = b; if (a & 2) return; r = c);

struct Mixed {
  s8 tag;
  double real;
  u16 shorts[5];
  u32 word;
};

__device__ __noinline__ s16 narrow_call(s8 a, u16 b, bool negate) { return negate ? -(a + b) : a + b; }
__device__ __noinline__ void by_reference(u32& a, u32* b) { a += (*b)++; }
__device__ __noinline__ uint4 vector_call(uint2 v) { return make_uint4(v.y, v.x, v.x + v.y, 7); }

__device__ __noinline__ Mixed changed(Mixed m, u32 index) {
  m.shorts[index % 5] = m.tag;
  m.real = __dadd_rn(m.real, m.word);
  return m;
}

__device__ u64 struct_call(u32 a, u32 b) {
  const Mixed before = {s8(a), 0.5, {1, 2, 3, 4, 5}, b};
  const Mixed after = changed(before, a);
  return __double_as_longlong(after.real) + after.shorts[b % 5] + before.shorts[a % 5];
}

EXACT(words, s32, u32, narrow_call(a, b, c & 1));
STATEMENTS("by_reference", words, u32, u32, by_reference(a, &b); by_reference(r, &a); r += a ^ b);
STATEMENTS("vector_call", words, u32, u32, const uint4 v = vector_call(make_uint2(a, b)); r = v.x - v.y + v.z * v.w);
EXACT(words, u64, u32, struct_call(a, b));

// Shallow, as the default stack is 1 KiB and unoptimised frames are large.
__device__ __noinline__ u32 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__device__ __noinline__ u32 chain_of_frames(const u32* outer, u32 depth) {
  const u32 inner[2] = {outer[1] * 3, outer[0] + depth};
  return depth == 0 ? inner[0] : chain_of_frames(inner, depth - 1) + inner[depth & 1];
}

EXACT(words, u32, u32, fibonacci(a % 7));
EXACT(words, u32, u32, chain_of_frames(as + t / 2, b % 5));

__device__ u32 sum(u32 a, u32 b) { return a + b; }
__device__ u32 difference(u32 a, u32 b) { return a - b; }
__device__ u32 steps_of_both(u32 a, u32 b) { return collatz_steps((a ^ b) % 9 + 1); }

using Binary = u32 (*)(u32, u32);
__device__ Binary binaries[3] = {sum, difference, steps_of_both};
__device__ __noinline__ u32 call_through(Binary function, u32 a, u32 b) { return function(a, b); }

EXACT(words, u32, u32, binaries[c % 3](a, b));
STATEMENTS("function pointer as an argument", words, u32, u32, r = call_through(c & 1 ? sum : difference, a, b));

struct Shape {
  __device__ virtual u32 area(u32 side) const { return side * side; }
};

struct Triangle : Shape {
  __device__ u32 area(u32 side) const override { return side * side / 2; }
};

__device__ __noinline__ u32 area_of(const Shape& shape, u32 side) { return shape.area(side); }

__device__ u32 virtual_call(u32 a) {
  const Shape square;
  const Triangle triangle;
  return area_of(a & 1 ? square : static_cast<const Shape&>(triangle), a % 100);
}

__device__ u32 lambdas(u32 a, u32 b) {
  const auto step = [&a, b](u32 i) { a = a * b + i; };
  const auto repeat = [](u32 count, auto body) {
    for (u32 i = 0; i < count; ++i) body(i);
  };
  repeat(b % 6, step);
  return a;
}

EXACT(words, u32, u32, virtual_call(a));
EXACT(words, u32, u32, lambdas(a, b));

__device__ __noinline__ u32 rotate_block(u32 value, u32 by) {
  __shared__ u32 tile[70];
  tile[threadIdx.x] = value;
  __syncthreads();
  value = tile[(threadIdx.x + by) % 70];
  __syncthreads();
  return value;
}

EXACT(words, u32, u32, __syncthreads_count(a & 1));
EXACT(words, u32, u32, !!__syncthreads_and(t < 70) + 2 * !!__syncthreads_and(t != 69));
EXACT(words, u32, u32, !!__syncthreads_or(t == 69) + 2 * !!__syncthreads_or(t > 70));
STATEMENTS("barrier in a call after divergence", words, u32, u32, r = rotate_block(dense_switch(a, b), 33));
STATEMENTS("loop until the block agrees", words, u32, u32,
           while (__syncthreads_or(a > 9)) a = rotate_block(a / 5, ++r));

// One hexadecimal digit per coordinate.
__global__ void geometry(u64* out) {
  const u32 block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const u32 thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  u32 lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  out[block * 42 + thread] = u64(gridDim.z) << 32 | blockIdx.z << 28 | blockIdx.y << 24 | blockIdx.x << 20 |
                             threadIdx.z << 16 | threadIdx.y << 12 | threadIdx.x << 8 | lane;
}

void probe() {
  run_operations();

  const Buffer<u64> out(12 * 42);
  geometry<<<dim3(2, 3, 2), dim3(7, 3, 2)>>>(out.get());
  print_result("block, thread and lane indices", out);
}
