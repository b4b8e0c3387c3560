#include "cuda/sim/decode/decoder.h"

#include <algorithm>

#include "cuda/ptx/library.h"
#include "cuda/sim/decode/step_work.h"
#include "support/errors.h"

namespace gridmark::sim {
namespace {

/// An Action takes about as long as this many other instructions, and counts as that many towards their limit.
constexpr u64 kActionCost = 8;

void run_action(Warp& warp, const Instruction& instruction, Mask active) {
  warp.machine().executed += kActionCost - 1;
  warp.launch->action_step = instruction.request.step;
  (*instruction.action)(warp, active);
}

template <class T>
void copy_lanes(Warp& warp, const Instruction& instruction, Mask active) {
  warp.set_lanes<T>(instruction.slots[0], warp.lanes<std::byte>(instruction.slots[1]), active);
}

void copy_predicate(Warp& warp, const Instruction& instruction, Mask active) {
  warp.set_predicate(instruction.slots[0], warp.predicate(instruction.slots[1]) ^ instruction.immediate, active);
}

std::optional<Special> special_register(std::string_view name) {
  using enum SpecialKind;
  static const std::map<std::string_view, Special> specials{{"%tid.x", {tid, 0}},
                                                            {"%tid.y", {tid, 1}},
                                                            {"%tid.z", {tid, 2}},
                                                            {"%ntid.x", {ntid, 0}},
                                                            {"%ntid.y", {ntid, 1}},
                                                            {"%ntid.z", {ntid, 2}},
                                                            {"%ctaid.x", {ctaid, 0}},
                                                            {"%ctaid.y", {ctaid, 1}},
                                                            {"%ctaid.z", {ctaid, 2}},
                                                            {"%nctaid.x", {nctaid, 0}},
                                                            {"%nctaid.y", {nctaid, 1}},
                                                            {"%nctaid.z", {nctaid, 2}},
                                                            {"%laneid", {laneid}},
                                                            {"%warpid", {warpid}},
                                                            {"%lanemask_lt", {lanemask, 1}},
                                                            {"%lanemask_eq", {lanemask, 2}},
                                                            {"%lanemask_le", {lanemask, 3}},
                                                            {"%lanemask_gt", {lanemask, 4}},
                                                            {"%lanemask_ge", {lanemask, 6}},
                                                            {"%envreg1", {grid_workspace, 1}},
                                                            {"%envreg2", {grid_workspace, 0}},
                                                            {"%dynamic_smem_size", {dynamic_smem_size}}};
  const auto found = specials.find(name);
  return found == specials.end() ? std::nullopt : std::optional(found->second);
}

StepKind kind_of(std::string_view opcode, bool has_address) {
  const auto is = [&](std::initializer_list<std::string_view> names) { return std::ranges::count(names, opcode) > 0; };
  if (!has_address) {
    if (is({"add", "sub"})) return opcode == "add" ? StepKind::sum : StepKind::difference;
    return is({"selp"}) ? StepKind::select : is({"mul", "mad", "fma", "and"}) ? StepKind::product : StepKind::compute;
  }
  if (is({"cp"})) return StepKind::transfer;
  return is({"ld", "ldu", "tex", "tld4", "suld"}) ? StepKind::load
         : is({"st", "sust"})                     ? StepKind::store
                                                  : StepKind::update;
}

}  // namespace

Decoder::Decoder(ProgramBuilder& builder, Frame& frame, const ptx::Instruction& source, int line)
    : builder(builder),
      frame(frame),
      line(line),
      source_(source),
      modifiers_(source.modifiers.begin(), source.modifiers.end()) {
  step_.begin = builder.program.code.size();
  if (source.opcode != "call") return;
  for (const ptx::Operand& pointer : source.operands) {
    if (pointer.kind == Kind::reg) note_escape({frame.reg(pointer.index)});
  }
}

const ptx::Operand& Decoder::operand(std::size_t index) const {
  require(index < operand_count());
  return source_.operands[index];
}

std::vector<ptx::Operand> Decoder::elements(std::size_t index) const {
  const ptx::Operand& whole = operand(index);
  return whole.kind == Kind::list || whole.kind == Kind::pair ? whole.items : std::vector{whole};
}

bool Decoder::result_is_used() const {
  return std::ranges::any_of(registers_written(source_), [&](u32 reg) { return frame.uses[reg].read; });
}

bool Decoder::in_library() const { return ptx::is_library_file(builder.image.module(), source_.written_at.file); }

bool Decoder::has(std::string_view modifier) const { return std::ranges::count(modifiers_, modifier) > 0; }

bool Decoder::has_float_type() const {
  return std::ranges::any_of(modifiers_, [](std::string_view modifier) {
    return ptx::is_float(parse_enum<ptx::Type>(modifier).value_or(ptx::Type::pred));
  });
}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

int Decoder::take_one_of(std::initializer_list<std::string_view> modifiers) {
  const auto* found = std::ranges::find_if(modifiers, [&](std::string_view modifier) { return take(modifier); });
  return found == modifiers.end() ? -1 : static_cast<int>(found - modifiers.begin());
}

void Decoder::take_prefixed(std::string_view prefix) {
  std::erase_if(modifiers_, [&](std::string_view modifier) { return modifier.starts_with(prefix); });
}

ptx::Type Decoder::take_type() {
  for (const std::string_view modifier : modifiers_) {
    const auto type = parse_enum<ptx::Type>(modifier);
    if (!type || type == ptx::Type::b128) continue;
    take(modifier);
    return *type;
  }
  reject();
}

void Decoder::reject() const {
  std::string name = source_.opcode;
  for (const std::string& modifier : source_.modifiers) name += "." + modifier;
  throw Unsupported("the PTX instruction `" + name + "`");
}

void Decoder::finish() {
  require(modifiers_.empty());
  for (const auto& widen : afterwards_) widen();
  // The Steps of a call are those of its copies and of the code that it inlines.
  if (opcode() != "call" && step_.begin != builder.program.code.size()) finish_step();
}

void Decoder::add_step(Step step) {
  Program& program = builder.program;
  // The code of a call that proved unsupported has been taken back, and its Steps go with it.
  while (program.steps.back().end > step.begin) program.steps.pop_back();
  step.end = program.code.size();
  for (u32 pc = step.begin; pc < step.end; ++pc) program.code[pc].request.step = program.steps.size();
  program.steps.push_back(std::move(step));
}

void Decoder::finish_step() {
  const Instruction& last = builder.program.code.back();
  step_.kind = kind_of(opcode(), !step_.controls.empty());
  if (accesses_matrix(source_)) step_.kind = writes_first_operand(source_) ? StepKind::load : StepKind::store;
  step_.guard = source_.guard >= 0 ? frame.reg(source_.guard).slot : kTrue.slot;
  step_.guard_flip = source_.guard >= 0 && source_.guard_negated ? kAllLanes : 0;
  // A barrier's votes and a carry reach other instructions without passing through a register.
  const bool escapes = last.flow == Flow::barrier || std::ranges::count(source_.modifiers, "cc") > 0;
  if (last.flow == Flow::collective) {
    step_.kind = StepKind::collective;
    step_.controls.push_back(last.slots[0]);
  } else if (escapes || opcode() == "cp" || (step_.targets.empty() && !step_.stores())) {
    step_.controls.insert(step_.controls.end(), step_.sources.begin(), step_.sources.end());
  }
  step_.in_library = step_.kind == StepKind::load && in_library();
  step_.unused_bytes = source_.unused_bytes;
  note_work(source_, step_);
  add_step(std::move(step_));
}

void Decoder::note_escape(const std::vector<Value>& values) {
  Step step{.begin = static_cast<u32>(builder.program.code.size())};
  for (const Value value : values) step.controls.push_back(value.slot);
  add_step(std::move(step));
}

void Decoder::note_watched(Value value) {
  const Instruction& probe = builder.program.code.back();
  add_step({.begin = static_cast<u32>(builder.program.code.size() - 1),
            .guard = probe.guard,
            .guard_flip = probe.guard_flip,
            .sources = {value.slot}});
}

void Decoder::note_system_call(const std::vector<Value>& results, Value argument) {
  Step step{.begin = static_cast<u32>(builder.program.code.size() - 1),
            .has_hidden_input = true,
            .controls = {argument.slot}};
  for (const Value result : results) step.targets.push_back(result.slot);
  add_step(std::move(step));
}

Value Decoder::converted(Value value, Width width) {
  if (value.width == width) return value;
  const Value copy = builder.scratch(width);
  emit_copy(copy, value);
  return copy;
}

Value Decoder::immediate(const ptx::Operand& operand, ptx::Type type) {
  u64 bits = operand.bits;
  if (type == ptx::Type::f32 && operand.kind == Kind::real) bits = to_bits(static_cast<float>(from_bits<double>(bits)));
  if (type == ptx::Type::f64 && operand.kind == Kind::single) bits = to_bits(double{from_bits<float>(bits)});
  return builder.constant(bits, width_of(type));
}

Address Decoder::address_of(const ptx::Operand& operand, u64 offset) {
  if (operand.kind == Kind::variable) return frame.address_of(operand.index, offset);
  const std::vector<ptx::Variable>& variables = builder.image.module().variables;
  const auto variable = std::ranges::find(variables, operand.name, &ptx::Variable::name);
  if (variable != variables.end() && variable->space == ptx::Space::shared) {
    return builder.shared_address(*variable) + offset;
  }
  if (const auto address = builder.image.address_of(operand.name)) return *address + offset;
  throw Unsupported("the PTX symbol `" + operand.name + "`");
}

Value Decoder::symbol(const ptx::Operand& operand, ptx::Type type) {
  const Width width = width_of(type);
  if (const auto special = special_register(operand.name)) return converted(builder.special(*special), width);
  if (operand.name == "WARP_SZ") return builder.constant(kLanes, width);
  if (operand.name == "%reserved_smem_offset_1")
    return builder.constant(builder.reserved_shared() - kSharedWindow, width);
  if (operand.name == "%smid" || operand.name.starts_with("%envreg")) return builder.constant(0, width);
  if (operand.name.starts_with("%clock") || operand.name == "%globaltimer") {
    const Value now = builder.scratch(width);
    emit_action([now](Warp& warp, Mask active) { warp.set_all(now, active, 100 * warp.machine().executed); });
    return now;
  }
  const Address address = address_of(operand, operand.bits);
  const bool shared = address >> kSlotBits == kSharedWindow >> kSlotBits;
  require(shared || width == Width::double_word);
  return builder.constant(shared ? address - kSharedWindow : address, width);
}

Value Decoder::source(const ptx::Operand& operand, ptx::Type type) { return read(operand, type, step_.sources); }

Value Decoder::coordinate(const ptx::Operand& operand, ptx::Type type) { return read(operand, type, step_.controls); }

Value Decoder::read(const ptx::Operand& operand, ptx::Type type, std::vector<u32>& slots) {
  const auto noted = [&](Value value) {
    slots.push_back(value.slot);
    return value;
  };
  switch (operand.kind) {
    case Kind::reg: {
      const Value value = converted(noted(frame.reg(operand.index)), width_of(type));
      if (!operand.negated) return value;
      require(value.width == Width::bit);
      const Value opposite = builder.scratch(Width::bit);
      emit_not(opposite, value);
      return opposite;
    }
    case Kind::integer:
    case Kind::single:
    case Kind::real: return noted(immediate(operand, type));
    case Kind::variable:
    case Kind::symbol: return noted(symbol(operand, type));
    default: reject();
  }
}

Value Decoder::target(const ptx::Operand& operand, ptx::Type type) {
  if (operand.kind == Kind::symbol && operand.name == "_") return builder.scratch(width_of(type));
  require(operand.kind == Kind::reg);
  const Value value = frame.reg(operand.index);
  note_target(value);
  if (value.width == width_of(type)) return value;
  // Loads and conversions may write a register that is wider than their type.
  require(value.width == Width::double_word && width_of(type) == Width::word);
  const Value narrow = builder.scratch(Width::word);
  afterwards_.emplace_back([this, value, narrow, type] {
    if (!ptx::is_signed(type)) return emit_copy(value, narrow);
    emit_lanewise<s64, s32>([](s32 a) { return a; }, value, narrow);
  });
  return narrow;
}

AddressOperand Decoder::address(std::size_t index, Reach reach) {
  const ptx::Operand& whole = operand(index);
  require(whole.kind == Kind::address && whole.items.size() == 1);
  const ptx::Operand& base = whole.items[0];
  const Width width = reach == Reach::shared ? Width::word : Width::double_word;
  step_.is_shared = reach == Reach::shared && step_.controls.empty();
  const auto depot = base.kind == Kind::reg ? frame.depot_in(base.index) : std::nullopt;
  if (base.kind == Kind::reg && !depot) {
    step_.controls.push_back(frame.reg(base.index).slot);
    return {converted(frame.reg(base.index), width), whole.bits};
  }
  const Address fixed = depot                        ? frame.address_of(*depot, whole.bits)
                        : base.kind == Kind::integer ? base.bits
                                                     : address_of(base, whole.bits);
  // The Step needs a slot that holds the address only if that is of a module's variable.
  step_.controls.push_back(
      builder.constant(fixed >> kSlotBits >= kFirstGlobalSlot ? fixed : 0, Width::double_word).slot);
  return {builder.constant(0, width), fixed};
}

Instruction& Decoder::emit(Handler run, std::initializer_list<Value> values) {
  Instruction instruction{.run = run, .line = line};
  if (source_.guard >= 0) {
    const Value guard = frame.reg(source_.guard);
    require(guard.width == Width::bit);
    instruction.guard = guard.slot;
    instruction.guard_flip = source_.guard_negated ? kAllLanes : 0;
  }
  std::ranges::transform(values, instruction.slots.begin(), &Value::slot);
  return builder.program.code.emplace_back(instruction);
}

Instruction& Decoder::emit_action(Action action) {
  Instruction& instruction = emit(run_action);
  instruction.action = &builder.program.actions.emplace_back(std::move(action));
  return instruction;
}

void Decoder::emit_copy(Value to, Value from) {
  const auto same = [](auto a) { return a; };
  require((to.width == Width::bit) == (from.width == Width::bit));
  if (to.width == Width::bit) {
    emit(copy_predicate, {to, from});
  } else if (to.width == from.width) {
    emit(to.width == Width::word ? fastest<copy_lanes<u32>>() : fastest<copy_lanes<u64>>(), {to, from});
  } else {
    to.width == Width::word ? emit_lanewise<u32, u64>(same, to, from) : emit_lanewise<u64, u32>(same, to, from);
  }
  if (opcode() != "call") return;
  add_step({.begin = static_cast<u32>(builder.program.code.size() - 1), .sources = {from.slot}, .targets = {to.slot}});
}

void Decoder::assign(const ptx::Operand& to, ptx::Type type, Value from) {
  if (const auto bits = builder.bits_of(from)) from = builder.constant(*bits, width_of(type));
  const bool may_alias =
      to.kind == Kind::reg && source_.guard < 0 && builder.is_fixed(from) && from.width == width_of(type);
  if (may_alias && frame.alias(to.index, from)) return;
  note_source(from);
  emit_copy(target(to, type), from);
}

void Decoder::emit_not(Value to, Value predicate) { emit(copy_predicate, {to, predicate}).immediate = kAllLanes; }

void Decoder::compute_scalar(ptx::Type result, std::initializer_list<ptx::Type> sources, ScalarFunction function) {
  require(operand_count() == 1 + sources.size());
  std::vector<std::pair<Value, ptx::Type>> inputs;
  for (const ptx::Type type : sources) inputs.emplace_back(source(inputs.size() + 1, type), type);
  emit_action([inputs, result, to = target(0, result), function = std::move(function)](Warp& warp, Mask active) {
    Operands values{};
    for (const unsigned lane : lanes_of(active)) {
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        values[i] = extended(warp.get(inputs[i].first, lane), inputs[i].second);
      }
      warp.set(to, lane, extended(function(values), result));
    }
  });
}

}  // namespace gridmark::sim
