// The instruction set, a file to a family. Each family adds its opcodes to one table.
#pragma once

#include <map>
#include <string_view>

#include "cuda/sim/decode/decoder.h"

namespace gridmark::sim {

using DecodeTable = std::map<std::string_view, void (*)(Decoder&)>;

void add_integer(DecodeTable& table);
void add_bits(DecodeTable& table);
void add_comparisons(DecodeTable& table);
void add_conversions(DecodeTable& table);
void add_moves(DecodeTable& table);
void add_loads_and_stores(DecodeTable& table);
void add_atomics(DecodeTable& table);
void add_synchronisation(DecodeTable& table);
void add_warp_operations(DecodeTable& table);
void add_asynchronous(DecodeTable& table);
void add_textures(DecodeTable& table);
void add_surfaces(DecodeTable& table);
/// Floating-point arithmetic shares opcodes with integer arithmetic, and so has a table of its own.
void add_floating(DecodeTable& table);

/// Everything but branches and calls, which belong to the inliner.
void decode_instruction(Decoder& decoder);

/// The registers that hold a call's arguments and receive its results.
struct CallSite {
  std::vector<std::vector<Value>> results, arguments;
};

/// A call to a function that the driver provides, such as printf.
void decode_system_call(Decoder& decoder, const std::string& name, const CallSite& site);

/// `ld.param` and `st.param` on a parameter that is named directly.
bool decode_parameter_access(Decoder& decoder);
/// Gives one of a callee's struct parameters a copy in local memory.
void emit_parameter_spill(Decoder& decoder, Frame& callee, u32 variable);

Reach take_reach(Decoder& decoder);
unsigned take_vector_length(Decoder& decoder);

/// Calls `use.template operator()<T>()` with the C++ type of an integer PTX type of 16 bits or more.
template <class Use>
void with_integer(Decoder& decoder, ptx::Type type, Use use) {
  using T = ptx::Type;
  switch (type) {
    case T::s16: return use.template operator()<s16>();
    case T::s32: return use.template operator()<s32>();
    case T::s64: return use.template operator()<s64>();
    case T::u16:
    case T::b16: return use.template operator()<u16>();
    case T::u32:
    case T::b32: return use.template operator()<u32>();
    case T::u64:
    case T::b64: return use.template operator()<u64>();
    default: decoder.reject();
  }
}

/// The same for an element in memory, where only a narrow integer's sign matters.
template <class Use>
void with_element(ptx::Type type, Use use) {
  const bool is_signed = ptx::is_signed(type);
  switch (ptx::bytes_of(type)) {
    case 1: return is_signed ? use.template operator()<s8>() : use.template operator()<u8>();
    case 2: return is_signed ? use.template operator()<s16>() : use.template operator()<u16>();
    case 4: return use.template operator()<u32>();
    default: return use.template operator()<u64>();
  }
}

/// The same with u32 or u64, for operations whose low bits depend on neither the sign nor the higher bits.
template <class Use>
void with_lane_type(ptx::Type type, Use use) {
  width_of(type) == Width::double_word ? use.template operator()<u64>() : use.template operator()<u32>();
}

}  // namespace gridmark::sim
