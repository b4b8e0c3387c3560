#include "cuda/sim/isa/families.h"

namespace gridmark::sim {
namespace {

DecodeTable table_of(std::initializer_list<void (*)(DecodeTable&)> families) {
  DecodeTable table;
  for (const auto add : families) add(table);
  return table;
}

}  // namespace

void decode_instruction(Decoder& decoder) {
  static const DecodeTable floating = table_of({add_floating});
  static const DecodeTable general =
      table_of({add_integer, add_bits, add_comparisons, add_conversions, add_moves, add_loads_and_stores, add_atomics,
                add_synchronisation, add_warp_operations, add_asynchronous, add_textures, add_surfaces});
  const DecodeTable& table = decoder.has_float_type() && floating.contains(decoder.opcode()) ? floating : general;
  const auto decode = table.find(decoder.opcode());
  decoder.require(decode != table.end());
  decode->second(decoder);
}

Reach take_reach(Decoder& decoder) {
  switch (decoder.take_one_of({"global", "const", "param", "shared", "shared::cta", "local"})) {
    case -1: return Reach::generic;
    case 3:
    case 4: return Reach::shared;
    case 5: return Reach::local;
    default: return Reach::global;
  }
}

unsigned take_vector_length(Decoder& decoder) { return 1U << (decoder.take_one_of({"v2", "v4"}) + 1); }

}  // namespace gridmark::sim
