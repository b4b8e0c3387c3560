#include "cuda/sim/isa/families.h"

namespace gridmark::sim {
namespace {

/// Part of a parameter that lives in registers. A struct's are 32-bit words.
struct Field {
  Value low, high;
  bool spans_two;
  unsigned shift;
};

Field field_of(Decoder& d, const std::vector<Value>& words, u64 offset, Type type) {
  const unsigned word_bytes = words.front().width == Width::double_word ? 8 : 4;
  const bool spans_two = ptx::bytes_of(type) > word_bytes;
  const u64 index = offset / word_bytes;
  d.require(offset % word_bytes + ptx::bytes_of(type) <= (spans_two ? 2 : 1) * word_bytes);
  return {words[index], words[index + (spans_two ? 1 : 0)], spans_two, static_cast<unsigned>(offset % word_bytes * 8)};
}

void emit_read(Decoder& d, Value to, Field from, Type type) {
  d.note_source(from.low);
  d.note_source(from.high);
  if (ptx::bytes_of(type) >= 4 && to.width == from.low.width) return d.emit_copy(to, from.low);
  d.emit_action([=](Warp& warp, Mask active) {
    for (const unsigned lane : lanes_of(active)) {
      const u64 high = from.spans_two ? warp.get(from.high, lane) << 32 : 0;
      warp.set(to, lane, extended((high | warp.get(from.low, lane)) >> from.shift, type));
    }
  });
}

void emit_write(Decoder& d, Field to, Value from, Type type) {
  d.note_target(to.low);
  d.note_target(to.high);
  if (ptx::bytes_of(type) < 4) d.note_source(to.low);
  if (ptx::bytes_of(type) >= 4 && from.width == to.low.width) return d.emit_copy(to.low, from);
  d.emit_action([=](Warp& warp, Mask active) {
    const u64 field = low_bits(ptx::bits_of(type)) << to.shift;
    for (const unsigned lane : lanes_of(active)) {
      const u64 value = warp.get(from, lane);
      warp.set(to.low, lane, (warp.get(to.low, lane) & ~field) | (value << to.shift & field));
      if (to.spans_two) warp.set(to.high, lane, value >> 32);
    }
  });
}

}  // namespace

bool decode_parameter_access(Decoder& d) {
  const bool loads = d.opcode() == "ld";
  const ptx::Operand& address = d.operand(loads ? 1 : 0);
  if (address.items.empty() || address.items[0].kind != Kind::variable || !d.take("param")) return false;
  const u32 variable = address.items[0].index;
  const u64 variable_bytes = d.frame.function.variables[variable].bytes;
  const unsigned length = take_vector_length(d);
  const Type type = d.take_type();
  const std::vector<ptx::Operand> items = d.elements(loads ? 0 : 1);
  d.require(items.size() == length && type != Type::pred && address.bits < variable_bytes &&
            u64{length} * ptx::bytes_of(type) <= variable_bytes - address.bits);
  for (unsigned i = 0; i < length; ++i) {
    const u64 offset = address.bits + u64{i} * ptx::bytes_of(type);
    if (d.frame.is_kernel_parameter(variable)) {
      d.require(loads);
      const Value value = d.builder.parameter(d.frame.address_of(variable, offset) - kParameterBase, type);
      // A __half or a float2 is a struct too, but stands for one number.
      const bool may_be_pointer = type == Type::u64;
      if (variable_bytes > sizeof(u64) && !may_be_pointer) d.builder.program.struct_parameters.insert(value.slot);
      d.assign(items[i], type, value);
      continue;
    }
    const Field field = field_of(d, d.frame.parameter(variable), offset, type);
    loads ? emit_read(d, d.target(items[i], type), field, type) : emit_write(d, field, d.source(items[i], type), type);
  }
  return true;
}

void emit_parameter_spill(Decoder& d, Frame& callee, u32 variable) {
  const u64 bytes = callee.function.variables[variable].bytes;
  d.note_escape(callee.parameter(variable));
  d.emit_action(
      [bytes, words = callee.parameter(variable), address = callee.address_of(variable, 0)](Warp& warp, Mask active) {
        Region& region = *warp.launch->find(address);
        const u64 word_bytes = words.size() == 1 ? bytes : 4;
        for (const unsigned lane : lanes_of(active)) {
          for (u64 i = 0; i < words.size(); ++i) {
            const u64 word = warp.get(words[i], lane), offset = i * word_bytes;
            if (offset + std::min(word_bytes, bytes - offset) > region.size) return;
            region.write(u64{warp.thread(lane)} * region.size + offset, std::min(word_bytes, bytes - offset),
                         reinterpret_cast<const std::byte*>(&word));
          }
        }
      });
}

}  // namespace gridmark::sim
