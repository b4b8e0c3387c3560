// Decides which path of the source an address is for, and which of its parts is each subscript.
#pragma once

#include "cuda/ptx/path_layout.h"
#include "cuda/sim/decode/access_checks.h"

namespace gridmark::sim {

/// `index * stride`, and the constant that is added after it.
struct Term {
  ptx::Operand index;
  ptx::Type type = ptx::Type::s64;
  u64 stride = 1;
  s64 constant = 0;
};

/// An address as `root + constant + terms`.
struct AddressSum {
  ptx::Operand root;
  s64 constant = 0;
  std::vector<Term> terms;
};

/// Whether the sum has this layout, with each constant subscript inside its extent.
bool is_within_bounds(const AddressSum& sum, const ptx::PathLayout& layout);

/// The checks for an access of `width` bytes that has one of these layouts. There are none if that leaves a doubt.
std::vector<SubscriptCheck> subscript_checks_for(const AddressSum& sum, const std::vector<ptx::PathLayout>& layouts,
                                                 u32 width);

}  // namespace gridmark::sim
