// Atomics in global and shared memory: what each does to one cell, then totals that no order can change.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cfloat>
#include <cmath>

#include "operations.cuh"

const Column edges32 = {0, 1, 5, 0x7fffffff, 0x80000000, 0xffffffff};
const Column edges64 = {0, 1, 0xffffffff, 1ull << 63, ~0ull};
const Column float_edges = column_of<float>({-0.0f, 0x1p-149f, -0x1.8p-126f, FLT_MIN, 0.1f, INFINITY, NAN});
const Column double_edges = column_of<double>({-0.0, 0x1p-1074, 0.1, 3.0, HUGE_VAL});
const Column half_edges = {0x8000, 1, 0x3c01, 0x4200, 0x7bff};

const Table pairs32 = product({edges32, edges32, {0x1234}});
const Table pairs64 = product({edges64, edges64, {0x123456789a}});
const Table floats = product({float_edges, float_edges});
const Table doubles = product({double_edges, double_edges});
const Table halves = product({half_edges, half_edges});
const Table packed = random_bits(2, 16, 32);

// The cell `p` starts as a. One line has what the cell becomes, and one what the call returns.
#define UNCONTENDED(table, T, ...)                                                                                   \
  STATEMENTS(#__VA_ARGS__ " global " #T, table, T, T, T* p = &r; *p = a; __VA_ARGS__);                               \
  STATEMENTS(#__VA_ARGS__ " shared " #T, table, T, T, __shared__ T cells[64]; T* p = cells + t; *p = a; __VA_ARGS__; \
             r = *p);                                                                                                \
  STATEMENTS(#__VA_ARGS__ " returned " #T, table, T, T, T* p = &r; *p = a; r = __VA_ARGS__)

UNCONTENDED(pairs32, s32, atomicAdd(p, b));
UNCONTENDED(pairs32, u32, atomicSub(p, b));
UNCONTENDED(pairs32, u32, atomicExch(p, b));
UNCONTENDED(pairs32, s32, atomicMin(p, b));
UNCONTENDED(pairs32, u32, atomicMin(p, b));
UNCONTENDED(pairs32, s32, atomicMax(p, b));
UNCONTENDED(pairs32, u32, atomicMax(p, b));
UNCONTENDED(pairs32, u32, atomicInc(p, b));
UNCONTENDED(pairs32, u32, atomicDec(p, b));
UNCONTENDED(pairs32, u32, atomicAnd(p, b));
UNCONTENDED(pairs32, u32, atomicOr(p, b));
UNCONTENDED(pairs32, u32, atomicXor(p, b));
UNCONTENDED(pairs32, u32, atomicCAS(p, b, c));
UNCONTENDED(pairs32, u32, atomicAdd_block(p, b));
UNCONTENDED(pairs64, u64, atomicAdd(p, b));
UNCONTENDED(pairs64, u64, atomicExch(p, b));
UNCONTENDED(pairs64, s64, atomicMin(p, b));
UNCONTENDED(pairs64, u64, atomicMin(p, b));
UNCONTENDED(pairs64, s64, atomicMax(p, b));
UNCONTENDED(pairs64, u64, atomicMax(p, b));
UNCONTENDED(pairs64, u64, atomicAnd(p, b));
UNCONTENDED(pairs64, u64, atomicOr(p, b));
UNCONTENDED(pairs64, u64, atomicXor(p, b));
UNCONTENDED(pairs64, u64, atomicCAS(p, b, c));
UNCONTENDED(halves, u16, atomicCAS(p, b, u16(7)));
UNCONTENDED(floats, float, atomicAdd(p, b));
UNCONTENDED(floats, float, atomicExch(p, b));
UNCONTENDED(doubles, double, atomicAdd(p, b));
UNCONTENDED(halves, half, atomicAdd(p, b));
UNCONTENDED(packed, half2, atomicAdd(p, b));
UNCONTENDED(halves, nv_bfloat16, atomicAdd(p, b));
STATEMENTS("atomicAdd_system", pairs32, u32, u32, r = a; atomicAdd_system(&r, b));

#define REDUCTION(opcode, table, T)                                                             \
  STATEMENTS(opcode, table, Register_##T, Register_##T, r = a; asm volatile(opcode " [%0], %1;" \
                                                                            :                   \
                                                                            : "l"(&r), #T(b)    \
                                                                            : "memory"))

REDUCTION("red.add.u32", pairs32, r);
REDUCTION("red.relaxed.gpu.max.s32", pairs32, r);
REDUCTION("red.release.cta.xor.b64", pairs64, l);
REDUCTION("red.add.f32", floats, f);

constexpr u32 kCells = 5;
constexpr u32 kBlocks = 3;
constexpr u32 kThreads = 80;

// The first kCells results are shared by the grid. Each block's shared cells follow.
template <class T, T (*update)(T*, u32)>
__global__ void contend(T* out, T initial) {
  __shared__ T cells[kCells];
  const u32 t = threadIdx.x;
  const u32 hash = (blockIdx.x * kThreads + t + 1) * 0x9e3779b1;
  if (t < kCells) cells[t] = initial;
  __syncthreads();
  update(out + hash % kCells, hash);
  if (t % 3 != 0) update(cells + hash % kCells, hash);
  __syncthreads();
  if (t < kCells) out[(blockIdx.x + 1) * kCells + t] = cells[t];
}

template <class T, T (*update)(T*, u32)>
void run_contended(const std::string& label, T initial) {
  const Buffer<T> out(std::vector<T>((kBlocks + 1) * kCells, initial));
  contend<T, update><<<kBlocks, kThreads>>>(out.get(), initial);
  print_result("contended " + label, out);
}

__device__ u32 add_u32(u32* p, u32 hash) { return atomicAdd(p, hash); }
__device__ u64 add_u64(u64* p, u32 hash) { return atomicAdd(p, u64(hash) << 8); }
__device__ s32 min_s32(s32* p, u32 hash) { return atomicMin(p, s32(hash)); }
__device__ u32 xor_u32(u32* p, u32 hash) { return atomicXor(p, hash); }
__device__ u32 increment(u32* p, u32) { return atomicInc(p, 6); }
__device__ u32 decrement(u32* p, u32) { return atomicDec(p, 6); }

// Small whole numbers add exactly, in any order.
__device__ float add_float(float* p, u32 hash) { return atomicAdd(p, float(hash >> 24)); }
__device__ double add_double(double* p, u32 hash) { return atomicAdd(p, double(hash)); }

__device__ u32 multiply_by_retrying(u32* p, u32 hash) {
  u32 expected = 0;
  for (u32 seen; (seen = atomicCAS(p, expected, expected * (hash | 1))) != expected;) expected = seen;
  return expected;
}

// Whatever the order, each ticket is drawn once.
__global__ void draw_tickets(u32* counter, u32* drawn) { atomicAdd(drawn + atomicAdd(counter, 1), 1); }

// The block that finishes last sums what the others published.
__global__ void last_block_sums(u32* counter, volatile u32* partial, u32* total) {
  partial[blockIdx.x] = blockIdx.x * blockIdx.x + 1;
  __threadfence();
  if (atomicInc(counter, gridDim.x) != gridDim.x - 1) return;
  __threadfence();
  for (u32 i = 0; i < gridDim.x; ++i) *total += partial[i];
}

void probe() {
  run_operations();

  run_contended<u32, add_u32>("add u32", 1);
  run_contended<u64, add_u64>("add u64", 1);
  run_contended<s32, min_s32>("min s32", 0);
  run_contended<u32, xor_u32>("xor u32", 1);
  run_contended<u32, increment>("inc", 9);
  run_contended<u32, decrement>("dec", 9);
  run_contended<float, add_float>("add float", 0.5f);
  run_contended<double, add_double>("add double", 0.5);
  run_contended<u32, multiply_by_retrying>("compare and swap", 1);

  const Buffer<u32> tickets(1), drawn(kBlocks * kThreads);
  draw_tickets<<<kBlocks, kThreads>>>(tickets.get(), drawn.get());
  print_result("times each ticket was drawn", drawn);

  const Buffer<u32> finished(1), partial(7), total(1);
  last_block_sums<<<7, 1>>>(finished.get(), partial.get(), total.get());
  print_result("last block sums", total);
}
