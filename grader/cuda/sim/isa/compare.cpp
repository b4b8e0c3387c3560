#include "cuda/sim/isa/families.h"
#include "cuda/sim/isa/float_format.h"

namespace gridmark::sim {
namespace {

/// A comparison is the set of relations between its operands in which it holds. For example, `le` is kLess | kEqual.
enum Order : u8 { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

unsigned take_comparison(Decoder& d) {
  // Each modifier's index in the list is its set of Order bits.
  const int orders =
      d.take_one_of({"", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (orders > 0) return orders;
  const int unsigned_orders = d.take_one_of({"", "lo", "", "ls", "hi", "", "hs"});
  d.require(unsigned_orders > 0);
  return unsigned_orders;
}

/// Integer comparisons are all `<` or `==`, with the operands swapped or the result negated.
template <class T, bool kEquality>
void compare_integers(Warp& warp, const Instruction& instruction, Mask active) {
  const LaneReader<T> a(warp, instruction.slots[1]), b(warp, instruction.slots[2]);
  Mask result = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    result |= kLaneBit[lane] & (0 - Mask{kEquality ? a[lane] == b[lane] : a[lane] < b[lane]});
  }
  warp.set_predicate(instruction.slots[0], result ^ instruction.immediate, active);
}

/// `immediate` is the set of Order bits.
template <class T>
void compare_reals(Warp& warp, const Instruction& instruction, Mask active) {
  const LaneReader<T> a(warp, instruction.slots[1]), b(warp, instruction.slots[2]);
  Mask less = 0, equal = 0, greater = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    less |= kLaneBit[lane] & (0 - Mask{a[lane] < b[lane]});
    equal |= kLaneBit[lane] & (0 - Mask{a[lane] == b[lane]});
    greater |= kLaneBit[lane] & (0 - Mask{a[lane] > b[lane]});
  }
  const auto counts = [&](Order order, Mask lanes) { return (instruction.immediate & order) != 0 ? lanes : 0; };
  warp.set_predicate(instruction.slots[0],
                     counts(kLess, less) | counts(kEqual, equal) | counts(kGreater, greater) |
                         counts(kUnordered, ~(less | equal | greater)),
                     active);
}

/// Compares operands 1 and 2 into a predicate; for a packed type, their lower or upper halves.
void emit_comparison(Decoder& d, Value to, Type type, unsigned orders, bool flushes, unsigned shift) {
  const Value a = d.source(1, type), b = d.source(2, type);
  if (!flushes && (type == Type::f32 || type == Type::f64)) {
    const Handler run = type == Type::f32 ? fastest<compare_reals<float>>() : fastest<compare_reals<double>>();
    d.emit(run, {to, a, b}).immediate = orders;
    return;
  }
  if (ptx::is_float(type)) {
    d.emit_action([=, format = FloatFormat::of(type)](Warp& warp, Mask active) {
      for (const unsigned lane : lanes_of(active)) {
        const auto real = [&](Value value) {
          const u64 encoded = warp.get(value, lane) >> shift & low_bits(format.bits);
          return format.value(flushes ? format.flushed(encoded) : encoded);
        };
        const double x = real(a), y = real(b);
        warp.set(to, lane, orders & (x < y ? kLess : x == y ? kEqual : x > y ? kGreater : kUnordered));
      }
    });
    return;
  }
  d.require(orders < 7);
  const bool negated = !std::has_single_bit(orders);
  const unsigned order = negated ? 7 - orders : orders;
  with_integer(d, type, [&]<class T>() {
    const Handler run = order == kEqual ? fastest<compare_integers<T, true>>() : fastest<compare_integers<T, false>>();
    d.emit(run, {to, order == kGreater ? b : a, order == kGreater ? a : b}).immediate = negated ? kAllLanes : 0;
  });
}

/// `to = holds OP operand 3`, or just `holds`.
void emit_combination(Decoder& d, int operation, Value to, Value holds) {
  if (operation < 0) return d.emit_copy(to, holds);
  d.emit_action([=, other = d.source(3, Type::pred)](Warp& warp, Mask active) {
    const Mask a = warp.predicate(holds.slot), b = warp.predicate(other.slot);
    warp.set_predicate(to.slot, operation == 0 ? a & b : operation == 1 ? a | b : a ^ b, active);
  });
}

void set_predicate(Decoder& d) {
  const unsigned orders = take_comparison(d);
  const int operation = d.take_one_of({"and", "or", "xor"});
  const bool flushes = d.take("ftz");
  const Type type = d.take_type();
  const std::vector<ptx::Operand> targets = d.elements(0);
  d.require(!targets.empty());
  if (targets.size() == 1 && operation < 0)
    return emit_comparison(d, d.target(0, Type::pred), type, orders, flushes, 0);

  const Value first = d.builder.scratch(Width::bit), second = d.builder.scratch(Width::bit);
  emit_comparison(d, first, type, orders, flushes, 0);
  is_packed(type) ? emit_comparison(d, second, type, orders, flushes, 16) : d.emit_not(second, first);
  emit_combination(d, operation, second, second);
  emit_combination(d, operation, d.target(targets[0], Type::pred), first);
  if (targets.size() > 1) d.emit_copy(d.target(targets[1], Type::pred), second);
}

void set_value(Decoder& d) {
  const unsigned orders = take_comparison(d);
  const int operation = d.take_one_of({"and", "or", "xor"});
  const bool flushes = d.take("ftz");
  const Type result = d.take_type(), type = d.take_type();
  const std::array holds{d.builder.scratch(Width::bit), d.builder.scratch(Width::bit)};
  const unsigned parts = is_packed(type) ? 2 : 1;
  for (unsigned part = 0; part < parts; ++part) {
    emit_comparison(d, holds[part], type, orders, flushes, 16 * part);
    emit_combination(d, operation, holds[part], holds[part]);
  }
  const u64 yes = ptx::is_float(result) ? FloatFormat::of(result).encode(1, Rounding::nearest) : low_bits(32 / parts);
  d.emit_action([=, to = d.target(0, result)](Warp& warp, Mask active) {
    for (const unsigned lane : lanes_of(active)) {
      warp.set(to, lane, warp.get(holds[0], lane) * yes | (parts == 2 ? warp.get(holds[1], lane) * yes << 16 : 0));
    }
  });
}

void select(Decoder& d) {
  const Type type = d.take_type();
  d.require(type != Type::pred);
  const Value a = d.source(1, type), b = d.source(2, type), first = d.source(3, Type::pred);
  with_lane_type(type, [&]<class T>() {
    d.emit_lanewise<T, T, T, bool>([](T x, T y, bool take_x) { return y ^ ((x ^ y) & (0 - T{take_x})); },
                                   d.target(0, type), a, b, first);
  });
}

void select_by_sign(Decoder& d) {
  const Type type = d.take_type(), test = d.take_type();
  d.compute_scalar(type, {type, type, test}, [test, flushes = d.take("ftz")](const Operands& v) {
    const bool first =
        test == Type::f32 ? kSingle.value(flushes ? kSingle.flushed(v[2]) : v[2]) >= 0 : static_cast<s64>(v[2]) >= 0;
    return first ? v[0] : v[1];
  });
}

}  // namespace

const DecodeTable kComparisonOpcodes{
    {"setp", set_predicate}, {"set", set_value}, {"selp", select}, {"slct", select_by_sign}};

}  // namespace gridmark::sim
