// Cooperative groups within a block.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "operations.cuh"

namespace cg = cooperative_groups;

const Table words = random_bits(2, 64, 16);

#define IN_GROUP(name, group, R, ...) \
  STATEMENTS(name " " #__VA_ARGS__, words, R, u32, const auto g = group; r = (__VA_ARGS__))

// A label cannot hold a colon.
using cg::bit_xor;
using cg::exclusive_scan;
using cg::greater;
using cg::inclusive_scan;
using cg::less;
using cg::plus;
using cg::reduce;

struct Pair {
  u32 first;
  u64 second;
};

__device__ u32 product_over(const cg::thread_block_tile<16>& tile, u32 value) {
  return cg::reduce(tile, value, [](u32 a, u32 b) { return a * b; });
}

#define COLLECTIVES(name, group)                                         \
  IN_GROUP(name, group, u32, g.size() << 8 | g.thread_rank());           \
  IN_GROUP(name, group, u32, g.shfl(t, g.size() - 1));                   \
  IN_GROUP(name, group, u32, g.shfl_up(t, 1));                           \
  IN_GROUP(name, group, u32, g.shfl_down(t, 2));                         \
  IN_GROUP(name, group, u32, g.any(b % 8 == 0) + 2 * g.all(b % 8 != 1)); \
  IN_GROUP(name, group, u32, g.ballot(b & 1));                           \
  IN_GROUP(name, group, u32, g.match_any(b % 3));                        \
  IN_GROUP(name, group, u32, reduce(g, a, plus<u32>()));                 \
  IN_GROUP(name, group, u32, reduce(g, a, less<u32>()));                 \
  IN_GROUP(name, group, float, reduce(g, float(a), plus<float>()));      \
  IN_GROUP(name, group, u32, inclusive_scan(g, a));                      \
  IN_GROUP(name, group, u32, exclusive_scan(g, a))

#define TILE(size) cg::tiled_partition<size>(cg::this_thread_block())

COLLECTIVES("tile of 32", TILE(32));
COLLECTIVES("tile of 8", TILE(8));

// A partition gives a coalesced group whose members do not depend on how the hardware reconverges.
COLLECTIVES("binary partition", cg::binary_partition(TILE(32), (a & 1) != 0));

IN_GROUP("labeled partition", cg::labeled_partition(TILE(32), int(a % 5)), u32, g.size() << 8 | g.thread_rank());
IN_GROUP("labeled partition", cg::labeled_partition(TILE(32), int(a % 5)), u32, reduce(g, b, bit_xor<u32>()));
IN_GROUP("coalesced threads", cg::coalesced_threads(), u32, g.size() << 8 | g.thread_rank());
IN_GROUP("tile of 16", TILE(16), u32, g.meta_group_size() << 8 | g.meta_group_rank());
IN_GROUP("tile of 16", TILE(16), u32, g.shfl_xor(t, 5));
IN_GROUP("tile of 16", TILE(16), u64, g.shfl(Pair{a, u64(b) << 20}, 3).second);
IN_GROUP("tile of 16", TILE(16), double, reduce(g, double(a), greater<double>()));
IN_GROUP("tile of 16", TILE(16), u32, product_over(g, a | 1));
IN_GROUP("tile of 4 in 16", cg::tiled_partition<4>(TILE(16)), u32, g.meta_group_rank() << 8 | g.thread_rank());

template <class Group>
__device__ u32 reverse_within(const Group& group, u32 value) {
  __shared__ u32 cells[64];
  cells[threadIdx.x] = value;
  group.sync();
  return cells[threadIdx.x + group.size() - 1 - 2 * group.thread_rank()];
}

IN_GROUP("block", cg::this_thread_block(), u32, reverse_within(g, t));
IN_GROUP("tile of 8", TILE(8), u32, reverse_within(g, t));
IN_GROUP("run-time tile of 4", cg::tiled_partition(cg::this_thread_block(), 4), u32, reverse_within(g, t));

__global__ void block_geometry(u64* out) {
  const cg::thread_block block = cg::this_thread_block();
  const dim3 index = block.thread_index();
  const u32 place = block.group_index().y * block.size() + block.thread_rank();
  out[place] = block.dim_threads().y << 24 | index.z << 20 | index.y << 16 | index.x << 12 |
               cg::tiled_partition<8>(block).meta_group_rank() << 8 | block.num_threads();
}

void probe() {
  run_operations();

  const Buffer<u64> out(2 * 48);
  block_geometry<<<dim3(1, 2), dim3(4, 6, 2)>>>(out.get());
  print_result("ranks in a 3D block", out);
}
