// A subscript that leaves its row shows only in how an address was computed. An analysis of the PTX finds the
// accesses that have subscripts, and a check is put before each of them, so other accesses cost nothing more.
#pragma once

#include "cuda/ptx/debug_info.h"
#include "cuda/sim/observer.h"

namespace gridmark::ptx {
class SourceCode;
}  // namespace gridmark::ptx

namespace gridmark::sim {

class Decoder;

/// That each subscript of an array stays within its own extent.
struct SubscriptCheck {
  ptx::SourceArray array;
  std::vector<std::pair<ptx::Operand, ptx::Type>> subscripts;  ///< one for each axis
};

struct AccessCheck {
  u32 instruction;  ///< the index of the access in its function, before any check is inserted
  ptx::Operand address;
  u32 width;
  bool writes;
  SubscriptCheck rule;
};

/// The opcode of an inserted check. Its operands are the address, the registers that it reads, and last its index in
/// Image::checks. No PTX can spell it.
constexpr std::string_view kCheckOpcode = "<check>";

/// For code compiled with -G, which keeps the arithmetic of each subscript apart.
std::vector<AccessCheck> find_subscript_checks(const ptx::Function& function, const ptx::Module& module,
                                               const ptx::DebugInfo& debug, const ptx::SourceCode& source);

/// Inserts an instruction for each of `checks`, which are in the order of the code, and appends them to `table`.
void insert_checks(ptx::Function& function, std::vector<AccessCheck> checks, std::vector<AccessCheck>& table);

void emit_check(Decoder& decoder);

}  // namespace gridmark::sim
