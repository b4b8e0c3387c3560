// Loads and stores of every width, in every state space.
#include "operations.cuh"

const Table words = random_bits(3, 32, 32);

// `as` is the table's first column: 128 bytes of global memory.
#define AS(T) reinterpret_cast<const T*>(as)
#define LOAD(T, R, ...) STATEMENTS("load " #T, words, R, u32, const T v = AS(T)[t % (128 / sizeof(T))]; r = __VA_ARGS__)

LOAD(s8, s32, v);
LOAD(u8, u32, v);
LOAD(s16, s64, v);
LOAD(u16, u64, v);
LOAD(s32, s64, v);
LOAD(u64, u64, v);
LOAD(char2, s32, v.x * 1000 + v.y);
LOAD(uchar4, u32, v.x << 24 | v.y << 16 | v.z << 8 | v.w);
LOAD(short4, s32, v.x + 3 * v.y + 5 * v.z + 7 * v.w);
LOAD(uint2, u32, v.x + 3 * v.y);
LOAD(uint3, u32, v.x + 3 * v.y + 5 * v.z);
LOAD(uint4, u32, v.x + 3 * v.y + 5 * v.z + 7 * v.w);
LOAD(float4, u32, __float_as_uint(v.y) - __float_as_uint(v.w));
LOAD(double2, s64, __double_as_longlong(v.x) ^ __double_as_longlong(v.y) >> 1);

#define RESULTS(T) reinterpret_cast<T*>(results)
#define STORE(T, ...) STATEMENTS("store " #T, words, u32, u32, if (t < 128 / sizeof(T)) RESULTS(T)[t] = __VA_ARGS__)

STORE(u8, a);
STORE(u16, a);
STORE(u64, u64(a) << 32 | b);
STORE(uchar4, make_uchar4(a, b, c, t));
STORE(ushort2, make_ushort2(a, b));
STORE(uint2, make_uint2(a, b));
STORE(uint3, make_uint3(a, b, c));
STORE(uint4, make_uint4(a, b, c, t));
STORE(ulonglong2, make_ulonglong2(a, ~u64(b)));

EXACT(words, u32, u32, __ldg(as + 31 - t));
EXACT(words, s32, u32, __ldg(AS(s8) + t));
EXACT(words, u32, u32, __ldg(AS(uint4) + t % 8).z);
EXACT(words, u32, u32, __ldca(as + t) + __ldcg(bs + t) + __ldcs(cs + t));
EXACT(words, u32, u32, __ldlu(as + t) + __ldcv(bs + t));
STATEMENTS("__stcs, __stcg, __stwb, __stwt", words, u32, u32, __stcs(&r, a); __stcg(&r, r + b); __stwb(&r, r ^ c);
           __stwt(&r, r + 1));
STATEMENTS("volatile global", words, u32, u32, volatile u32* p = &r; *p = a; *p = *p + b);

// Local memory.
__device__ u32 local_words(u32 a, u32 b) {
  u32 array[13];
  for (u32 i = 0; i < 13; ++i) array[i] = a * (i + 1);
  array[a % 13] = b;
  return array[b % 13] + array[(a + 1) % 13];
}

__device__ s32 local_bytes(u32 a, u32 b) {
  union {
    uint4 vector;
    s8 bytes[16];
    s16 shorts[8];
  } u = {make_uint4(a, b, ~a, ~b)};
  u.bytes[b % 16] = -5;
  return u.bytes[a % 16] + u.shorts[b % 8];
}

__device__ u32 local_initialised(u32 a) {
  const u32 primes[2][4] = {{2, 3, 5, 7}, {11, 13, 17, 19}};
  return primes[a & 1][a >> 30] + "probe"[a % 5];
}

EXACT(words, u32, u32, local_words(a, b));
EXACT(words, s32, u32, local_bytes(a, b));
EXACT(words, u32, u32, local_initialised(a));

// Variables with initialisers.
struct Record {
  s8 tag;
  s16 shorts[3];
  double weight;
  u32 words[5];
};

__constant__ s16 constant_shorts[5] = {-1, 2, -3};
__constant__ float constant_floats[2][2] = {{1.5f, -0.0f}, {1e-40f, 3.0f}};
__constant__ Record constant_record = {-7, {1, -2, 3}, 0.1, {10, 20, 30, 40, 50}};
__device__ u32 device_zeros[4];
__device__ double device_doubles[3] = {0.1, -2.0, 1e300};
__device__ u32 device_words[4] = {11, 22, 33, 44};
__device__ const u32* device_pointers[3] = {device_words, device_words + 3, &device_zeros[1]};
__device__ const char* device_strings[2] = {"first", "other"};

struct Link {
  s8 tag;
  const u32* target;
};

__device__ Link device_links[2] = {{1, &device_words[1]}, {2, &device_words[2]}};

EXACT(words, s32, u32, constant_shorts[t % 5]);
EXACT(words, float, u32, constant_floats[t & 1][t >> 4]);
EXACT(words, s32, u32, constant_record.tag + constant_record.shorts[t % 3] + constant_record.words[t % 5]);
EXACT(words, double, u32, constant_record.weight);
EXACT(words, u32, u32, device_zeros[t % 4]);
EXACT(words, double, u32, device_doubles[t % 3]);
EXACT(words, u32, u32, *device_pointers[t % 3]);
EXACT(words, u32, u32, device_strings[t & 1][t % 6]);
EXACT(words, u32, u32, device_links[t & 1].tag + *device_links[t & 1].target);

// Shared memory.
#define SHARED(T, R, stored, ...)                                                                   \
  STATEMENTS("shared " #T, words, R, u32, __shared__ T tile[32]; tile[t] = stored; __syncthreads(); \
             const T v = tile[b % 32]; r = __VA_ARGS__)

SHARED(s8, s32, a, v);
SHARED(u16, u32, a, v);
SHARED(u32, u32, a, v);
SHARED(double, double, a, v);
SHARED(uint4, u32, make_uint4(a, b, c, t), v.x + 3 * v.y + 5 * v.z + 7 * v.w);

// One generic pointer that leads to a different state space in neighbouring lanes.
__device__ __noinline__ u32 read_generic(const u32* p) {
  return (*p << 4) + __isGlobal(p) + 2 * __isShared(p) + 4 * __isLocal(p) + 8 * __isConstant(p);
}

__device__ u32 mixed_spaces(u32 t, u32 a, const u32* global) {
  __shared__ u32 tile[32];
  tile[t] = t;
  __syncthreads();
  const u32* const choices[4] = {global + t, tile + 31 - t, &a, constant_record.words + t % 5};
  return read_generic(choices[t % 4]);
}

EXACT(words, u32, u32, mixed_spaces(t, a, bs));

STATEMENTS("memcpy, unaligned", words, u64, u32, memcpy(&r, AS(u8) + t, 8));
STATEMENTS("memcpy, varying size", words, u64, u32, memcpy(&r, AS(u8) + t, t % 9));
STATEMENTS("memset, varying size", words, u64, u32, memset(&r, a, t % 9));

// Every extern array starts at the same address, apart from the static ones.
__global__ void dynamic_shared(u32* out) {
  extern __shared__ u32 dynamic_words[];
  extern __shared__ u8 dynamic_bytes[];
  __shared__ u16 fixed[40];
  const u32 t = threadIdx.x;
  dynamic_words[t] = 0x01020304 * (t + blockIdx.x);
  fixed[t] = t;
  __syncthreads();
  u32 size;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(size));
  out[blockIdx.x * 40 + t] = size << 16 | fixed[39 - t] << 8 | dynamic_bytes[3 * t + 1];
}

__global__ void struct_parameter(u64* out, s8 before, Record record, u16 after, float4 vector, bool flag) {
  const u32 t = threadIdx.x;
  out[t] = before + record.tag + record.shorts[t % 3] + record.words[t % 5] + after + flag;
  out[8 + t] = t & 1 ? __double_as_longlong(record.weight) : __float_as_uint(vector.w);
}

// Each thread changes a copy of its own.
__global__ void written_parameter(u32* out, Record record) {
  record.words[threadIdx.x % 5] += 1000;
  out[threadIdx.x] = record.words[threadIdx.x / 2];
}

__global__ void grid_constant_parameter(u32* out, const __grid_constant__ Record record) {
  const u32* words = record.words;
  out[threadIdx.x] = words[threadIdx.x % 5];
}

void probe() {
  run_operations();

  const Buffer<u32> dynamic(80);
  dynamic_shared<<<2, 40, 160>>>(dynamic.get());
  print_result("dynamic shared memory", dynamic);

  const Record record = {-7, {100, -200, 300}, 0.1, {1, 2, 3, 4, 5}};
  const Buffer<u64> wide(16);
  struct_parameter<<<1, 8>>>(wide.get(), -3, record, 0xfffe, make_float4(1, 2, 3, 4), true);
  print_result("struct parameter", wide);

  const Buffer<u32> narrow(8);
  written_parameter<<<1, 8>>>(narrow.get(), record);
  print_result("written parameter", narrow);
  grid_constant_parameter<<<1, 8>>>(narrow.get(), record);
  print_result("grid constant parameter", narrow);
}
