// Device printf. One thread prints at a time, and the host waits for each kernel, so the order is fixed.
#include <cmath>

#include "probe.cuh"

struct Values {
  s32 negative = -42;
  s32 positive = 1234567;
  s32 zero = 0;
  s64 wide = -0x123456789abcdef;
  s8 byte = -3;
  char letter = 'g';
  float single = 0.1f;
  double real = -1234.56789;
  double tiny = 1e-310;
  double huge = 1e22;
  double infinity = HUGE_VAL;
  double nan = NAN;
  char text[8] = "global";
};

__constant__ char constant_text[] = "constant";

__global__ void integers(const Values* v) {
  printf("decimal: %d %i %u %d\n", v->negative, v->positive, v->negative, v->zero);
  printf("bases: %x %X %o %#x %#o %#x\n", v->negative, v->positive, v->positive, v->positive, v->positive, v->zero);
  printf("widths: [%8d] [%-8d] [%08d] [%2d]\n", v->negative, v->negative, v->negative, v->positive);
  printf("signs: [%+d] [% d] [%+d]\n", v->positive, v->positive, v->zero);
  printf("integer precision: [%.5d] [%8.5d] [%.0d]\n", v->negative, v->negative, v->zero);
  printf("long: %ld %lu %lld %llu %llx\n", long(v->wide), (unsigned long)v->wide, v->wide, v->wide, v->wide);
  printf("short: %hd %hu %hx\n", s16(v->positive), u16(v->negative), u16(v->negative));
  printf("promoted: %d %d\n", v->byte, v->zero == 0);
}

__global__ void reals(const Values* v) {
  printf("fixed: %f %f %lf %f\n", v->single, v->real, v->real, v->huge);
  printf("real precision: %.0f %.2f %.12f %#.0f\n", v->real, v->real, v->single, v->real);
  printf("real widths: [%12.3f] [%-12.3f] [%012.3f] [%+.1f]\n", v->real, v->real, v->real, v->single);
  printf("exponent: %e %E %.2e\n", v->real, v->huge, v->tiny);
  printf("general: %g %g %G %.17g %#g\n", v->single, v->real, v->huge, v->single, v->huge);
  printf("hexadecimal: %a %A %.2a\n", v->single, v->real, v->real);
  printf("special: %f %e %g %f %G\n", v->infinity, -v->infinity, v->nan, v->nan, v->infinity);
}

__global__ void strings(const Values* v) {
  printf("characters: %c [%3c] [%-3c]\n", v->letter, v->letter, v->letter);
  printf("strings: %s %s %s\n", "literal", v->text, constant_text);
  printf("string widths: [%10s] [%-10s] [%.3s] [%s]\n", v->text, v->text, v->text, v->text + 6);
  printf("percent: 100%% of %d%%\n", v->positive);
  printf("pointers: %p %p\n", reinterpret_cast<void*>(size_t(v->positive)), reinterpret_cast<void*>(size_t(v->zero)));
  printf("no arguments: plain\n");
  printf("in pieces:");
  for (int i = 0; i < 3; ++i) printf(" %d", v->negative + i);
  printf("\n");
}

// Each argument is aligned to its own size in the buffer.
__global__ void packing(const Values* v) {
  printf("packing: %d %f %c %lld %d %d %s %d %g\n", v->negative, v->real, v->letter, v->wide, v->zero, v->positive,
         v->text, v->byte, v->single);
}

__global__ void width_from_argument(const Values* v) { printf("star: [%*d]\n", v->zero + 6, v->negative); }

__global__ void one_of_many(const Values*) {
  if (blockIdx.x == 2 && threadIdx.x == 37) printf("one thread of many: %u %u\n", blockIdx.x, threadIdx.x);
}

// Unlike the host's, this printf returns the number of arguments.
__global__ void returned(s32* out, const Values* v) {
  out[0] = printf("returning none: text\n");
  out[1] = printf("returning three: %d %f %s\n", v->negative, v->real, v->text);
}

void probe() {
  const Buffer<Values> values(1);
  for (const auto kernel : {integers, reals, strings, packing, width_from_argument}) {
    kernel<<<1, 1>>>(values.get());
    finish_launch("formats");
    std::fflush(stdout);
  }
  one_of_many<<<3, 64>>>(values.get());
  finish_launch("one thread of many");
  std::fflush(stdout);

  const Buffer<s32> out(2);
  returned<<<1, 1>>>(out.get(), values.get());
  print_result("returned", out);
}
