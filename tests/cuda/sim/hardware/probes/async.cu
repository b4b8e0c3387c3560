// Asynchronous copies from global to shared memory, and the ways to wait for them.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

#include <cuda/barrier>
#include <cuda/pipeline>

#include "probe.cuh"

// A barrier in shared memory is set up by init(), not by its constructor.
#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

constexpr u32 kThreads = 64;
constexpr u32 kTiles = 4;

// Each thread copies kBytes, of which the last kZeros are filled with zero instead, and reads another's.
template <u32 kBytes, u32 kZeros>
__global__ void primitive_copy(u32* out, const u32* in) {
  constexpr u32 kWords = kBytes / 4;
  __shared__ alignas(16) u32 tile[kThreads * kWords];
  const u32 t = threadIdx.x;
  __pipeline_memcpy_async(tile + t * kWords, in + t * kWords, kBytes, kZeros);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[t] = tile[kThreads * kWords - 1 - t];
}

// The source size is a register, and differs between lanes.
__global__ void varying_source_size(u32* out, const u32* in) {
  __shared__ alignas(16) u32 tile[kThreads * 4];
  const u32 t = threadIdx.x;
  const u32 target = __cvta_generic_to_shared(tile + 4 * t);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;\n cp.async.wait_all;"
               :
               : "r"(target), "l"(__cvta_generic_to_global(in + 4 * t)), "r"(t % 5 * 4)
               : "memory");
  out[t] = tile[4 * t] + tile[4 * t + 1] + tile[4 * t + 2] + tile[4 * t + 3];
}

// The next tile is in flight while this one is read.
__global__ void double_buffered(u32* out, const u32* in) {
  __shared__ u32 tiles[2][kThreads];
  const u32 t = threadIdx.x;
  __pipeline_memcpy_async(&tiles[0][t], in + t, 4);
  __pipeline_commit();
  for (u32 i = 0; i < kTiles; ++i) {
    if (i + 1 < kTiles) __pipeline_memcpy_async(&tiles[(i + 1) % 2][t], in + (i + 1) * kThreads + t, 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    out[t] = out[t] * 3 + tiles[i % 2][kThreads - 1 - t];
    __syncthreads();
  }
}

__global__ void group_copy(u32* out, const u32* in) {
  __shared__ u32 tile[150];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in + 1, sizeof(tile));
  cg::wait(block);
  out[threadIdx.x] = tile[149 - 2 * threadIdx.x];
}

__global__ void group_copy_of_bytes(u32* out, const u32* in) {
  __shared__ u8 bytes[2][37];
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  u8* own = bytes[warp.meta_group_rank()];
  cg::memcpy_async(warp, own, reinterpret_cast<const u8*>(in) + 3 + warp.meta_group_rank(), 37);
  cg::wait(warp);
  out[threadIdx.x] = own[36 - warp.thread_rank()];
}

__global__ void thread_pipeline(u32* out, const u32* in) {
  __shared__ u32 tiles[kTiles][kThreads];
  const u32 t = threadIdx.x;
  auto pipeline = cuda::make_pipeline();
  for (u32 i = 0; i < kTiles; ++i) {
    pipeline.producer_acquire();
    cuda::memcpy_async(&tiles[i][t], in + i * kThreads + t, sizeof(u32), pipeline);
    pipeline.producer_commit();
  }
  for (u32 i = 0; i < kTiles; ++i) {
    pipeline.consumer_wait();
    out[t] = out[t] * 3 + tiles[i][t];
    pipeline.consumer_release();
  }
}

__global__ void block_pipeline(u32* out, const u32* in) {
  __shared__ alignas(16) u32 tiles[2][kThreads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const cg::thread_block block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (u32 used = 0, fetched = 0; used < kTiles; ++used) {
    for (; fetched < kTiles && fetched < used + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched % 2], in + fetched * kThreads, sizeof(tiles[0]), pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    out[threadIdx.x] = out[threadIdx.x] * 3 + tiles[used % 2][kThreads - 1 - threadIdx.x];
    pipeline.consumer_release();
  }
}

using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void barrier_phases(u32* out, const u32* in) {
  __shared__ u32 tile[kThreads];
  __shared__ Barrier barrier;
  const u32 t = threadIdx.x;
  if (t == 0) init(&barrier, kThreads);
  __syncthreads();
  u32 value = in[t];
  for (u32 i = 0; i < kTiles; ++i) {
    tile[t] = value;
    Barrier::arrival_token token = barrier.arrive();
    value *= 3;
    barrier.wait(static_cast<Barrier::arrival_token&&>(token));
    value += tile[(t + 33) % kThreads];
    barrier.arrive_and_wait();
  }
  out[t] = value;
}

__global__ void barrier_copy(u32* out, const u32* in) {
  __shared__ alignas(16) u32 tile[kTiles * kThreads];
  __shared__ Barrier barrier;
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, kThreads);
  block.sync();
  cuda::memcpy_async(block, tile, in, cuda::aligned_size_t<16>(sizeof(tile)), barrier);
  barrier.arrive_and_wait();
  out[threadIdx.x] = tile[kTiles * kThreads - 1 - 3 * threadIdx.x];
}

static void run(const char* label, void (*kernel)(u32*, const u32*)) {
  std::vector<u32> values = counting<u32>(kTiles * kThreads);
  for (u32& value : values) value = value * 0x00010101 + 0x7f000000;
  const Buffer<u32> in(values), out(kThreads);
  kernel<<<1, kThreads>>>(out.get(), in.get());
  print_result(label, out);
}

void probe() {
  run("4 bytes", primitive_copy<4, 0>);
  run("8 bytes", primitive_copy<8, 0>);
  run("16 bytes", primitive_copy<16, 0>);
  run("4 bytes, 4 zero", primitive_copy<4, 4>);
  run("8 bytes, 3 zero", primitive_copy<8, 3>);
  run("16 bytes, 4 zero", primitive_copy<16, 4>);
  run("16 bytes, 9 zero", primitive_copy<16, 9>);
  run("varying source size", varying_source_size);
  run("double buffered", double_buffered);
  run("group copy", group_copy);
  run("group copy of bytes", group_copy_of_bytes);
  run("thread pipeline", thread_pipeline);
  run("block pipeline", block_pipeline);
  run("barrier phases", barrier_phases);
  run("barrier copy", barrier_copy);
}
