// Where stmatrix puts each lane's elements. The rows are out of order and apart, and the rest of the tile stays zero.
#include "probe.cuh"

namespace {

constexpr int kRowWords = 8, kTileWords = 32 * kRowWords;

#define DEFINE_STORE(name, modifiers, registers)                                                            \
  __global__ void name(u32* out) {                                                                          \
    __shared__ alignas(16) u32 tile[kTileWords];                                                            \
    for (int i = threadIdx.x; i < kTileWords; i += 32) tile[i] = 0;                                         \
    __syncwarp();                                                                                           \
    const u32 row = __cvta_generic_to_shared(tile + threadIdx.x * 7 % 32 * kRowWords);                      \
    const u32 pair = 0x20001 * (2 * threadIdx.x + 1);                                                       \
    asm volatile("stmatrix.sync.aligned.m8n8." modifiers ".shared.b16 [%4], " registers ";"                 \
                 :                                                                                          \
                 : "r"(pair), "r"(pair + 0x1000100), "r"(pair + 0x2000200), "r"(pair + 0x3000300), "r"(row) \
                 : "memory");                                                                               \
    __syncwarp();                                                                                           \
    for (int i = threadIdx.x; i < kTileWords; i += 32) out[i] = tile[i];                                    \
  }
DEFINE_STORE(store_one, "x1", "{%0}")
DEFINE_STORE(store_two, "x2", "{%0, %1}")
DEFINE_STORE(store_four, "x4", "{%0, %1, %2, %3}")
DEFINE_STORE(store_one_transposed, "x1.trans", "{%0}")
DEFINE_STORE(store_two_transposed, "x2.trans", "{%0, %1}")
DEFINE_STORE(store_four_transposed, "x4.trans", "{%0, %1, %2, %3}")

void store(const std::string& label, void (*kernel)(u32*)) {
  const Buffer<u32> out(kTileWords);
  kernel<<<1, 32>>>(out.get());
  print_result(label, out);
}

}  // namespace

void probe() {
  store("x1", store_one);
  store("x2", store_two);
  store("x4", store_four);
  store("x1 trans", store_one_transposed);
  store("x2 trans", store_two_transposed);
  store("x4 trans", store_four_transposed);
}
