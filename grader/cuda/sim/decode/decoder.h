#pragma once

#include <initializer_list>

#include "cuda/sim/access.h"
#include "cuda/sim/decode/frame.h"
#include "cuda/sim/decode/lanewise.h"

namespace gridmark::sim {

/// The sources of a scalar operation, each extended to 64 bits as its type says.
using Operands = std::array<u64, 4>;
using ScalarFunction = std::function<u64(const Operands&)>;

/// Turns one PTX instruction into the simulator's instructions. The opcode's function in isa/ takes the modifiers that
/// it knows and emits code. If it rejects the instruction or leaves a modifier, the instruction is unsupported.
class Decoder {
 public:
  Decoder(ProgramBuilder& builder, Frame& frame, const ptx::Instruction& source, int line);

  ProgramBuilder& builder;
  Frame& frame;
  const int line;
  const CallChain* calls = nullptr;  ///< the function that the instruction is in, and the calls that lead to it

  const ptx::Instruction& instruction() const { return source_; }
  const std::string& opcode() const { return source_.opcode; }
  std::size_t operand_count() const { return source_.operands.size(); }
  const ptx::Operand& operand(std::size_t index) const;
  /// The items of a vector operand, or the operand alone.
  std::vector<ptx::Operand> elements(std::size_t index) const;
  /// Whether anything reads a register that this instruction writes.
  bool result_is_used() const;

  /// Whether the instruction's text is in the headers of Thrust or CUB.
  bool in_library() const;

  bool has(std::string_view modifier) const;
  bool has_float_type() const;
  /// Removes the modifier if it is present, and returns whether it was.
  bool take(std::string_view modifier);
  /// Takes the first of these modifiers that is present, and returns its index in the list, or -1.
  int take_one_of(std::initializer_list<std::string_view> modifiers);
  void take_prefixed(std::string_view prefix);
  ptx::Type take_type();
  [[noreturn]] void reject() const;
  void require(bool condition) const {
    if (!condition) reject();
  }
  /// Rejects modifiers that were not taken, emits the widening copies that `target` put off, and adds the Step.
  void finish();

  Value source(const ptx::Operand& operand, ptx::Type type);
  Value source(std::size_t index, ptx::Type type) { return source(operand(index), type); }
  Value target(const ptx::Operand& operand, ptx::Type type);
  Value target(std::size_t index, ptx::Type type) { return target(operand(index), type); }
  AddressOperand address(std::size_t index, Reach reach);
  /// A source that says where to read or write, such as a texture's coordinate.
  Value coordinate(const ptx::Operand& operand, ptx::Type type);
  /// These add a value that is not an operand to the instruction's Step.
  void note_source(Value value) { step_.sources.push_back(value.slot); }
  void note_target(Value value) { step_.targets.push_back(value.slot); }
  void note_tensor_multiplications(u32 by_each_thread) { step_.work.tensor_multiplications = by_each_thread; }
  /// Makes a Step of the next instruction, which puts these values where analyses cannot follow them.
  void note_escape(const std::vector<Value>& values);
  /// Makes a Step of the last instruction, a probe that looks at this value.
  void note_watched(Value value);
  /// Makes a Step of the last instruction, whose results depend on its argument and on state of the driver's.
  void note_system_call(const std::vector<Value>& results, Value argument);

  /// Appends an instruction with this one's guard and line.
  Instruction& emit(Handler run, std::initializer_list<Value> values = {});
  Instruction& emit_action(Action action);
  /// Copies a value, truncating it or extending it with zeros if the widths differ.
  void emit_copy(Value to, Value from);
  /// Copies into a target operand. If `from` is fixed, the register may become an alias of it, with no code emitted.
  void assign(const ptx::Operand& to, ptx::Type type, Value from);
  void emit_not(Value to, Value predicate);

  /// Emits `to = F(from...)` for all lanes at once. `R` is the type of the result, and `A` are those of the sources.
  template <class R, class... A, class F, class... Values>
  void emit_lanewise(F /*function*/, Value to, Values... from) {
    static_assert(sizeof...(A) == sizeof...(Values));
    emit(fastest<lanewise<F, R, A...>>(), {to, from...});
  }

  /// `emit_lanewise` with operand 0 as the target and the other operands as the sources.
  template <class R, class... A, class F>
  void compute(F function) {
    require(operand_count() == 1 + sizeof...(A));
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      const std::array<Value, sizeof...(A)> sources{source(I + 1, type_of<A>())...};
      emit_lanewise<R, A...>(function, target(0, type_of<R>()), sources[I]...);
    }
    (std::index_sequence_for<A...>{});
  }

  /// Like `compute`, but slower: it calls `function`, which may capture state, for one active lane at a time.
  void compute_scalar(ptx::Type result, std::initializer_list<ptx::Type> sources, ScalarFunction function);

 private:
  Value immediate(const ptx::Operand& operand, ptx::Type type);
  Value symbol(const ptx::Operand& operand, ptx::Type type);
  Address address_of(const ptx::Operand& operand, u64 offset);
  Value converted(Value value, Width width);
  Value read(const ptx::Operand& operand, ptx::Type type, std::vector<u32>& slots);
  void add_step(Step step);
  void finish_step();

  const ptx::Instruction& source_;
  std::vector<std::string_view> modifiers_;
  std::vector<std::function<void()>> afterwards_;
  Step step_;
};

}  // namespace gridmark::sim
