// Double-precision arithmetic.
#include <cfloat>
#include <cmath>

#include "floating.cuh"

// One NaN only: which of two different NaNs survives depends on the order in which ptxas puts the operands.
const Column edges = column_of<double>({0.0, -0.0, 0x1p-1074, -DBL_MIN, -3.0, DBL_MAX, HUGE_VAL, -HUGE_VAL}) +
                     Column{0x7ff8000012345678};
const Column few = column_of<double>({0.0, -1.0, DBL_MAX, HUGE_VAL});
const Column nan_kinds = {0x7ff8000012345678, 0xfff8000012345678, 0x7ff0000012345678};

const Table singles = Table{edges + nan_kinds + column_of<double>({-0x1p-1074, 0x1.8p-1023, 1.0, 2.0, 0x1p1023})} +
                      random_reals<double>(1, 12);
const Table inexact = Table{column_of<double>({1.0, 1.0, 0x1.0000000000001p0, 1.0, 0x1.8p-1073, 0x1.fffffffffffffp-1}),
                            column_of<double>({1.0, 0x1p-53, 0x1p-53, 0x1p-54, 0.5, DBL_MIN})} +
                      random_reals<double>(2, 12);
const Table pairs = product({edges, edges}) + inexact;

// The listed rows are wrong if the product is rounded.
const Table triples =
    product({few, few, few}) +
    Table{column_of<double>({0x1.0000000000001p0, 0x1p-600, 0x1p-600}),
          column_of<double>({0x1.ffffffffffffep-1, 0x1p-600, -0x1p-600}), column_of<double>({-1.0, 1.0, 0.0})} +
    random_reals<double>(3, 12);
const Table nans = one_nan_per_row(nan_kinds, to_bits(2.0));

ROUNDED(".rn", ".f64", d);
ROUNDED(".rz", ".f64", d);
ROUNDED(".rm", ".f64", d);
ROUNDED(".rp", ".f64", d);
UNROUNDED(".f64", d);
COMPARISONS(".f64", d);
NAN_PROPAGATION(".f64", d);

PTX3("mad.rn.f64", triples, d, d, d, d);
PTX2("set.lt.u32.f64", pairs, r, d, d);

// The flushing forms read and write only the upper 32 bits.
PTX1_APPROXIMATE("rcp.approx.ftz.f64", 4e-6, singles, d);
PTX1_APPROXIMATE("rsqrt.approx.ftz.f64", 4e-6, singles, d);
PTX1_APPROXIMATE("rsqrt.approx.f64", 1e-14, singles, d);

EXACT(singles, s32, double, __double2hiint(a));
EXACT(singles, s32, double, __double2loint(a));
EXACT(inexact, double, s32, __hiloint2double(a, b));

void probe() { run_operations(); }
