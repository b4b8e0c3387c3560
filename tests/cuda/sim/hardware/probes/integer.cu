// Integer arithmetic in 16, 32 and 64 bits.
#include "operations.cuh"

const Column edges16 = {0, 1, 7, 0x7fff, 0x8000, 0xfff9, 0xffff};
const Column edges32 = {0, 1, 7, 0x00800001, 0x7fffffff, 0x80000000, 0xfffffff9, 0xffffffff};
const Column edges64 = {0, 1, 7, 0xffffffff, 0x7fffffffffffffff, 0x8000000000000000, ~6ull, ~0ull};
const Column few16 = {1, 0x7fff, 0x8000, 0xffff};
const Column few32 = {1, 0x7fffffff, 0x80000000, 0xffffffff};
const Column few64 = {1, 0x8000000000000000, ~0ull};

inline Column nonzero(const Column& edges) { return Column(edges.begin() + 1, edges.end()); }

#define TABLES(bits)                                                                                    \
  const Table singles##bits = {edges##bits};                                                            \
  const Table pairs##bits = product({edges##bits, edges##bits}) + random_bits(2, 6, bits);              \
  const Table triples##bits = product({few##bits, few##bits, few##bits}) + random_bits(3, 6, bits);     \
  const Table quotients##bits = product({edges##bits, nonzero(edges##bits)}) + random_bits(2, 6, bits); \
  const Table by_zero##bits = product({edges##bits, {0}})

TABLES(16);
TABLES(32);
TABLES(64);

// PTX leaves division by zero to the machine, so it has lines of its own.
#define EITHER_SIGN(type, bits, T)                 \
  PTX2("mul.hi." type, pairs##bits, T, T, T);      \
  PTX3("mad.hi." type, triples##bits, T, T, T, T); \
  PTX2("div." type, quotients##bits, T, T, T);     \
  PTX2("rem." type, quotients##bits, T, T, T);     \
  PTX2("div." type, by_zero##bits, T, T, T);       \
  PTX2("rem." type, by_zero##bits, T, T, T);       \
  PTX2("min." type, pairs##bits, T, T, T);         \
  PTX2("max." type, pairs##bits, T, T, T);         \
  PTX3("sad." type, triples##bits, T, T, T, T);    \
  PTX_COMPARE("setp.lt." type, pairs##bits, T);    \
  PTX_COMPARE("setp.le." type, pairs##bits, T);    \
  PTX_COMPARE("setp.gt." type, pairs##bits, T);    \
  PTX_COMPARE("setp.ge." type, pairs##bits, T)

#define WIDTH(bits, T)                               \
  PTX2("add.s" #bits, pairs##bits, T, T, T);         \
  PTX2("sub.s" #bits, pairs##bits, T, T, T);         \
  PTX2("mul.lo.s" #bits, pairs##bits, T, T, T);      \
  PTX3("mad.lo.s" #bits, triples##bits, T, T, T, T); \
  PTX1("abs.s" #bits, singles##bits, T, T);          \
  PTX1("neg.s" #bits, singles##bits, T, T);          \
  PTX_COMPARE("setp.eq.s" #bits, pairs##bits, T);    \
  PTX_COMPARE("setp.ne.s" #bits, pairs##bits, T);    \
  EITHER_SIGN("s" #bits, bits, T);                   \
  EITHER_SIGN("u" #bits, bits, T)

WIDTH(16, h);
WIDTH(32, r);
WIDTH(64, l);

#define WIDENING(sign)                                \
  PTX2("mul.wide." sign "16", pairs16, r, h, h);      \
  PTX2("mul.wide." sign "32", pairs32, l, r, r);      \
  PTX3("mad.wide." sign "16", triples16, r, h, h, r); \
  PTX3("mad.wide." sign "32", triples32, l, r, r, l); \
  PTX2("mul24.lo." sign "32", pairs32, r, r, r);      \
  PTX2("mul24.hi." sign "32", pairs32, r, r, r);      \
  PTX3("mad24.lo." sign "32", triples32, r, r, r, r); \
  PTX3("mad24.hi." sign "32", triples32, r, r, r, r)

WIDENING("s");
WIDENING("u");

PTX2("add.sat.s32", pairs32, r, r, r);
PTX2("sub.sat.s32", pairs32, r, r, r);
PTX3("mad.hi.sat.s32", triples32, r, r, r, r);
PTX_COMPARE("setp.lo.u32", pairs32, r);
PTX_COMPARE("setp.ls.u32", pairs32, r);
PTX_COMPARE("setp.hi.u32", pairs32, r);
PTX_COMPARE("setp.hs.u32", pairs32, r);
PTX2("set.lt.u32.s32", pairs32, r, r, r);
PTX2("set.lt.f32.s32", pairs32, f, r, r);
PTX3("slct.u32.s32", triples32, r, r, r, r);

// The result holds the first predicate in bit 0 and the second in bit 1.
#define COMBINED(opcode)                                                      \
  PTX_TEXT(opcode " p|q", 0, triples32, r, r, r, r,                           \
           "{ .reg .pred p, q, c; .reg .u32 x; setp.lt.s32 c, %3, 0; " opcode \
           " p|q, %1, %2, !c; selp.u32 x, 1, 0, p; @q or.b32 x, x, 2; mov.b32 %0, x; }")

COMBINED("setp.lt.and.s32");
COMBINED("setp.lt.or.s32");
COMBINED("setp.lt.xor.s32");

// Carry chains. `steps` leaves the low word of the result in x and the high word in y.
#define CHAIN(label, steps) \
  PTX_TEXT(label, 0, triples32, l, r, r, r, "{ .reg .u32 x, y; " steps " mov.b64 %0, {x, y}; }")

CHAIN("add.cc addc", "add.cc.u32 x, %1, %2; addc.u32 y, %3, 0;");
CHAIN("add.cc addc.cc addc", "add.cc.u32 x, %1, %2; addc.cc.u32 x, %3, %2; addc.u32 y, 0, 0;");
CHAIN("sub.cc subc", "sub.cc.u32 x, %1, %2; subc.u32 y, %3, 0;");
CHAIN("sub.cc subc.cc subc", "sub.cc.u32 x, %1, %2; subc.cc.u32 x, %3, %2; subc.u32 y, 0, 0;");
CHAIN("mad.lo.cc madc.hi", "mad.lo.cc.u32 x, %1, %2, %3; madc.hi.u32 y, %1, %2, 0;");
CHAIN("mad.hi.cc madc.lo.cc addc", "mad.hi.cc.u32 x, %1, %2, %3; madc.lo.cc.u32 x, %1, %2, x; addc.u32 y, 0, 0;");
PTX_TEXT("add.cc.u64 addc.u64", 0, triples64, l, l, l, l, "{ .reg .u64 x; add.cc.u64 x, %1, %2; addc.u64 %0, %3, 0; }");
PTX_TEXT("sub.cc.u64 subc.u64", 0, triples64, l, l, l, l, "{ .reg .u64 x; sub.cc.u64 x, %1, %2; subc.u64 %0, %3, 0; }");

const Table packed = random_bits(3, 16, 32);

PTX3("dp4a.u32.u32", packed, r, r, r, r);
PTX3("dp4a.s32.s32", packed, r, r, r, r);
PTX3("dp4a.u32.s32", packed, r, r, r, r);
PTX3("dp4a.s32.u32", packed, r, r, r, r);
PTX3("dp2a.lo.u32.u32", packed, r, r, r, r);
PTX3("dp2a.hi.s32.s32", packed, r, r, r, r);

// Sequences that the compiler chooses.
EXACT(singles32, s32, s32, a / 7);
EXACT(singles32, u32, u32, a % 10);
EXACT(singles64, s64, s64, a / 1000);
EXACT(pairs32, s32, s32, __rhadd(a, b));
EXACT(pairs32, u32, u32, __urhadd(a, b));
EXACT(triples64, u64, u64, u64((static_cast<unsigned __int128>(a) * b + c) >> 40));

void probe() { run_operations(); }
