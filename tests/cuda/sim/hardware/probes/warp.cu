// Shuffles, votes, matches and reductions. No lane reads from a lane outside its mask, which is undefined.
#include "operations.cuh"

constexpr u32 kAll = 0xffffffff;

const Table warps = random_bits(3, 64, 32);
const Table wide = random_bits(2, 32, 64);

// A warp and eight lanes of a second.
const Table ragged = random_bits(2, 40, 32);

// Shuffling the thread's index shows the source lane. Operands of 32 or more are taken modulo 32.
#define SHUFFLES(width)                                             \
  EXACT(warps, u32, u32, __shfl_sync(kAll, t, 5, width));           \
  EXACT(warps, u32, u32, __shfl_sync(kAll, t, -1, width));          \
  EXACT(warps, u32, u32, __shfl_sync(kAll, t, a % 80, width));      \
  EXACT(warps, u32, u32, __shfl_up_sync(kAll, t, 1, width));        \
  EXACT(warps, u32, u32, __shfl_up_sync(kAll, t, 33, width));       \
  EXACT(warps, u32, u32, __shfl_up_sync(kAll, t, a % 12, width));   \
  EXACT(warps, u32, u32, __shfl_down_sync(kAll, t, 3, width));      \
  EXACT(warps, u32, u32, __shfl_down_sync(kAll, t, 32, width));     \
  EXACT(warps, u32, u32, __shfl_down_sync(kAll, t, a % 12, width)); \
  EXACT(warps, u32, u32, __shfl_xor_sync(kAll, t, 1, width));       \
  EXACT(warps, u32, u32, __shfl_xor_sync(kAll, t, 20, width));      \
  EXACT(warps, u32, u32, __shfl_xor_sync(kAll, t, a % 64, width))

SHUFFLES(32);
SHUFFLES(16);
SHUFFLES(4);
SHUFFLES(1);

EXACT(wide, u64, u64, __shfl_xor_sync(kAll, a, 7));
EXACT(wide, double, double, __shfl_down_sync(kAll, a, 2));
EXACT(wide, float, float, __shfl_up_sync(kAll, a, 2));

// Any clamp and segment mask. Bit 8 of the result is the predicate: whether the source lane was in range.
#define RAW_SHUFFLE(mode)                                                                                \
  PTX_TEXT("shfl.sync." mode " d|p", 0, warps, r, r, r, r,                                               \
           "{ .reg .pred p; .reg .u32 x, y; mov.u32 x, %%laneid; and.b32 y, %3, 0x1f1f; shfl.sync." mode \
           ".b32 x|p, x, %2, y, 0xffffffff; @p or.b32 x, x, 256; mov.b32 %0, x; }")

RAW_SHUFFLE("idx");
RAW_SHUFFLE("up");
RAW_SHUFFLE("down");
RAW_SHUFFLE("bfly");

EXACT(warps, u32, u32, __ballot_sync(kAll, a & 1));
EXACT(warps, u32, u32, __all_sync(kAll, t != 40));
EXACT(warps, u32, u32, __any_sync(kAll, t == 40));
EXACT(warps, u32, u32, __uni_sync(kAll, t > 40));
PTX_TEXT("vote.sync.ballot of a negated predicate", 0, warps, r, r, r, r,
         "{ .reg .pred p; setp.lt.s32 p, %1, 0; vote.sync.ballot.b32 %0, !p, 0xffffffff; }");
EXACT(warps, u32, u32, __match_any_sync(kAll, a % 5));
EXACT(warps, u32, u32, __match_any_sync(kAll, u64(a % 3) << 40));
STATEMENTS("__match_all_sync, mask", warps, u32, u32, int same; r = __match_all_sync(kAll, t / 40, &same));
STATEMENTS("__match_all_sync, predicate", warps, s32, u32, __match_all_sync(kAll, u64(t / 40) << 40, &r));
EXACT(warps, u32, u32, __reduce_add_sync(kAll, a));
EXACT(warps, u32, u32, __reduce_min_sync(kAll, a));
EXACT(warps, u32, u32, __reduce_max_sync(kAll, a));
EXACT(warps, s32, s32, __reduce_min_sync(kAll, s32(a)));
EXACT(warps, s32, s32, __reduce_max_sync(kAll, s32(a)));
EXACT(warps, u32, u32, __reduce_and_sync(kAll, a | b | c | 0x00f00f00));
EXACT(warps, u32, u32, __reduce_or_sync(kAll, a& b& c & 0x0f0ff0ff));
EXACT(warps, u32, u32, __reduce_xor_sync(kAll, a));

// `mask` names the lanes that satisfy the condition.
#define WHERE(condition, table, present, ...)                                                                        \
  STATEMENTS(#__VA_ARGS__ " where " #condition, table, u32, u32, const u32 mask = __ballot_sync(present, condition); \
             if (condition) r = __VA_ARGS__)
#define SUBSET(condition, table, present)                                  \
  WHERE(condition, table, present, __shfl_sync(mask, t, __ffs(mask) - 1)); \
  WHERE(condition, table, present, __ballot_sync(mask, b & 1));            \
  WHERE(condition, table, present, __all_sync(mask, a & 1));               \
  WHERE(condition, table, present, __match_any_sync(mask, b % 3));         \
  WHERE(condition, table, present, __reduce_add_sync(mask, t))

SUBSET(a & 1, warps, kAll);
SUBSET(t % 32 < 12, warps, kAll);
SUBSET(t != 33, ragged, (t < 32 ? kAll : 0xff));

// Lanes that do not exist count as exited, so a full mask is legal.
EXACT(ragged, u32, u32, __ballot_sync(kAll, 1));
EXACT(ragged, u32, u32, __all_sync(kAll, 1));
EXACT(ragged, u32, u32, __shfl_xor_sync(kAll, t, 5));
EXACT(ragged, u32, u32, __activemask());
STATEMENTS("ballot after some lanes exit", warps, u32, u32, if (a & 1) return; r = __ballot_sync(kAll, 1));

// Two groups with masks of their own meet at one instruction.
__device__ u32 own_half(u32 t) { return 0xffffu << (t & 16); }

EXACT(warps, u32, u32, __shfl_xor_sync(own_half(t), t, 9));
EXACT(warps, u32, u32, __ballot_sync(own_half(t), a & 1));
EXACT(warps, u32, u32, __reduce_add_sync(own_half(t), t));

// One group meets at two instructions.
__device__ u32 shuffle_across_branches(u32 t, u32 a) {
  if (t & 1) return __shfl_xor_sync(kAll, a % 7, 1) + 0x100;
  return __shfl_xor_sync(kAll, t, 3) * 2;
}

__device__ u32 exchange_across_branches(u32 t, u32 a) {
  __shared__ u32 tile[64];
  if (t & 1) {
    tile[t] = a % 7;
    __syncwarp();
    return tile[t - 1];
  }
  tile[t] = t;
  __syncwarp();
  return tile[t + 1] + 0x100;
}

__device__ u32 shrinking_loop(u32 rounds) {
  u32 sum = 0;
  for (u32 mask = __ballot_sync(kAll, rounds > 0); rounds > 0; mask = __ballot_sync(mask, rounds > 0)) {
    sum = sum * 32 + __popc(mask);
    --rounds;
  }
  return sum;
}

__device__ float butterfly_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) value = __fadd_rn(value, __shfl_xor_sync(kAll, value, distance));
  return value;
}

EXACT(warps, u32, u32, shuffle_across_branches(t, a));
EXACT(warps, u32, u32, exchange_across_branches(t, a));
EXACT(warps, u32, u32, shrinking_loop(a % 6));
EXACT(warps, float, s32, butterfly_sum(a));

#define SPECIAL(name) PTX_TEXT(name, 0, ragged, r, r, r, r, "mov.u32 %0, %%" name ";")

SPECIAL("laneid");
SPECIAL("lanemask_eq");
SPECIAL("lanemask_lt");
SPECIAL("lanemask_le");
SPECIAL("lanemask_gt");
SPECIAL("lanemask_ge");
EXACT(ragged, s32, u32, warpSize);

void probe() { run_operations(); }
