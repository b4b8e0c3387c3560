#include <algorithm>
#include <set>

#include "cuda/ptx/library.h"
#include "cuda/sim/decode/copy_tracker.h"
#include "cuda/sim/decode/decode.h"
#include "cuda/sim/decode/library_kernel.h"
#include "cuda/sim/decode/unwritten_registers.h"
#include "cuda/sim/decode/variable_marker.h"
#include "cuda/sim/isa/families.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark::sim {
namespace {

constexpr std::size_t kLargestProgram = 2000000;
constexpr std::size_t kMostCopies = 200000;
constexpr std::size_t kDeepestCall = 256;
/// Recursion is unrolled. These limit the nested copies of one function, and the recursive copies in the whole kernel.
constexpr std::size_t kDeepestRecursion = 32;
constexpr std::size_t kMostRecursiveCopies = 1024;

/// The symbols that the module uses other than by calling them.
std::set<std::string_view> addressed_symbols(const ptx::Module& module) {
  std::set<std::string_view> symbols;
  for (const ptx::Variable& variable : module.variables) {
    for (const ptx::Relocation& relocation : variable.relocations) symbols.insert(relocation.symbol);
  }
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Instruction& instruction : function.body) {
      if (instruction.opcode == "call") continue;
      for (const ptx::Operand& operand : instruction.operands) {
        if (operand.kind == Kind::symbol) symbols.insert(operand.name);
      }
    }
  }
  return symbols;
}

class Inliner {
 public:
  Inliner(const Image& image, const ptx::Function& kernel) : builder_(image, kernel) {}

  Program decode(const ptx::Function& kernel) {
    builder_.program.name = plain_name(kernel.name);
    builder_.program.line = kernel.line;
    builder_.program.is_library = ptx::is_library_kernel(kernel);
    emit_function(frame_for(kernel), {kernel}, kernel.line);
    code().push_back({.flow = Flow::exit});
    tracker_.finish();
    if (builder_.program.is_library) reserve_shared_memory(builder_.program);
    return std::move(builder_.program);
  }

 private:
  /// One inlined copy of a function, while it is being emitted.
  struct Copy {
    Frame& frame;
    const CallChain& chain;
    int call_line;
    u32 block = 0;
    int following = -1;                              ///< the block laid out next
    std::vector<std::pair<std::size_t, u32>> jumps;  ///< instruction and target block
  };

  std::vector<Instruction>& code() { return builder_.program.code; }

  Frame& frame_for(const ptx::Function& function) {
    const std::size_t depth = std::ranges::count(active_, &function);
    // A function that calls itself twice doubles at each level, so it gets fewer levels.
    const auto calls = std::ranges::count_if(function.body, [&](const ptx::Instruction& instruction) {
      return instruction.opcode == "call" &&
             std::ranges::count(instruction.operands, function.name, &ptx::Operand::name) > 0;
    });
    const std::size_t deepest = calls <= 1 ? kDeepestRecursion : 9 / std::bit_width(static_cast<u64>(calls - 1));
    if (depth > 0 && (depth >= deepest || ++recursive_copies_ > kMostRecursiveCopies)) {
      throw Unsupported("recursion this deep in `" + plain_name(function.name) + "`");
    }
    if (code().size() > kLargestProgram || ++copies_ > kMostCopies || active_.size() > kDeepestCall) {
      throw Unsupported("a kernel this large");
    }
    return frames_.try_emplace({&function, depth}, builder_, function).first->second;
  }

  void emit_function(Frame& frame, const CallChain& chain, int call_line) {
    active_.push_back(&frame.function);
    tracker_.enter(frame);
    const ptx::Instruction entry;
    Decoder prologue(builder_, frame, entry, call_line);
    Decoder heading(builder_, frame, entry, frame.function.line);
    variables_.mark_entry(heading);
    poison_unwritten_registers(prologue);

    Copy copy{frame, chain, call_line};
    const std::vector<u32>& order = frame.flow.order();
    std::vector<std::size_t> starts(frame.flow.blocks().size());
    const u32 last = frame.flow.target(0, frame.function.body.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
      copy.block = order[i];
      if (copy.block == last) continue;
      const std::size_t after = i + 1 < order.size() && order[i + 1] == last ? i + 2 : i + 1;
      copy.following = static_cast<int>(after < order.size() ? order[after] : last);
      starts[copy.block] = code().size();
      emit_block(copy);
    }
    starts[last] = code().size();
    for (const auto& [jump, block] : copy.jumps) code()[jump].immediate = starts[block];
    active_.pop_back();
  }

  void emit_block(Copy& copy) {
    const BasicBlock& block = copy.frame.flow.blocks()[copy.block];
    for (u32 i = block.begin; i < block.end; ++i) emit_instruction(copy, copy.frame.function.body[i]);
    if (block.next < 0 || block.next == copy.following) return;
    copy.jumps.emplace_back(code().size(), block.next);
    code().push_back({.flow = Flow::jump, .line = code().empty() ? copy.call_line : code().back().line});
  }

  void emit_instruction(Copy& copy, const ptx::Instruction& instruction) {
    if (instruction.opcode == kFusedAway) return;
    // An atomic whose result is unused acquires nothing. Replacing the result by the sink `_` tells its decoder so.
    if (instruction.opcode == "atom" && writes_first_operand(instruction) &&
        instruction.operands[0].kind == Kind::reg && !value_is_used(copy.chain, instruction.operands[0].index)) {
      ptx::Instruction blind = instruction;
      blind.operands[0] = {.kind = Kind::symbol, .name = "_"};
      return emit_instruction(copy, blind);
    }
    Decoder decoder(builder_, copy.frame, instruction, instruction.line != 0 ? instruction.line : copy.call_line);
    decoder.calls = &copy.chain;
    const std::size_t code_size = code().size(), jumps = copy.jumps.size(), depth = active_.size();
    try {
      builder_.release_scratch();
      if (instruction.opcode == kCheckOpcode) return emit_check(decoder);
      track_unwritten_registers(decoder, instruction);
      dispatch(copy, decoder, instruction);
      decoder.finish();
      tracker_.follow(decoder);
      if (code().size() > code_size && has_hidden_input(instruction))
        builder_.program.steps.back().has_hidden_input = true;
      if (code().size() > code_size && builder_.program.is_library) order_library_access(decoder);
      variables_.mark_results(decoder);
    } catch (const Unsupported& unsupported) {
      code().resize(code_size);
      tracker_.drop_past_end();
      copy.jumps.resize(jumps);
      active_.resize(depth);
      emit_unsupported(decoder, unsupported.what());
    }
  }

  static void emit_unsupported(Decoder& decoder, const std::string& what) {
    decoder.emit_action([finding = unsupported_finding(what, decoder.line)](Warp&, Mask) { throw Stopped(finding); });
  }

  void dispatch(Copy& copy, Decoder& decoder, const ptx::Instruction& instruction) {
    const std::string& opcode = instruction.opcode;
    if (opcode != "bra" && opcode != "brx" && opcode != "ret" && opcode != "call") return decode_instruction(decoder);
    decoder.take("uni");
    if (opcode == "call") return call(copy, decoder, instruction);
    if (opcode == "brx") return indexed_branch(copy, decoder);
    if (opcode == "ret" && copy.frame.function.is_kernel) {
      decoder.emit(nullptr).flow = Flow::exit;
      return;
    }
    decoder.require(opcode == "ret" || decoder.operand(0).kind == Kind::label);
    const u32 label = opcode == "ret" ? copy.frame.function.body.size() : decoder.operand(0).index;
    const u32 target = copy.frame.flow.target(copy.block, label);
    if (instruction.guard < 0 && static_cast<int>(target) == copy.following) return;
    copy.jumps.emplace_back(code().size(), target);
    decoder.emit(nullptr).flow = Flow::jump;
  }

  /// Emits a jump for the lanes in which `value` is (or is not) `key`. Returns its index, for setting its target.
  std::size_t emit_test(Decoder& decoder, Value value, u64 key, bool equal) {
    const Value holds = builder_.new_value(Width::bit);
    decoder.emit_action([=](Warp& warp, Mask active) {
      for (const unsigned lane : lanes_of(active)) warp.set(holds, lane, warp.get(value, lane) == key ? 1 : 0);
    });
    code().push_back(
        {.flow = Flow::jump, .guard = holds.slot, .guard_flip = equal ? 0 : kAllLanes, .line = decoder.line});
    return code().size() - 1;
  }

  void indexed_branch(Copy& copy, Decoder& decoder) {
    decoder.require(decoder.take("idx"));
    const Value index = decoder.source(0, ptx::Type::u32);
    u64 key = 0;
    for (const ptx::Operand& label : decoder.elements(1)) {
      decoder.require(label.kind == Kind::label);
      copy.jumps.emplace_back(emit_test(decoder, index, key++, true), copy.frame.flow.target(copy.block, label.index));
    }
    emit_unsupported(decoder, "a jump past the end of its table");
  }

  void call(const Copy& copy, Decoder& decoder, const ptx::Instruction& instruction) {
    decoder.require(instruction.guard < 0);
    const std::size_t at = decoder.operand(0).kind == Kind::list ? 1 : 0;
    CallSite site;
    const auto values_of = [&](std::size_t index) {
      std::vector<std::vector<Value>> values;
      for (const ptx::Operand& item : decoder.elements(index)) {
        decoder.require(item.kind == Kind::variable);
        values.push_back(decoder.frame.parameter(item.index));
      }
      return values;
    };
    if (at == 1) site.results = values_of(0);
    if (decoder.operand_count() > at + 1 && decoder.operand(at + 1).kind == Kind::list)
      site.arguments = values_of(at + 1);

    const ptx::Operand& callee = decoder.operand(at);
    if (callee.kind == Kind::reg)
      return indirect_call(copy, decoder, instruction, decoder.frame.reg(callee.index), site);
    const ptx::Function* function = builder_.image.module().function(callee.name);
    if (function == nullptr) return decode_system_call(decoder, callee.name, site);
    decoder.require(fits(*function, site));
    inline_call(decoder, {*function, &copy.chain, &instruction}, site);
  }

  static bool fits(const ptx::Function& function, const CallSite& site) {
    if (function.is_kernel || function.result_count != site.results.size() ||
        function.parameter_count != site.arguments.size()) {
      return false;
    }
    for (u32 i = 0; i < function.result_count + function.parameter_count; ++i) {
      const ptx::Variable& declared = function.variables[i];
      const auto& given = i < function.result_count ? site.results[i] : site.arguments[i - function.result_count];
      if (given.size() != (declared.is_array ? (declared.bytes + 3) / 4 : 1)) return false;
      if (!declared.is_array && given[0].width != width_of(declared.type)) return false;
    }
    return true;
  }

  void inline_call(Decoder& decoder, const CallChain& chain, const CallSite& site) {
    const ptx::Function& function = chain.function;
    Frame& frame = frame_for(function);
    for (u32 i = 0; i < function.parameter_count; ++i) {
      const std::vector<Value>& to = frame.parameter(function.result_count + i);
      for (std::size_t word = 0; word < to.size(); ++word) decoder.emit_copy(to[word], site.arguments[i][word]);
      const ptx::Operand& arguments = decoder.operand(decoder.operand(0).kind == Kind::list ? 2 : 1);
      tracker_.pass(decoder.frame, arguments.items[i].index, frame, function.result_count + i);
    }
    for (const u32 variable : frame.addressed_parameters()) emit_parameter_spill(decoder, frame, variable);
    emit_function(frame, chain, decoder.line);
    for (u32 i = 0; i < function.result_count; ++i) {
      const std::vector<Value>& from = frame.parameter(i);
      for (std::size_t word = 0; word < from.size(); ++word) decoder.emit_copy(site.results[i][word], from[word]);
      tracker_.pass(frame, i, decoder.frame, decoder.operand(0).items[i].index);
    }
  }

  /// Tests the pointer against each function whose address is taken and whose signature fits, and inlines each one.
  void indirect_call(const Copy& copy, Decoder& decoder, const ptx::Instruction& instruction, Value pointer,
                     const CallSite& site) {
    const std::vector<ptx::Function>& functions = builder_.image.module().functions;
    std::vector<std::size_t> returns;
    for (std::size_t i = 0; i < functions.size(); ++i) {
      if (!fits(functions[i], site) || !address_is_taken(functions[i].name)) continue;
      if (std::ranges::count(active_, &functions[i]) > 1) continue;
      const std::size_t skip = emit_test(decoder, pointer, function_address(i), false);
      inline_call(decoder, {functions[i], &copy.chain, &instruction}, site);
      returns.push_back(code().size());
      code().push_back({.flow = Flow::jump, .line = decoder.line});
      code()[skip].immediate = code().size();
    }
    emit_unsupported(decoder, "a call through this function pointer");
    for (const std::size_t jump : returns) code()[jump].immediate = code().size();
  }

  bool address_is_taken(const std::string& name) {
    if (!addressed_) addressed_ = addressed_symbols(builder_.image.module());
    return addressed_->contains(name);
  }

  ProgramBuilder builder_;
  CopyTracker tracker_{builder_};
  VariableMarker variables_{builder_.image};
  std::map<std::pair<const ptx::Function*, std::size_t>, Frame> frames_;
  std::vector<const ptx::Function*> active_;
  std::optional<std::set<std::string_view>> addressed_;
  std::size_t copies_ = 0, recursive_copies_ = 0;
};

}  // namespace

Program decode_kernel(const Image& image, const ptx::Function& kernel) { return Inliner(image, kernel).decode(kernel); }

}  // namespace gridmark::sim
