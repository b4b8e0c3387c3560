#include "cuda/sim/decode/subscript_match.h"

#include <algorithm>

#include "cuda/sim/decode/register_use.h"

namespace gridmark::sim {
namespace {

using Subscript = std::pair<ptx::Operand, ptx::Type>;

struct Match {
  std::vector<SubscriptCheck> checks;  ///< for the arrays in which a subscript can be out of bounds
  bool is_outside = false;             ///< a constant subscript is
  u64 bytes = 0;                       ///< from the address to the end of what the path names
};

Subscript constant_subscript(s64 index) {
  return {{.kind = Kind::integer, .bits = static_cast<u64>(index)}, ptx::Type::s64};
}

/// `left` is what the subscripts leave of the address. It selects a part of what the path names.
std::optional<Match> match_of(const ptx::PathLayout& layout, const std::vector<Subscript>& subscripts, s64 left) {
  if (static_cast<u64>(left) >= layout.bytes) return std::nullopt;
  Match match{.bytes = layout.bytes - left};
  auto first = subscripts.begin();
  for (const ptx::SourceArray& array : layout.arrays) {
    SubscriptCheck check{array, {first, first + std::ssize(array.extents)}};
    first += std::ssize(array.extents);
    bool is_needed = false;
    for (std::size_t axis = array.first_bounded_axis(); axis < array.extents.size(); ++axis) {
      const ptx::Operand& index = check.subscripts[axis].first;
      const bool is_outside = index.kind == Kind::integer && index.bits >= array.extents[axis];
      match.is_outside = match.is_outside || is_outside;
      is_needed = is_needed || is_outside || index.kind == Kind::reg;
    }
    if (is_needed) match.checks.push_back(std::move(check));
  }
  return match;
}

/// Gives each axis its term, or its share of a constant.
std::optional<Match> match_sum(const AddressSum& sum, const ptx::PathLayout& layout) {
  std::vector<Subscript> subscripts;
  s64 constant = sum.constant - static_cast<s64>(layout.offset);
  auto term = sum.terms.begin();
  for (const ptx::PathLayout::Axis& axis : layout.axes) {
    if (term != sum.terms.end() && term->stride == axis.stride && constant == 0) {
      subscripts.emplace_back(term->index, term->type);
      constant = term++->constant;
    } else {
      const auto step = static_cast<s64>(axis.stride);
      const s64 index = constant / step - (constant % step < 0 ? 1 : 0);
      subscripts.push_back(constant_subscript(index));
      constant -= index * step;
    }
    constant -= static_cast<s64>(axis.offset);
  }
  return term == sum.terms.end() ? match_of(layout, subscripts, constant) : std::nullopt;
}

/// Takes the constant subscripts from the text, since the sum is the same for `tile[0][8]` as for `tile[1][0]`.
std::optional<Match> match_text(const AddressSum& sum, const ptx::PathLayout& layout) {
  std::vector<Subscript> subscripts;
  u64 constant = sum.constant - layout.offset;
  auto term = sum.terms.begin();
  for (const ptx::PathLayout::Axis& axis : layout.axes) {
    if (axis.value) {
      subscripts.push_back(constant_subscript(*axis.value));
      constant -= *axis.value * axis.stride;
    } else if (term != sum.terms.end() && term->stride == axis.stride && constant == 0) {
      subscripts.emplace_back(term->index, term->type);
      constant = term++->constant;
    } else {
      return std::nullopt;
    }
    constant -= axis.offset;
  }
  return term == sum.terms.end() ? match_of(layout, subscripts, static_cast<s64>(constant)) : std::nullopt;
}

bool is_same_check(const SubscriptCheck& a, const SubscriptCheck& b) {
  const auto same_index = [](const Subscript& x, const Subscript& y) {
    return x.first.kind == y.first.kind && x.first.index == y.first.index && x.first.bits == y.first.bits;
  };
  return a.array.extents == b.array.extents && a.array.has_open_end == b.array.has_open_end &&
         std::ranges::equal(a.subscripts, b.subscripts, same_index);
}

}  // namespace

bool is_within_bounds(const AddressSum& sum, const ptx::PathLayout& layout) {
  const std::optional<Match> match = match_sum(sum, layout);
  return match && !match->is_outside;
}

std::vector<SubscriptCheck> subscript_checks_for(const AddressSum& sum, const std::vector<ptx::PathLayout>& layouts,
                                                 u32 width) {
  std::vector<Match> inside, outside;
  for (const ptx::PathLayout& layout : layouts) {
    std::optional<Match> match = match_text(sum, layout);
    if (!match) {
      match = match_sum(sum, layout);
      // A reference to a scalar leaves no trace in the PTX, so a constant address need not be that of any path.
      if (match && match->is_outside && sum.terms.empty()) continue;
    }
    if (match) (match->is_outside ? outside : inside).push_back(std::move(*match));
  }
  const std::vector<Match>& matches = inside.empty() ? outside : inside;
  // A wider access is through a cast.
  if (std::ranges::none_of(matches, [&](const Match& match) { return width <= match.bytes; })) return {};
  const auto agrees = [&](const Match& match) {
    return std::ranges::equal(match.checks, matches[0].checks, is_same_check);
  };
  return std::ranges::all_of(matches, agrees) ? matches[0].checks : std::vector<SubscriptCheck>();
}

}  // namespace gridmark::sim
