#include "cuda/sim/isa/families.h"
#include "cuda/sim/isa/float_format.h"

namespace gridmark::sim {
namespace {

enum class Operation : u8 { add, min, max, increment, decrement, bit_and, bit_or, bit_xor, exchange, compare_and_swap };

u64 float_sum(Type type, u64 old, u64 value, const Region& region) {
  const FloatFormat format = FloatFormat::of(type);
  // Only global memory's single-precision adder flushes denormals.
  const bool flushes = type == Type::f32 && region.space == ptx::Space::global;
  const auto settle = [&](u64 bits) { return flushes ? format.flushed(bits) : bits; };
  u64 sum = 0;
  for (unsigned shift = 0; shift < ptx::bits_of(type); shift += format.bits) {
    const auto real = [&](u64 bits) { return format.value(settle(bits >> shift & low_bits(format.bits))); };
    sum |= settle(format.encode(real(old) + real(value), Rounding::nearest)) << shift;
  }
  return sum;
}

u64 apply(Operation operation, Type type, u64 old, u64 b, u64 c) {
  const bool less = ptx::is_signed(type) ? static_cast<s64>(old) < static_cast<s64>(b) : old < b;
  switch (operation) {
    case Operation::add: return old + b;
    case Operation::min: return less ? old : b;
    case Operation::max: return less ? b : old;
    case Operation::increment: return less ? old + 1 : 0;
    case Operation::decrement: return old == 0 || old > b ? b : old - 1;
    case Operation::bit_and: return old & b;
    case Operation::bit_or: return old | b;
    case Operation::bit_xor: return old ^ b;
    case Operation::exchange: return b;
    default: return old == b ? c : old;
  }
}

void atomic(Decoder& d) {
  const bool returns = d.opcode() == "atom";
  const int index = d.take_one_of({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  const auto operation = static_cast<Operation>(std::max(index, 0));
  const bool counts = is_one_of(operation, {Operation::add, Operation::increment, Operation::decrement});
  const Ordering ordering = take_ordering(d).value_or(counts ? Ordering::ticket : Ordering::relaxed);
  const Scope scope = take_scope(d);
  d.take("noftz");
  const Type type = d.take_type();
  d.require(index >= 0 && type != Type::pred && (!ptx::is_float(type) || operation == Operation::add));
  const bool observes = returns && d.result_is_used();
  const Request request{.width = ptx::bytes_of(type),
                        .line = d.line,
                        .reach = take_reach(d),
                        .kind = AccessKind::atomic,
                        .writes = true,
                        .role = atomic_role(scope, observes),
                        .ordering = ordering,
                        .updates = true,
                        .polls = observes};

  const std::size_t first = returns ? 1 : 0;
  const AddressOperand address = d.address(first, request.reach);
  const Value b = d.source(first + 1, type);
  const Value c = operation == Operation::compare_and_swap ? d.source(first + 2, type) : b;
  const Value to = returns ? d.target(0, type) : d.builder.scratch(width_of(type));
  d.emit_action([=](Warp& warp, Mask active) {
    Request these = request;
    these.lanes = active;
    const Lanes<u64> old =
        update_atomically(warp, address.generic(warp), these, [&](unsigned lane, u64 was, const Region& region) {
          const u64 operand = extended(warp.get(b, lane), type);
          if (ptx::is_float(type)) return float_sum(type, was, operand, region);
          return apply(operation, type, extended(was, type), operand, warp.get(c, lane));
        });
    for (const unsigned lane : lanes_of(active)) warp.set(to, lane, old[lane]);
  });
}

void fence(Decoder& d) {
  // A proxy fence orders one thread's accesses through different paths, such as bulk copies and plain loads.
  if (d.has("proxy") || d.has("mbarrier_init")) return emit_nothing(d);
  d.take("sc");
  const Ordering ordering = take_ordering(d).value_or(Ordering::acquire_release);
  d.builder.program.releases = true;
  d.emit_action([ordering, scope = take_scope(d), line = d.line](Warp& warp, Mask active) {
    warp.machine().notify(&Observer::on_fence, Fence{&warp, active, scope, ordering != Ordering::release,
                                                     ordering != Ordering::acquire, line});
  });
}

}  // namespace

std::optional<Ordering> take_ordering(Decoder& decoder) {
  if (decoder.take("relaxed")) return Ordering::relaxed;
  if (decoder.take("acquire")) return Ordering::acquire;
  const bool both = decoder.take("acq_rel");
  if (!both && !decoder.take("release")) return std::nullopt;
  decoder.builder.program.releases = true;
  return both ? Ordering::acquire_release : Ordering::release;
}

Scope take_scope(Decoder& decoder) {
  if (decoder.take("cta")) return Scope::block;
  decoder.take_one_of({"gpu", "gl", "sys"});
  return Scope::device;
}

Lanes<u64> update_atomically(Warp& warp, const Lanes<Address>& addresses, const Request& request,
                             const AtomicUpdate& update) {
  warp.machine().executed += kLanes;
  Lanes<u64> old;
  old.fill(~u64{0});
  resolve_apart(warp, addresses, request, [&](Access& access) {
    Region& region = *access.region;
    if (Observer* pager = warp.machine().pager) pager->on_access(access);  // as a read, since `stored` is not set yet
    std::array<std::byte, kLanes * sizeof(u64)> stored;
    Mask unwritten = 0;
    for (const unsigned lane : lanes_of(access.lanes)) {
      old[lane] = 0;
      const u32 offset = access.offsets[lane];
      // The latest earlier lane on the same location, if there is one, has the value that this lane sees.
      unsigned earlier = lane;
      for (const unsigned other : lanes_of(access.lanes & (kLaneBit[lane] - 1))) {
        if (access.offsets[other] == offset) earlier = other;
      }
      if (earlier != lane) {
        std::memcpy(&old[lane], &stored[std::size_t{earlier} * access.width], access.width);
      } else {
        if (!region.holds_values(offset, access.width)) unwritten |= kLaneBit[lane];
        region.read(offset, access.width, reinterpret_cast<std::byte*>(&old[lane]), warp.machine().poison);
      }
      const u64 value = update(lane, old[lane], region);
      std::memcpy(&stored[std::size_t{lane} * access.width], &value, access.width);
    }
    access.need = Need::certain;
    if (unwritten != 0) report_unwritten(access, unwritten);
    if (access.polls) warp.note_poll(region);
    write_lanes(access, stored.data());
  });
  return old;
}

const DecodeTable kAtomicOpcodes{{"atom", atomic}, {"red", atomic}, {"membar", fence}, {"fence", fence}};

}  // namespace gridmark::sim
