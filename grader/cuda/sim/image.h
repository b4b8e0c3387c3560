#pragma once

#include <map>
#include <optional>

#include "cuda/ptx/link.h"
#include "cuda/sim/decode/access_checks.h"
#include "cuda/sim/program.h"
#include "evidence/unreached.h"

namespace gridmark::sim {

/// A PTX module prepared for the simulator. Many runs can share one Image, which decodes each kernel on first use.
class Image {
 public:
  /// `code` is the source, as ptx::SourceCode takes it. Without it, no subscript is checked against its own extent.
  /// `marks_variables` makes an Image for tracing, as variable_mark.h describes.
  explicit Image(ptx::LinkedModule linked, std::string_view code = {}, u8 poison = kPoison,
                 bool marks_variables = false);
  explicit Image(ptx::Module module, std::string_view code = {}) : Image(ptx::link(std::move(module)), code) {}

  const ptx::Module& module() const { return module_; }
  const ptx::DebugInfo& debug() const { return debug_; }
  /// What kernels read from each byte of memory, or of a variable, that nothing wrote. What may be a struct's
  /// padding always reads as kPoison.
  u8 poison() const { return poison_; }
  bool is_optimised() const { return !module_.sections.contains(".debug_info"); }
  bool marks_variables() const { return marks_variables_; }
  const std::vector<AccessCheck>& checks() const { return checks_; }

  /// The global and constant variables, by slot.
  const std::vector<const ptx::Variable*>& globals() const { return globals_; }
  /// The address of a global or constant variable, or of a function.
  std::optional<Address> address_of(const std::string& symbol) const;
  ArrayLabel label_of(const ptx::Variable& variable) const;

  /// `index` is into the module's functions. Throws Unsupported if the kernel is too large to hold.
  const Program& program(std::size_t index);
  /// Every kernel and every line of device code, as they are before anything has run.
  const Unreached& all_code();

 private:
  ptx::Module module_;
  ptx::DebugInfo debug_;
  u8 poison_;
  bool marks_variables_;
  std::vector<AccessCheck> checks_;
  std::vector<const ptx::Variable*> globals_;
  std::map<std::string, Address> addresses_;
  std::map<std::size_t, Program> programs_;
  std::optional<Unreached> all_code_;
};

}  // namespace gridmark::sim
