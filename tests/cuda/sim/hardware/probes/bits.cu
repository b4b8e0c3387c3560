// Logic, shifts and bit fields.
#include "operations.cuh"

const Column counts = {0, 1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 255, 256, 257, 0x80000000, 0xffffffff};
const Column positions = {0, 5, 28, 31, 32, 60, 63, 64, 255};
const Column lengths = {0, 1, 8, 31, 32, 33, 64, 255};

const Table singles32 =
    Table{{0, 1, 2, 0x00010000, 0x7fffffff, 0x80000000, 0xffff0000, 0xfffffffe, 0xffffffff}} + random_bits(1, 6, 32);
const Table singles64 =
    Table{{0, 1, 0xffffffff, 1ull << 32, ~0ull >> 1, 1ull << 63, ~0ull << 32, ~1ull, ~0ull}} + random_bits(1, 6, 64);
const Table mixed = Table{{0, ~0ull}, {~0ull, 0}, {0, 1}} + random_bits(3, 10, 64);
const Table shifts16 = product({{0x1235, 0x9235}, counts});
const Table shifts32 = product({{0x12345679, 0x92345679}, counts});
const Table shifts64 = product({{0x123456789abcdef1, 0x923456789abcdef1}, counts});
const Table funnels = product({{0x89abcdef}, {0xf1234567}, counts});
const Table fields32 = product({{0x5a3c96e1, 0xa5c3691e}, positions, lengths});
const Table fields64 = product({{0x5a3c96e1a5c3691e, 0xa5c3691e5a3c96e1}, positions, lengths});

// PTX defines a field's position and length only up to 255.
const Table oversize_fields = product({{0xa5c3691e5a3c96e1}, {4, 256, 260}, {8, 256, 264}});

#define LOGIC(bits, T)                        \
  PTX2("and.b" #bits, mixed, T, T, T);        \
  PTX2("or.b" #bits, mixed, T, T, T);         \
  PTX2("xor.b" #bits, mixed, T, T, T);        \
  PTX1("not.b" #bits, mixed, T, T);           \
  PTX1("cnot.b" #bits, mixed, T, T);          \
  PTX2("shl.b" #bits, shifts##bits, T, T, r); \
  PTX2("shr.b" #bits, shifts##bits, T, T, r); \
  PTX2("shr.u" #bits, shifts##bits, T, T, r); \
  PTX2("shr.s" #bits, shifts##bits, T, T, r)

LOGIC(16, h);
LOGIC(32, r);
LOGIC(64, l);

PTX3("shf.l.wrap.b32", funnels, r, r, r, r);
PTX3("shf.l.clamp.b32", funnels, r, r, r, r);
PTX3("shf.r.wrap.b32", funnels, r, r, r, r);
PTX3("shf.r.clamp.b32", funnels, r, r, r, r);

#define FIELDS(bits, T)                                \
  PTX1("popc.b" #bits, singles##bits, r, T);           \
  PTX1("clz.b" #bits, singles##bits, r, T);            \
  PTX1("brev.b" #bits, singles##bits, T, T);           \
  PTX1("bfind.u" #bits, singles##bits, r, T);          \
  PTX1("bfind.s" #bits, singles##bits, r, T);          \
  PTX1("bfind.shiftamt.u" #bits, singles##bits, r, T); \
  PTX1("bfind.shiftamt.s" #bits, singles##bits, r, T); \
  PTX3("bfe.u" #bits, fields##bits, T, T, r, r);       \
  PTX3("bfe.s" #bits, fields##bits, T, T, r, r);       \
  PTX_TEXT("bfi.b" #bits " into 0x33333333", 0, fields##bits, T, T, r, r, "bfi.b" #bits " %0, %1, 0x33333333, %2, %3;")

FIELDS(32, r);
FIELDS(64, l);
PTX3("bfe.u32", oversize_fields, r, r, r, r);
PTX_TEXT("bfi.b32 into 0", 0, oversize_fields, r, r, r, r, "bfi.b32 %0, %1, 0, %2, %3;");

const Table selectors =
    product({{0x83427180}, {0x07f6e514}, {0, 1, 2, 3, 4, 0x3210, 0x7654, 0x0123, 0xba98, 0xfedc, 0x5d19, 0xffff6420}});

PTX3("prmt.b32", selectors, r, r, r, r);
PTX3("prmt.b32.f4e", selectors, r, r, r, r);
PTX3("prmt.b32.b4e", selectors, r, r, r, r);
PTX3("prmt.b32.rc8", selectors, r, r, r, r);
PTX3("prmt.b32.ecl", selectors, r, r, r, r);
PTX3("prmt.b32.ecr", selectors, r, r, r, r);
PTX3("prmt.b32.rc16", selectors, r, r, r, r);
EXACT(selectors, u32, u32, __byte_perm(a, b, c));

#define LOP3(lookup) PTX_TEXT("lop3.b32 " #lookup, 0, mixed, r, r, r, r, "lop3.b32 %0, %1, %2, %3, " #lookup ";")

LOP3(0x00);
LOP3(0x01);
LOP3(0x1a);
LOP3(0x80);
LOP3(0x96);
LOP3(0xca);
LOP3(0xe8);
LOP3(0xff);

// The operands are predicates, true where a and b are not zero.
#define PREDICATES(label, step)         \
  PTX_TEXT(label, 0, truth, r, r, r, r, \
           "{ .reg .pred p, q; setp.ne.u32 p, %1, 0; setp.ne.u32 q, %2, 0; " step " selp.u32 %0, 1, 0, p; }")

const Table truth = product({{0, 1}, {0, 1}});

PREDICATES("and.pred", "and.pred p, p, q;");
PREDICATES("or.pred", "or.pred p, p, q;");
PREDICATES("xor.pred", "xor.pred p, p, q;");
PREDICATES("not.pred", "not.pred p, p;");
PREDICATES("mov.pred if not q", "@!q mov.pred p, 1;");

PTX_TEXT("mov.b32 swapping halves", 0, mixed, r, r, r, r,
         "{ .reg .b16 x, y; mov.b32 {x, y}, %1; mov.b32 %0, {y, x}; }");
PTX_TEXT("mov.b64 swapping halves", 0, mixed, l, l, l, l,
         "{ .reg .b32 x, y; mov.b64 {x, y}, %1; mov.b64 %0, {y, x}; }");
PTX_TEXT("mov.b64 reversing quarters", 0, mixed, l, l, l, l,
         "{ .reg .b16 x, y, z, w; mov.b64 {x, y, z, w}, %1; mov.b64 %0, {w, z, y, x}; }");

const Table searches = product({{0, 0xa5c3691e}, {0, 4, 31}, column_of<s32>({-20, -2, -1, 0, 1, 2, 20})});

PTX3("fns.b32", searches, r, r, r, r);
EXACT(singles32, s32, s32, __ffs(a));
EXACT(singles64, s32, s64, __ffsll(a));

void probe() { run_operations(); }
