// Half and bfloat16 arithmetic, alone and in pairs: first the instructions, then the toolkit's functions.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "operations.cuh"

const Column edges = {0, 0x8000, 1, 0x8400, 0x3c01, 0xc200, 0x7bff, 0x7c00, 0xfc00, 0x7e12};
const Column few = {0, 0xbc00, 0x7bff, 0x7c00};
const Column bfloat_edges = {0, 0x8000, 1, 0x8080, 0x3f81, 0xc040, 0x7f7f, 0x7f80, 0x7fc1};

const Table singles = Table{edges} + random_bits(1, 10, 16);
const Table pairs = product({edges, edges}) + random_bits(2, 16, 16);
const Table triples =
    product({few, few, few}) + Table{{0x3c01, 0x3c20}, {0x3bfe, 0x3c10}, {0xbc00, 1}} + random_bits(3, 16, 16);
const Table packed = Table{{0x7e123c00, 0x80000000, 0x00013c00}, {0x3c007e12, 0x00008000, 0x3c003c00}, {0, 0, 0}} +
                     random_bits(3, 24, 32);
const Table bfloat_pairs = product({bfloat_edges, bfloat_edges, {0x3c00}}) + random_bits(3, 16, 16);

#define ARITHMETIC(type, T, singles, pairs, triples) \
  PTX2("add.rn" type, pairs, T, T, T);               \
  PTX2("sub.rn" type, pairs, T, T, T);               \
  PTX2("mul.rn" type, pairs, T, T, T);               \
  PTX3("fma.rn" type, triples, T, T, T, T);          \
  PTX2("add.rn.ftz" type, pairs, T, T, T);           \
  PTX2("mul.rn.ftz" type, pairs, T, T, T);           \
  PTX2("add.rn.sat" type, pairs, T, T, T);           \
  PTX2("mul.rn.sat" type, pairs, T, T, T);           \
  PTX3("fma.rn.sat" type, triples, T, T, T, T);      \
  PTX3("fma.rn.relu" type, triples, T, T, T, T);     \
  PTX2("min" type, pairs, T, T, T);                  \
  PTX2("max" type, pairs, T, T, T);                  \
  PTX2("min.NaN" type, pairs, T, T, T);              \
  PTX2("max.NaN" type, pairs, T, T, T);              \
  PTX1("neg" type, singles, T, T);                   \
  PTX1("abs" type, singles, T, T)

ARITHMETIC(".f16", h, singles, pairs, triples);
ARITHMETIC(".f16x2", r, packed, packed, packed);

#define COMPARISON(test)                      \
  PTX_COMPARE("setp." test ".f16", pairs, h); \
  PTX2("set." test ".f16x2.f16x2", packed, r, r, r)

COMPARISON("eq");
COMPARISON("ne");
COMPARISON("lt");
COMPARISON("le");
COMPARISON("gt");
COMPARISON("ge");
COMPARISON("equ");
COMPARISON("neu");
COMPARISON("ltu");
COMPARISON("geu");
COMPARISON("nan");
PTX2("set.lt.u32.f16x2", packed, r, r, r);
PTX2("set.eq.f16.f16", pairs, h, h, h);

#define BFLOAT(type, T, table)            \
  PTX3("fma.rn" type, table, T, T, T, T); \
  PTX2("min" type, table, T, T, T);       \
  PTX2("max" type, table, T, T, T);       \
  PTX1("neg" type, table, T, T);          \
  PTX1("abs" type, table, T, T)

BFLOAT(".bf16", h, bfloat_pairs);
BFLOAT(".bf16x2", r, packed);

EXACT(pairs, half, half, __hadd_rn(a, b));
EXACT(pairs, half, half, __hmul_rn(a, b));
EXACT(pairs, u32, half, a < b);
EXACT(singles, s32, half, __hisinf(a));
EXACT(singles, u32, half, __hisnan(a));
EXACT(singles, half, half, hfloor(a));
EXACT(singles, half, half, hrint(a));
EXACT(packed, half2, half2, __hfma2(a, b, c));
EXACT(packed, half2, half2, __lowhigh2highlow(a));
EXACT(packed, half2, half2, __lows2half2(a, b));
EXACT(packed, half2, half2, __halves2half2(__high2half(a), __low2half(b)));
EXACT(packed, float, half2, __high2float(a));
EXACT(packed, u32, half2, __hbgt2(a, b));

// These go through approximate instructions, which may move the result by one unit in the last place.
#define HALF_APPROXIMATE(table, ...) \
  OPERATION(#__VA_ARGS__, 2e-3, table, float, half, half, half, r = __half2float(__VA_ARGS__))

const Table moderate = {{0, 0x2e66, 0x3800, 0x3c00, 0xbe00, 0x4248, 0x4900, 0x7c00, 0x7e00}};

HALF_APPROXIMATE(pairs, __hdiv(a, b));
HALF_APPROXIMATE(moderate, hsqrt(a));
HALF_APPROXIMATE(moderate, hrsqrt(a));
HALF_APPROXIMATE(moderate, hrcp(a));
HALF_APPROXIMATE(moderate, hexp(a));
HALF_APPROXIMATE(moderate, hexp2(a));
HALF_APPROXIMATE(moderate, hlog(a));
HALF_APPROXIMATE(moderate, hsin(a));

EXACT(bfloat_pairs, nv_bfloat16, nv_bfloat16, __hadd_rn(a, b));
EXACT(bfloat_pairs, nv_bfloat16, nv_bfloat16, __hsub_rn(a, b));
EXACT(bfloat_pairs, nv_bfloat16, nv_bfloat16, __hmul_rn(a, b));
EXACT(bfloat_pairs, u32, nv_bfloat16, a < b);
EXACT(bfloat_pairs, u32, nv_bfloat16, a == b);
EXACT(bfloat_pairs, s32, nv_bfloat16, __bfloat162int_rn(b));
EXACT(packed, nv_bfloat162, nv_bfloat162, __hadd2_rn(a, b));
EXACT(packed, nv_bfloat16, s32, __int2bfloat16_rn(a));
EXACT(packed, nv_bfloat16, float, __float2bfloat16_rd(a));
EXACT(packed, nv_bfloat16, float, __float2bfloat16_ru(a));

void probe() { run_operations(); }
