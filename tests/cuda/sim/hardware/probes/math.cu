// The math library in both precisions, and the fast intrinsics.
#include <cmath>

#include "operations.cuh"

// 1e6 and 1e22 take the trigonometric functions' slow reduction, with its table and local array.
#define TABLES(name, T)                                                                                           \
  const Table name##s = {column_of<T>({0.0, -0.0, 1e-40, 1e-5, 0.3, 0.5, -0.75, 1.0, -1.0, 1.5, 2.5, -7.25, 20.0, \
                                       100.0, 1e6, 1e22, INFINITY, -INFINITY, NAN})};                             \
  const Column name##_few = column_of<T>({0.0, 0.3, -2.0, 7.5, INFINITY, NAN});                                   \
  const Table name##_pairs = product({name##_few, name##_few}) + random_reals<T>(2, 6)

TABLES(float, float);
TABLES(double, double);

#define UNARY(function)                             \
  APPROXIMATE(2e-6, floats, float, function##f(a)); \
  APPROXIMATE(1e-14, doubles, double, function(a))
#define BINARY(function)                                    \
  APPROXIMATE(2e-6, float_pairs, float, function##f(a, b)); \
  APPROXIMATE(1e-14, double_pairs, double, function(a, b))
#define EXACT_UNARY(function)                  \
  EXACT(floats, float, float, function##f(a)); \
  EXACT(doubles, double, double, function(a))
#define EXACT_BINARY(function)                         \
  EXACT(float_pairs, float, float, function##f(a, b)); \
  EXACT(double_pairs, double, double, function(a, b))
#define INTEGRAL(...)                     \
  EXACT(floats, s64, float, __VA_ARGS__); \
  EXACT(doubles, s64, double, __VA_ARGS__)

UNARY(sin);
UNARY(cos);
UNARY(tan);
UNARY(sinpi);
UNARY(cospi);
UNARY(asin);
UNARY(acos);
UNARY(atan);
UNARY(sinh);
UNARY(cosh);
UNARY(tanh);
UNARY(asinh);
UNARY(acosh);
UNARY(atanh);
UNARY(exp);
UNARY(exp2);
UNARY(exp10);
UNARY(expm1);
UNARY(log);
UNARY(log2);
UNARY(log10);
UNARY(log1p);
UNARY(rsqrt);
UNARY(cbrt);
UNARY(rcbrt);
UNARY(erf);
UNARY(erfc);
UNARY(erfinv);
UNARY(normcdf);
UNARY(lgamma);
UNARY(tgamma);
BINARY(pow);
BINARY(atan2);
BINARY(hypot);

EXACT_UNARY(sqrt);
EXACT_UNARY(floor);
EXACT_UNARY(ceil);
EXACT_UNARY(trunc);
EXACT_UNARY(round);
EXACT_UNARY(rint);
EXACT_UNARY(logb);
EXACT_BINARY(fmod);
EXACT_BINARY(remainder);
EXACT_BINARY(fdim);
EXACT_BINARY(nextafter);
INTEGRAL(llrint(a));
INTEGRAL(llround(a));
INTEGRAL(ilogb(a));
INTEGRAL(isnan(a) + 2 * isinf(a) + 4 * isfinite(a) + 8 * signbit(a));

// Functions with a second result or an integer operand.
#define TWO_RESULTS(table, T, tolerance)                                                                \
  OPERATION("sincos, sine + 2 cosine", tolerance, table, T, T, T, T, sincos(a, &b, &c); r = b + 2 * c); \
  STATEMENTS("frexp, fraction", table, T, T, int exponent; r = frexp(a, &exponent));                    \
  STATEMENTS("frexp, exponent", table, s32, T, frexp(a, &r));                                           \
  STATEMENTS("modf, fraction", table, T, T, r = modf(a, &b));                                           \
  EXACT(table, T, T, ldexp(a, 20 * int(t) - 160));                                                      \
  APPROXIMATE(tolerance, table, T, T(pow(a, int(t % 7) - 2)))

TWO_RESULTS(floats, float, 2e-6);
TWO_RESULTS(doubles, double, 1e-14);

// The intrinsics are accurate only for moderate operands.
const Table moderate =
    Table{column_of<float>({0.0f, 1.0f, INFINITY, NAN}), column_of<float>({2.0f, 0.0f, 1.0f, 1.0f})} +
    random_reals<float>(2, 16);

APPROXIMATE(2e-6, moderate, float, __sinf(a));
APPROXIMATE(2e-6, moderate, float, __cosf(a));
APPROXIMATE(1e-4, moderate, float, __tanf(a));
APPROXIMATE(2e-6, moderate, float, __expf(a));
APPROXIMATE(2e-6, moderate, float, __exp10f(a));
APPROXIMATE(2e-6, moderate, float, __logf(a));
APPROXIMATE(2e-6, moderate, float, __log2f(a));
APPROXIMATE(2e-6, moderate, float, __log10f(a));
APPROXIMATE(1e-5, moderate, float, __powf(a, b));
APPROXIMATE(2e-6, moderate, float, __fdividef(a, b));
APPROXIMATE(2e-6, moderate, float, __frsqrt_rn(a));
EXACT(floats, float, float, __saturatef(a));

void probe() { run_operations(); }
