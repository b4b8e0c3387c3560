// Shuffles, votes, matches and reductions. The scheduler runs each once the lanes that it names have arrived.
#include <algorithm>

#include "cuda/sim/isa/families.h"

namespace gridmark::sim {
namespace {

/// The mask of members is always the last operand.
Value members_of(Decoder& d) {
  d.require(d.take("sync") && d.operand_count() >= 2);
  return d.source(d.operand_count() - 1, Type::u32);
}

enum class Family : u8 { shuffle, vote, match, reduce };

/// Lanes at different instructions take part in one operation only if those agree in `family` and `mode`.
void emit_collective(Decoder& d, Family family, int mode, Value members, Value input, Action action) {
  Instruction& instruction = d.emit_action(std::move(action));
  instruction.flow = Flow::collective;
  instruction.slots = {members.slot, input.slot};
  instruction.input_width = input.width;
  instruction.immediate = static_cast<u64>(family) << 8 | mode;
}

/// A result and, after a `|`, an optional predicate.
std::pair<Value, Value> targets_of(Decoder& d) {
  const std::vector<ptx::Operand> targets = d.elements(0);
  d.require(!targets.empty());
  return {d.target(targets[0], Type::u32),
          targets.size() > 1 ? d.target(targets[1], Type::pred) : d.builder.scratch(Width::bit)};
}

enum class Shuffle : u8 { up, down, butterfly, index };

/// The lane that `lane` reads, or -1 if that is outside its segment.
int shuffle_source(Shuffle mode, int lane, u32 b, u32 c) {
  const int distance = static_cast<int>(b % kLanes), segment = static_cast<int>((c >> 8) % kLanes);
  const int limit = (lane & segment) | (static_cast<int>(c % kLanes) & ~segment);
  if (mode == Shuffle::up) return lane - distance >= limit ? lane - distance : -1;
  const int source = mode == Shuffle::down        ? lane + distance
                     : mode == Shuffle::butterfly ? lane ^ distance
                                                  : (lane & segment) | (distance & ~segment);
  return source <= limit ? source : -1;
}

void shuffle(Decoder& d) {
  const Value members = members_of(d);
  const int mode = d.take_one_of({"up", "down", "bfly", "idx"});
  d.require(mode >= 0 && d.take("b32"));
  const Value a = d.source(1, Type::u32), b = d.source(2, Type::u32), c = d.source(3, Type::u32);
  emit_collective(d, Family::shuffle, mode, members, a,
                  [=, to = targets_of(d), line = d.line](Warp& warp, Mask active) {
                    Lanes<u32> values{};
                    Mask in_range = 0, absent = 0;
                    for (const unsigned lane : lanes_of(active)) {
                      const int source = shuffle_source(static_cast<Shuffle>(mode), static_cast<int>(lane),
                                                        warp.lanes<u32>(b.slot)[lane], warp.lanes<u32>(c.slot)[lane]);
                      const unsigned from = source < 0 ? lane : source;
                      if (source >= 0) in_range |= kLaneBit[lane];
                      const bool present = has_lane(warp.collective.present, from);
                      if (!present) absent |= kLaneBit[lane];
                      values[lane] = present ? warp.collective.inputs[from] : ~u32{0};
                    }
                    warp.machine().notify(&Observer::on_shuffle, active, line);
                    if (absent != 0)
                      warp.machine().report(WarpFault{WarpFaultKind::absent_lane, &warp, absent, line, {}});
                    warp.set_lanes(to.first.slot, values, active);
                    warp.set_predicate(to.second.slot, in_range, active);
                  });
}

void vote(Decoder& d) {
  const Value members = members_of(d);
  const int mode = d.take_one_of({"all", "any", "uni", "ballot"});
  d.require(mode >= 0);
  const Type type = d.take_type();
  const Value ballot = d.source(1, Type::pred);
  emit_collective(d, Family::vote, mode, members, ballot, [=, to = d.target(0, type)](Warp& warp, Mask active) {
    Mask all_votes = 0;
    for (const unsigned lane : lanes_of(warp.collective.present)) all_votes |= warp.collective.inputs[lane] << lane;
    for (const unsigned lane : lanes_of(active)) {
      const Mask voters = warp.get(members, lane) & warp.collective.present, votes = all_votes & voters;
      warp.set(to, lane, std::array<u64, 4>{votes == voters, votes != 0, votes == voters || votes == 0, votes}[mode]);
    }
  });
}

void match(Decoder& d) {
  const Value members = members_of(d);
  const int all = d.take_one_of({"any", "all"});
  d.require(all >= 0);
  const Value key = d.source(1, d.take_type());
  emit_collective(d, Family::match, all, members, key, [=, to = targets_of(d)](Warp& warp, Mask active) {
    Lanes<u32> matches{};
    Mask unanimous = 0;
    for (const unsigned lane : lanes_of(active)) {
      const Mask group = warp.get(members, lane) & warp.collective.present;
      for (const unsigned other : lanes_of(group)) {
        if (warp.collective.inputs[other] == warp.collective.inputs[lane]) matches[lane] |= kLaneBit[other];
      }
      if (matches[lane] == group) unanimous |= kLaneBit[lane];
      if (all == 1 && matches[lane] != group) matches[lane] = 0;
    }
    warp.set_lanes(to.first.slot, matches, active);
    warp.set_predicate(to.second.slot, unanimous, active);
  });
}

void reduce(Decoder& d) {
  const Value members = members_of(d);
  const int operation = d.take_one_of({"add", "min", "max", "and", "or", "xor"});
  const Type type = d.take_type();
  d.require(operation >= 0 && ptx::bytes_of(type) == 4 && !ptx::is_float(type));
  const Value term = d.source(1, type);
  emit_collective(d, Family::reduce, operation, members, term, [=, to = d.target(0, type)](Warp& warp, Mask active) {
    Lanes<u32> results{};
    for (const unsigned lane : lanes_of(active)) {
      auto a = static_cast<s64>(extended(warp.collective.inputs[lane], type));
      for (const unsigned other : lanes_of(warp.get(members, lane) & warp.collective.present & ~kLaneBit[lane])) {
        const auto b = static_cast<s64>(extended(warp.collective.inputs[other], type));
        a = std::array{a + b, std::min(a, b), std::max(a, b), a & b, a | b, a ^ b}[operation];
      }
      results[lane] = static_cast<u32>(a);
    }
    warp.set_lanes(to.slot, results, active);
  });
}

void active_mask(Decoder& d) {
  d.require(d.take("b32"));
  d.emit_action([to = d.target(0, Type::u32)](Warp& warp, Mask active) { warp.set_all(to, active, active); });
}

}  // namespace

const DecodeTable kWarpOpcodes{
    {"shfl", shuffle}, {"vote", vote}, {"match", match}, {"redux", reduce}, {"activemask", active_mask}};

}  // namespace gridmark::sim
