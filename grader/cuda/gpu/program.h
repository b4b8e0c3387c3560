#pragma once

#include <map>
#include <span>

#include "cuda/compile/builder.h"
#include "cuda/gpu/context.h"
#include "cuda/ptx/module.h"

namespace gridmark::gpu {

/// A build's device code, loaded on the card.
class Program {
 public:
  /// Throws Unsupported if it has managed variables.
  Program(const Context& context, Build build);

  const Build& build() const { return build_; }
  const ptx::Module& module() const { return module_; }
  /// Whether its kernels can make the driver print.
  bool prints() const { return prints_; }

  KernelInfo kernel(std::size_t index) const { return kernels_.at(index).info; }
  Address variable(const std::string& symbol) const;
  void launch(const call::Launch& launch, std::span<std::byte> parameters, CUstream stream);
  /// Gives every variable the value that it was loaded with, on the default stream.
  void reset_variables() const;

 private:
  struct Kernel {
    CUfunction function = nullptr;
    KernelInfo info;
  };
  struct Variable {
    MemoryRange range;
    std::vector<std::byte> initial;  ///< empty for all zeros
  };

  Kernel load_kernel(const std::string& symbol) const;
  void remember(const ptx::Variable& variable);

  const Driver& driver_;
  Build build_;
  ptx::Module module_;
  bool prints_;
  Owned<CUmodule> loaded_;
  std::map<std::size_t, Kernel> kernels_;
  std::vector<Variable> variables_;
};

}  // namespace gridmark::gpu
