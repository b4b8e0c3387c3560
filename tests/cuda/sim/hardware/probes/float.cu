// Single-precision arithmetic.
#include <cfloat>
#include <cmath>

#include "floating.cuh"

const Column edges = column_of<float>({0.0f, -0.0f, 0x1p-149f, -FLT_MIN, 1.0f, -3.0f, FLT_MAX, INFINITY, -INFINITY}) +
                     Column{0x7fc12345};
const Column few = column_of<float>({0.0f, -1.0f, FLT_MAX, INFINITY});
const Column nan_kinds = {0x7fc12345, 0xffc12345, 0x7f812345};

const Table singles = Table{edges + nan_kinds + column_of<float>({-0x1p-149f, 0x1.fffffcp-127f, 2.0f, 0x1p127f})} +
                      random_reals<float>(1, 12);
const Table inexact = Table{column_of<float>({1.0f, 1.0f, 0x1.000002p0f, 1.0f, 0x1.8p-148f, 0x1.fffffep-1f}),
                            column_of<float>({1.0f, 0x1p-24f, 0x1p-24f, 0x1p-25f, 0.5f, FLT_MIN})} +
                      random_reals<float>(2, 12);
const Table pairs = product({edges, edges}) + inexact;

// The listed rows are wrong if the product is rounded, or if the sum is rounded twice.
const Table triples = product({few, few, few}) +
                      Table{column_of<float>({0x1.000002p0f, 0x1.001p0f, 0x1p-100f, 0x1p-100f, 1.0f}),
                            column_of<float>({0x1.fffffcp-1f, 0x1.001p0f, 0x1p-100f, -0x1p-40f, 0x1p-149f}),
                            column_of<float>({-1.0f, 0x1p-80f, 1.0f, 0.0f, FLT_MIN})} +
                      random_reals<float>(3, 12);
const Table nans = one_nan_per_row(nan_kinds, to_bits(2.0f));

ROUNDED(".rn", ".f32", f);
ROUNDED(".rz", ".f32", f);
ROUNDED(".rm", ".f32", f);
ROUNDED(".rp", ".f32", f);
ROUNDED(".rn.ftz", ".f32", f);
ROUNDED(".rp.ftz", ".f32", f);
UNROUNDED(".f32", f);
COMPARISONS(".f32", f);
NAN_PROPAGATION(".f32", f);

PTX2("add.rn.sat.f32", pairs, f, f, f);
PTX2("sub.rn.sat.f32", pairs, f, f, f);
PTX2("mul.rn.sat.f32", pairs, f, f, f);
PTX3("fma.rn.sat.f32", triples, f, f, f, f);
PTX3("fma.rz.ftz.sat.f32", triples, f, f, f, f);
PTX3("mad.rn.f32", triples, f, f, f, f);
PTX2("min.ftz.f32", pairs, f, f, f);
PTX2("max.ftz.f32", pairs, f, f, f);
PTX2("min.NaN.f32", pairs, f, f, f);
PTX2("max.NaN.f32", pairs, f, f, f);
PTX1("abs.ftz.f32", singles, f, f);
PTX1("neg.ftz.f32", singles, f, f);
PTX_COMPARE("setp.eq.ftz.f32", pairs, f);
PTX_COMPARE("setp.lt.ftz.f32", pairs, f);
PTX2("set.lt.u32.f32", pairs, r, f, f);
PTX2("set.geu.f32.f32", pairs, f, f, f);
PTX_TEXT("slct.u32.f32", 0, singles, r, f, f, f, "slct.u32.f32 %0, 1, 2, %1;");

// The sine and cosine units are accurate only near the origin.
const Table angles =
    Table{column_of<float>({0.0f, -0.0f, 0x1p-149f, 3.14159274f, INFINITY, NAN})} + random_reals<float>(1, 12);

#define APPROXIMATIONS(type)                               \
  PTX1_APPROXIMATE("rcp.approx" type, 1e-6, singles, f);   \
  PTX1_APPROXIMATE("sqrt.approx" type, 1e-6, singles, f);  \
  PTX1_APPROXIMATE("rsqrt.approx" type, 1e-6, singles, f); \
  PTX1_APPROXIMATE("ex2.approx" type, 1e-6, singles, f);   \
  PTX1_APPROXIMATE("lg2.approx" type, 1e-6, singles, f);   \
  PTX1_APPROXIMATE("sin.approx" type, 2e-6, angles, f);    \
  PTX1_APPROXIMATE("cos.approx" type, 2e-6, angles, f);    \
  PTX2_APPROXIMATE("div.approx" type, 1e-6, divisions, f); \
  PTX2_APPROXIMATE("div.full" type, 1e-6, divisions, f)

const Column dividends = column_of<float>({0.0f, 0x1p-149f, -3.0f, 0x1p127f, INFINITY, NAN});
const Table divisions = product({dividends, dividends}) + random_reals<float>(2, 12);

APPROXIMATIONS(".f32");
APPROXIMATIONS(".ftz.f32");
PTX1_APPROXIMATE("tanh.approx.f32", 1e-3, singles, f);

void probe() { run_operations(); }
