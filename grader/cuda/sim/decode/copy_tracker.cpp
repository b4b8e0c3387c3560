#include "cuda/sim/decode/copy_tracker.h"

#include <algorithm>
#include <utility>

#include "cuda/sim/unwritten_bytes.h"

namespace gridmark::sim {
namespace {

bool is_any_of(const ptx::Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
  return std::ranges::count(opcodes, instruction.opcode) > 0;
}

bool accesses_parameter(const ptx::Instruction& instruction) {
  if (!is_any_of(instruction, {"ld", "st"}) || !has_modifier(instruction, {"param"})) return false;
  return instruction.operands[instruction.opcode == "ld" ? 1 : 0].items[0].kind == Kind::variable;
}

/// The instructions of the function from this one on, but no more than nvcc spends on one step of a copy.
std::span<const ptx::Instruction> code_ahead(const Decoder& decoder) {
  constexpr std::size_t kFurthest = 32;
  const std::vector<ptx::Instruction>& body = decoder.frame.function.body;
  const auto rest = std::span(body).subspan(&decoder.instruction() - body.data());
  return rest.first(std::min(rest.size(), kFurthest));
}

/// In -G code, only the loops that nvcc makes to copy a large struct, or for memcpy, are a single basic block.
bool is_in_copy_loop(const Decoder& decoder) {
  const auto is_branch = [](const ptx::Instruction& instruction) { return instruction.opcode == "bra"; };
  const std::span<const ptx::Instruction> ahead = code_ahead(decoder);
  const auto branch = std::ranges::find_if(ahead, is_branch);
  if (branch == ahead.end() || branch->guard < 0 || branch->operands.empty()) return false;
  const ptx::Instruction* const body = decoder.frame.function.body.data();
  const std::ptrdiff_t start = branch->operands[0].index, here = ahead.data() - body;
  return start <= here && std::none_of(body + start, body + here, is_branch);
}

template <class Bytes>
bool has_origins(const Bytes& bytes) {
  return std::ranges::any_of(bytes, [](const auto& origins) { return !origins.empty(); });
}

/// The load or store among the instructions of the last Step.
u32 last_access(const Program& program) {
  u32 pc = program.code.size() - 1;
  while (program.code[pc].request.width == 0) --pc;
  return pc;
}

}  // namespace

void CopyTracker::consume(const Bytes& bytes, bool is_computed) {
  for (const std::vector<Origin>& origins : bytes) {
    for (const Origin origin : origins) {
      LoadUse& use = loads_[origin.load].use;
      use.copied_bytes &= ~(1U << origin.byte);
      if (is_computed) use.computed_bytes |= 1U << origin.byte;
    }
  }
}

void CopyTracker::consume(const Holder& holder, bool is_computed) {
  if (const auto found = held_.find(holder); found != held_.end()) consume(found->second, is_computed);
}

CopyTracker::Bytes CopyTracker::read(const Decoder& decoder, std::size_t operand) {
  const std::vector<ptx::Operand> items = decoder.elements(operand);
  const std::size_t width = access_width(decoder.instruction()), each = width / items.size();
  Bytes bytes(width);
  for (std::size_t i = 0; i < items.size(); ++i) {
    const auto found = held_.find({&decoder.frame, items[i].kind, items[i].index});
    if (items[i].kind != Kind::reg || found == held_.end()) continue;
    if (found->second.size() < each) {
      consume(found->second, true);  // its load has converted it to a wider type
    } else {
      std::copy_n(found->second.data(), each, bytes.data() + i * each);
    }
  }
  return bytes;
}

/// A function with several returns brings the pieces of its result together in this way.
void CopyTracker::merge(const Holder& holder, const Bytes& bytes) {
  // The uses that lie behind, in a loop, cannot be followed.
  if (builder_.image.is_optimised() || read_.contains(holder)) return consume(bytes, true);
  Bytes& held = held_[holder];
  held.resize(std::max(held.size(), bytes.size()));
  for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
    for (const Origin origin : bytes[byte]) {
      loads_[origin.load].merged_bytes |= 1U << origin.byte;
      held[byte].push_back(origin);
    }
  }
}

void CopyTracker::write(const Decoder& decoder, const Bytes& bytes) {
  const std::vector<ptx::Operand> items = decoder.elements(0);
  const std::size_t each = bytes.size() / items.size();
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i].kind != Kind::reg) continue;
    const Holder holder{&decoder.frame, Kind::reg, items[i].index};
    Bytes part(bytes.data() + i * each, bytes.data() + (i + 1) * each);
    if (decoder.frame.uses[items[i].index].writes != 1) {
      if (has_origins(part)) merge(holder, part);
    } else if (has_origins(part)) {
      held_[holder] = std::move(part);
    } else {
      held_.erase(holder);
    }
  }
}

CopyTracker::Place CopyTracker::place_of(const Frame& frame, const ptx::Operand& base, u64 displacement) const {
  const Holder holder{&frame, base.kind, base.index};
  const auto known = places_.find(holder);
  Place place = known != places_.end() ? known->second : Place{{holder, base.name}};
  place.offset = static_cast<s32>(place.offset + displacement);
  return place;
}

void CopyTracker::follow_address(const Decoder& decoder) {
  const std::vector<ptx::Operand>& operands = decoder.instruction().operands;
  // nvcc adds to an aligned address with `or`.
  if (!is_any_of(decoder.instruction(), {"add", "or"}) || operands.size() != 3 || operands[0].kind != Kind::reg ||
      operands[2].kind != Kind::integer || decoder.frame.uses[operands[0].index].writes != 1) {
    return;
  }
  places_[{&decoder.frame, Kind::reg, operands[0].index}] = place_of(decoder.frame, operands[1], operands[2].bits);
}

/// To set a bit-field, nvcc loads its word, clears its bits, and stores the word again. The others need no value.
bool CopyTracker::sets_bit_field(const Decoder& decoder) const {
  const std::span<const ptx::Instruction> ahead = code_ahead(decoder);
  const auto reads_result_of = [&](std::size_t later, std::size_t earlier, std::string_view opcode) {
    return later < ahead.size() && ahead[later].opcode == opcode && ahead[later].operands.size() >= 2 &&
           !ahead[earlier].operands.empty() &&
           std::ranges::count(registers_read(ahead[later]), ahead[earlier].operands[0].index) > 0;
  };
  if (!reads_result_of(1, 0, "and") || ahead[1].operands.back().kind != Kind::integer) return false;
  const std::size_t store = reads_result_of(2, 1, "or") ? 3 : 2;
  if (!reads_result_of(store, store - 1, "st") || ahead[store].operands[0].items.empty()) return false;
  const ptx::Operand &from = decoder.operand(1), &to = ahead[store].operands[0];
  return place_of(decoder.frame, from.items[0], from.bits) == place_of(decoder.frame, to.items[0], to.bits);
}

void CopyTracker::follow_load(const Decoder& decoder) {
  const ptx::Operand& address = decoder.operand(1);
  if (sets_bit_field(decoder)) {
    builder_.program.steps.back().unused_bytes = ~u32{0};
    return;
  }
  const u32 width = access_width(decoder.instruction());
  Load load{last_access(builder_.program),
            width,
            place_of(decoder.frame, address.items[0], address.bits),
            {.copied_bytes = static_cast<u32>(low_bits(width))}};
  if (!builder_.image.is_optimised()) {
    const auto& [frame, kind, index] = load.place.base.first;
    if (kind == Kind::reg && frame->depot_in(index) && decoder.elements(0).size() == 1)
      load.use.shape = CopyShape::local_scalar;
    has_copy_loop_ = has_copy_loop_ || is_in_copy_loop(decoder);
    if (has_copy_loop_) load.use.shape = CopyShape::loop;
  }
  Bytes bytes;
  for (u32 byte = 0; byte < width; ++byte) bytes.push_back({{static_cast<u32>(loads_.size()), byte}});
  loads_.push_back(std::move(load));
  write(decoder, bytes);
}

void CopyTracker::follow_store(const Decoder& decoder) {
  const ptx::Operand& base = decoder.operand(0).items[0];
  if (base.kind == Kind::reg) consume({&decoder.frame, Kind::reg, base.index}, true);
  Bytes bytes = read(decoder, 1);
  if (has_origins(bytes)) stores_.push_back({last_access(builder_.program), std::move(bytes)});
}

void CopyTracker::follow_parameter(const Decoder& decoder) {
  const bool loads = decoder.opcode() == "ld";
  const ptx::Operand& address = decoder.operand(loads ? 1 : 0);
  const std::size_t width = access_width(decoder.instruction());
  Bytes& whole = held_[{&decoder.frame, Kind::variable, address.items[0].index}];
  whole.resize(std::max<std::size_t>(whole.size(), address.bits + width));
  std::vector<Origin>* const field = whole.data() + address.bits;
  if (loads) return write(decoder, Bytes(field, field + width));
  std::ranges::copy(read(decoder, 1), field);
}

void CopyTracker::pass(const Frame& from, u32 source, const Frame& to, u32 target) {
  held_[{&to, Kind::variable, target}] = held_[{&from, Kind::variable, source}];
}

void CopyTracker::follow_call(const Decoder& decoder) {
  const std::size_t at = decoder.operand(0).kind == Kind::list ? 1 : 0;
  const ptx::Operand& callee = decoder.operand(at);
  if (callee.kind == Kind::reg) consume({&decoder.frame, Kind::reg, callee.index}, true);
  if (callee.kind == Kind::reg && at == 1) {
    // The result may come from any of several functions.
    for (const ptx::Operand& result : decoder.elements(0)) {
      consume({&decoder.frame, Kind::variable, result.index}, false);
      held_.erase({&decoder.frame, Kind::variable, result.index});
    }
  }
  if (decoder.operand_count() <= at + 1) return;
  const bool is_inlined = callee.kind == Kind::reg || builder_.image.module().function(callee.name) != nullptr;
  for (const ptx::Operand& argument : decoder.operand(at + 1).items) {
    const Holder holder{&decoder.frame, Kind::variable, argument.index};
    if (!is_inlined) consume(holder, true);
    held_.erase(holder);
  }
}

/// nvcc copies a struct by loading its pieces, which lie side by side, and then storing them. It may copy the last few
/// bytes after those stores.
void CopyTracker::join_pieces() {
  constexpr s64 kWidestPadding = 15, kShortestHead = 8;
  std::vector<u32> fresh;
  for (; first_piece_ < loads_.size(); ++first_piece_) fresh.push_back(first_piece_);
  std::ranges::sort(fresh, {}, [&](u32 load) { return std::tie(loads_[load].place.base, loads_[load].place.offset); });
  for (auto next = fresh.begin(); next != fresh.end();) {
    const Place& start = loads_[*next].place;
    Pieces pieces = head_ && head_->end == start ? *head_ : Pieces{start.offset, start, {}};
    for (; next != fresh.end(); ++next) {
      const Load& load = loads_[*next];
      if (load.place.base != start.base || load.place.offset > pieces.end.offset + kWidestPadding) break;
      pieces.end.offset = std::max(pieces.end.offset, load.place.offset + load.width);
      pieces.loads.push_back(*next);
    }
    for (const u32 index : pieces.loads) {
      Load& load = loads_[index];
      if (load.use.shape == CopyShape::loop || pieces.end.offset - pieces.begin == load.width) continue;
      load.use.shape = CopyShape::pieces;
      load.use.bytes_before = load.place.offset - pieces.begin;
      load.use.bytes_after = pieces.end.offset - load.place.offset - load.width;
    }
    if (pieces.end.offset - pieces.begin >= kShortestHead) head_ = std::move(pieces);
  }
}

void CopyTracker::enter(const Frame& frame) {
  const Holder first{&frame, Kind::reg, 0}, last{&frame, Kind::reg, UINT32_MAX};
  held_.erase(held_.lower_bound(first), held_.upper_bound(last));
  read_.erase(read_.lower_bound(first), read_.upper_bound(last));
}

void CopyTracker::follow(const Decoder& decoder) {
  const ptx::Instruction& instruction = decoder.instruction();
  const bool is_parameter = accesses_parameter(instruction);
  const bool is_new_line = std::exchange(line_, decoder.line) != decoder.line;
  if (is_new_line || (!is_parameter && is_any_of(instruction, {"st", "call", "bra", "ret"}))) join_pieces();
  if (is_new_line) {
    head_.reset();
    has_copy_loop_ = false;
  }
  const std::vector<u32> inputs = registers_read(instruction);
  for (const u32 reg : inputs) {
    if (decoder.frame.uses[reg].writes > 1) read_.emplace(&decoder.frame, Kind::reg, reg);
  }
  if (is_parameter) return follow_parameter(decoder);
  if (instruction.opcode == "call") return follow_call(decoder);
  if (is_register_copy(instruction)) {
    // The register may be wider than what it holds, since none has only one byte.
    const auto source = held_.find({&decoder.frame, Kind::reg, instruction.operands[1].index});
    return write(decoder, source != held_.end() ? source->second : Bytes());
  }
  if (instruction.opcode == "mov") return write(decoder, read(decoder, 1));
  if (instruction.opcode == "st") return follow_store(decoder);
  // These may only move a struct's words about, padding and all.
  const bool rearranges = is_any_of(instruction, {"shfl", "prmt", "bfi"});
  for (const u32 reg : inputs) consume({&decoder.frame, Kind::reg, reg}, !rearranges);
  if (instruction.opcode == "ld" && !decoder.in_library()) return follow_load(decoder);
  follow_address(decoder);
}

void CopyTracker::drop_past_end() {
  const std::size_t end = builder_.program.code.size();
  while (!stores_.empty() && stores_.back().pc >= end) stores_.pop_back();
  if (loads_.empty() || loads_.back().pc < end) return;
  while (!loads_.empty() && loads_.back().pc >= end) loads_.pop_back();
  head_.reset();
  first_piece_ = std::min(first_piece_, loads_.size());
  for (auto& [holder, bytes] : held_) {
    for (std::vector<Origin>& origins : bytes)
      std::erase_if(origins, [&](Origin origin) { return origin.load >= loads_.size(); });
  }
}

void CopyTracker::finish() {
  join_pieces();
  for (Load& load : loads_) {
    if (load.use.shape == CopyShape::pieces) continue;
    load.use.computed_bytes |= load.merged_bytes;
    load.use.copied_bytes &= ~load.merged_bytes;
  }
  Program& program = builder_.program;
  program.has_met_gaps = builder_.new_value(Width::bit).slot;
  const auto step_at = [&](u32 pc) -> Step& { return program.steps[program.code[pc].request.step]; };
  for (const Store& store : stores_) {
    std::vector<CarriedByte> carried;
    for (u32 byte = 0; byte < store.bytes.size(); ++byte) {
      for (const Origin origin : store.bytes[byte]) {
        Load& load = loads_[origin.load];
        if ((load.use.copied_bytes >> origin.byte & 1) == 0) continue;
        if (!load.use.gaps) load.use.gaps = builder_.new_value(Width::word);
        carried.push_back({*load.use.gaps, origin.byte, byte, (load.merged_bytes >> origin.byte & 1) != 0});
      }
    }
    if (carried.empty()) continue;
    step_at(store.pc).carried = std::move(carried);
    carry_gaps(program.code[store.pc], step_at(store.pc));
  }
  for (const Load& load : loads_) {
    step_at(load.pc).use = load.use;
    if (load.use.gaps) carry_gaps(program.code[load.pc], step_at(load.pc));
  }
}

}  // namespace gridmark::sim
