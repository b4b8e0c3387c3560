#pragma once

#include <map>
#include <memory>

#include "cuda/sim/decode/decoder.h"
#include "cuda/sim/variable_mark.h"

namespace gridmark::sim {

/// Emits the marks of variable_mark.h while a kernel is decoded. It emits none unless the Image is made for tracing.
class VariableMarker {
 public:
  explicit VariableMarker(const Image& image) : image_(image) {}

  /// At the start of a function, marks the variables that it keeps in memory.
  void mark_entry(Decoder& prologue);
  /// After an instruction, marks the variables whose registers it has written.
  void mark_results(Decoder& decoder);

 private:
  VariableMark mark_of(const ptx::SourceVariable& variable, VariableMark::Storage storage);
  void mark_in_memory(Decoder& prologue, u32 symbol);

  const Image& image_;
  std::map<u64, std::shared_ptr<const ptx::ValueType>> types_;
};

}  // namespace gridmark::sim
