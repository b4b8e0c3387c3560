// Conversions between integers, float, double, half and bfloat16.
#include <cfloat>
#include <cmath>

#include "operations.cuh"

const Table integers = {column_of<s64>({0,         1,         -1,         127,        128,        -129,       255,
                                        256,       2049,      2051,       32767,      32768,      -32769,     65520,
                                        0x1000001, 0x1000003, -0x1000001, 0x7fffffff, 0x80000000, 0x100000000}) +
                        Column{0x20000000000001, 0x1000001000000001, ~0ull >> 1, 1ull << 63, 0x8000008000000001}};
const Table floats = {
    column_of<float>({0.0f,    -0.0f,           0x1p-149f, -0x1p-149f, 0.5f,    -0.5f,     1.5f,
                      2.5f,    -2.5f,           -1.0f,     127.5f,     255.5f,  -32768.5f, 65535.5f,
                      0x1p31f, -0x1.000002p31f, 0x1p32f,   0x1p63f,    0x1p64f, INFINITY,  -INFINITY}) +
    Column{0x7fc12345, 0xff812345}};
const Table doubles = {
    column_of<double>({0.0,          -0.0,   0x1p-1074, -0x1p-1074, 0.5,      -0.5,         1.5,
                       2.5,          -2.5,   -1.0,      255.5,      65535.5,  2147483647.5, -2147483648.5,
                       4294967295.5, 0x1p63, -0x1p64,   0x1p64,     HUGE_VAL, -HUGE_VAL}) +
    Column{0x7ffa468ace345678, 0xfff2468ace345678}};
const Table halves = {{0, 0x8000, 1, 0x8001, 0x03ff, 0x3800, 0xb800, 0x3e00, 0x4100, 0xc100, 0x5bfc, 0x7bff, 0xfbff,
                       0x7c00, 0xfc00, 0x7e12, 0xfc12}};
const Table bfloats = {{0, 0x8000, 1, 0x3f80, 0xc020, 0x7f7f, 0x7f80, 0xff80, 0x7fc1, 0xff81}};

// Ties, overflow and underflow of the narrower formats.
const Table narrowed_floats = {
    column_of<float>({0.0f, -0.0f, 0x1p-149f, 0x1p-25f, -0x1.8p-24f, 0x1.ffcp-15f, 0x1.002p0f, 0x1.006p0f, 0x1.01p0f,
                      0x1.03p0f, -0.1f, 65519.0f, 65520.0f, -1e6f, FLT_MAX, INFINITY, -INFINITY}) +
    Column{0x7fc12345, 0xff812345}};
const Table narrowed_doubles = {
    column_of<double>({0.0, -0.0, 0x1p-1074, 0x1p-150, -0x1.8p-149, 0x1.fffffep-127, 0x1p-25, 0x1.000001p0,
                       0x1.000003p0, 0x1.0020000001p0, -0.1, 65520.0, 0x1.ffffffp127, -DBL_MAX, HUGE_VAL}) +
    Column{0x7ffa468ace345678, 0xfff2468ace345678}};

// An 8-bit operand travels in a wider register, as it does in the compiler's output.
#define FROM_EACH_INTEGER(opcode, R)   \
  PTX1(opcode ".s8", integers, R, h);  \
  PTX1(opcode ".u8", integers, R, h);  \
  PTX1(opcode ".s16", integers, R, h); \
  PTX1(opcode ".u16", integers, R, h); \
  PTX1(opcode ".s32", integers, R, r); \
  PTX1(opcode ".u32", integers, R, r); \
  PTX1(opcode ".s64", integers, R, l); \
  PTX1(opcode ".u64", integers, R, l)

FROM_EACH_INTEGER("cvt.s8", r);
FROM_EACH_INTEGER("cvt.u8", r);
FROM_EACH_INTEGER("cvt.s16", h);
FROM_EACH_INTEGER("cvt.u16", h);
FROM_EACH_INTEGER("cvt.s32", r);
FROM_EACH_INTEGER("cvt.u32", r);
FROM_EACH_INTEGER("cvt.s64", l);
FROM_EACH_INTEGER("cvt.u64", l);
PTX1("cvt.sat.s8.s32", integers, r, r);
PTX1("cvt.sat.u8.s32", integers, r, r);
PTX1("cvt.sat.s16.s32", integers, h, r);
PTX1("cvt.sat.u16.s32", integers, h, r);
PTX1("cvt.sat.s16.u32", integers, h, r);
PTX1("cvt.sat.u32.s32", integers, r, r);
PTX1("cvt.sat.s32.u32", integers, r, r);
PTX1("cvt.sat.s32.s64", integers, r, l);
PTX1("cvt.sat.u32.u64", integers, r, l);
PTX1("cvt.sat.u64.s32", integers, l, r);
PTX1("cvt.sat.s64.u64", integers, l, l);

FROM_EACH_INTEGER("cvt.rn.f16", h);
FROM_EACH_INTEGER("cvt.rn.f32", f);
FROM_EACH_INTEGER("cvt.rn.f64", d);

#define DIRECTED_FROM_INTEGERS(mode)           \
  PTX1("cvt" mode ".f16.s16", integers, h, h); \
  PTX1("cvt" mode ".f16.s32", integers, h, r); \
  PTX1("cvt" mode ".f16.u64", integers, h, l); \
  PTX1("cvt" mode ".f32.s32", integers, f, r); \
  PTX1("cvt" mode ".f32.u32", integers, f, r); \
  PTX1("cvt" mode ".f32.s64", integers, f, l); \
  PTX1("cvt" mode ".f32.u64", integers, f, l); \
  PTX1("cvt" mode ".f64.s64", integers, d, l); \
  PTX1("cvt" mode ".f64.u64", integers, d, l)

DIRECTED_FROM_INTEGERS(".rz");
DIRECTED_FROM_INTEGERS(".rm");
DIRECTED_FROM_INTEGERS(".rp");

#define TO_INTEGERS(mode, type, table, A)    \
  PTX1("cvt" mode ".s16" type, table, h, A); \
  PTX1("cvt" mode ".u16" type, table, h, A); \
  PTX1("cvt" mode ".s32" type, table, r, A); \
  PTX1("cvt" mode ".u32" type, table, r, A); \
  PTX1("cvt" mode ".s64" type, table, l, A); \
  PTX1("cvt" mode ".u64" type, table, l, A); \
  PTX1("cvt" mode type type, table, A, A)

#define TO_INTEGERS_IN_EACH_MODE(type, table, A) \
  TO_INTEGERS(".rni", type, table, A);           \
  TO_INTEGERS(".rzi", type, table, A);           \
  TO_INTEGERS(".rmi", type, table, A);           \
  TO_INTEGERS(".rpi", type, table, A);           \
  PTX1("cvt.rzi.s8" type, table, r, A);          \
  PTX1("cvt.rzi.u8" type, table, r, A)

TO_INTEGERS_IN_EACH_MODE(".f16", halves, h);
TO_INTEGERS_IN_EACH_MODE(".f32", floats, f);
TO_INTEGERS_IN_EACH_MODE(".f64", doubles, d);

#define NARROWING(mode)                                \
  PTX1("cvt" mode ".f32.f64", narrowed_doubles, f, d); \
  PTX1("cvt" mode ".f16.f64", narrowed_doubles, h, d); \
  PTX1("cvt" mode ".f16.f32", narrowed_floats, h, f)

NARROWING(".rn");
NARROWING(".rz");
NARROWING(".rm");
NARROWING(".rp");

PTX1("cvt.f64.f32", floats, d, f);
PTX1("cvt.f32.f16", halves, f, h);
PTX1("cvt.f64.f16", halves, d, h);
PTX1("cvt.f32.bf16", bfloats, f, h);
PTX1("cvt.rn.bf16.f32", narrowed_floats, h, f);
PTX1("cvt.rz.bf16.f32", narrowed_floats, h, f);
PTX1("cvt.rn.relu.f16.f32", narrowed_floats, h, f);
PTX1("cvt.rna.tf32.f32", narrowed_floats, r, f);
PTX_TEXT("cvt.rn.f16x2.f32 with 1", 0, narrowed_floats, r, f, f, f, "cvt.rn.f16x2.f32 %0, %1, 0f3F800000;");
PTX_TEXT("cvt.rn.bf16x2.f32 with 1", 0, narrowed_floats, r, f, f, f, "cvt.rn.bf16x2.f32 %0, %1, 0f3F800000;");

PTX1("cvt.sat.f32.f32", floats, f, f);
PTX1("cvt.sat.f64.f64", doubles, d, d);
PTX1("cvt.rn.sat.f32.f64", doubles, f, d);
PTX1("cvt.ftz.f32.f32", floats, f, f);
PTX1("cvt.ftz.f64.f32", floats, d, f);
PTX1("cvt.rn.ftz.f32.f64", narrowed_doubles, f, d);
PTX1("cvt.rpi.ftz.s32.f32", floats, r, f);
PTX1("cvt.rmi.ftz.f32.f32", floats, f, f);

void probe() { run_operations(); }
