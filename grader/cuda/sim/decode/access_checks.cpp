#include "cuda/sim/decode/access_checks.h"

#include <algorithm>

#include "cuda/sim/decode/decoder.h"

namespace gridmark::sim {
namespace {

void move_labels(ptx::Operand& operand, const std::vector<u32>& moved_to) {
  if (operand.kind == Kind::label) operand.index = moved_to[operand.index];
  for (ptx::Operand& item : operand.items) move_labels(item, moved_to);
}

ptx::Instruction instruction_for(const AccessCheck& check, const ptx::Instruction& access, std::size_t index) {
  ptx::Instruction instruction{std::string(kCheckOpcode), {},         {check.address}, access.guard,
                               access.guard_negated,      access.line};
  for (const auto& [operand, type] : check.rule.subscripts) instruction.operands.push_back(operand);
  instruction.operands.push_back({.kind = Kind::integer, .bits = index});
  return instruction;
}

/// A check is not the program's work, so it does not count towards the limit of instructions.
void run_check(Warp& warp, const Instruction& instruction, Mask active) {
  --warp.machine().executed;
  (*instruction.action)(warp, active);
}

/// The extents of the subscripts in the first slots, as an instruction's `immediate` holds them.
using Extents = std::array<u16, 4>;

/// Calls the Action only if a subscript may be out of bounds. A negative one is large as an unsigned number.
template <std::size_t kAxes>
void run_subscript_check(Warp& warp, const Instruction& instruction, Mask active) {
  const auto extents = std::bit_cast<Extents>(instruction.immediate);
  Mask outside = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    Mask beyond = 0;
    for (std::size_t axis = 0; axis < kAxes; ++axis)
      beyond |= 0 - Mask{warp.lanes<u32>(instruction.slots[axis])[lane] >= extents[axis]};
    outside |= kLaneBit[lane] & beyond;
  }
  if ((outside & active) != 0) return run_check(warp, instruction, active);
  --warp.machine().executed;
}

/// Puts a quick test before the Action of a check whose bounded subscripts are a few 32-bit registers.
void test_subscripts_first(Instruction& instruction, const ptx::SourceArray& array, const std::vector<Value>& values) {
  const std::array handlers{fastest<run_subscript_check<1>>(), fastest<run_subscript_check<2>>(),
                            fastest<run_subscript_check<3>>()};
  Extents extents{};
  std::size_t count = 0;
  for (std::size_t axis = array.first_bounded_axis(); axis < values.size(); ++axis, ++count) {
    if (count == handlers.size() || values[axis].width != Width::word) return;
    instruction.slots[count] = values[axis].slot;
    extents[count] = std::min<u64>(array.extents[axis], UINT16_MAX);
  }
  if (count == 0) return;
  instruction.run = handlers[count - 1];
  instruction.immediate = std::bit_cast<u64>(extents);
}

Action check_subscripts(const AccessCheck& check, const SubscriptCheck& rule, AddressOperand address,
                        const std::vector<Value>& values, int line) {
  return [&check, &rule, address, values, line](Warp& warp, Mask active) {
    const auto subscript = [&](std::size_t axis, unsigned lane) {
      return extended(warp.get(values[axis], lane), rule.subscripts[axis].second);
    };
    Mask outside = 0;
    for (std::size_t axis = rule.array.first_bounded_axis(); axis < values.size(); ++axis) {
      const u64 extent = rule.array.extents[axis];
      for (unsigned lane = 0; lane < kLanes; ++lane) outside |= subscript(axis, lane) >= extent ? kLaneBit[lane] : 0;
    }
    if ((outside &= active) == 0) return;
    const Lanes<Address> addresses = address.generic(warp);
    for (const unsigned lane : lanes_of(outside)) {
      const Region* region = warp.launch->find(addresses[lane]);
      // The access itself reports an address outside its region.
      if (region == nullptr || addresses[lane] - region->base >= region->size) continue;
      Subscripts subscripts{&rule.array, {}};
      for (std::size_t axis = 0; axis < values.size(); ++axis) subscripts.values.push_back(subscript(axis, lane));
      warp.machine().report(MemoryFault{FaultKind::out_of_bounds, region, addresses[lane], &warp, kLaneBit[lane],
                                        check.width, line, check.writes, &addresses, &subscripts});
    }
  };
}

}  // namespace

void insert_checks(ptx::Function& function, std::vector<AccessCheck> checks, std::vector<AccessCheck>& table) {
  if (checks.empty()) return;
  std::vector<ptx::Instruction> body;
  std::vector<u32> moved_to;
  auto check = checks.begin();
  for (u32 i = 0; i < function.body.size(); ++i) {
    moved_to.push_back(body.size());
    for (; check != checks.end() && check->instruction == i; ++check) {
      body.push_back(instruction_for(*check, function.body[i], table.size()));
      table.push_back(std::move(*check));
    }
    body.push_back(std::move(function.body[i]));
  }
  moved_to.push_back(body.size());
  for (ptx::Instruction& instruction : body) {
    for (ptx::Operand& operand : instruction.operands) move_labels(operand, moved_to);
  }
  function.body = std::move(body);
}

void emit_check(Decoder& decoder) {
  const AccessCheck& check = decoder.builder.image.checks()[decoder.operand(decoder.operand_count() - 1).bits];
  const AddressOperand address = decoder.address(0, Reach::generic);
  const SubscriptCheck& rule = check.rule;
  // A run of sampled blocks must stop at an unknown address before the check sees it.
  decoder.note_escape({address.base});
  std::vector<Value> values;
  values.reserve(rule.subscripts.size());
  for (const auto& [operand, type] : rule.subscripts) values.push_back(decoder.source(operand, type));
  Instruction& instruction = decoder.emit(run_check);
  instruction.action =
      &decoder.builder.program.actions.emplace_back(check_subscripts(check, rule, address, values, decoder.line));
  test_subscripts_first(instruction, rule.array, values);
}

}  // namespace gridmark::sim
