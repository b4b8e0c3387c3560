// Follows an AccessPath through the types of the debug data, to learn how its address is made up.
#pragma once

#include "cuda/ptx/access_path.h"
#include "cuda/ptx/debug_info.h"

namespace gridmark::ptx {

/// What is left of a path, at an object of this type.
struct PathRest {
  std::uint64_t type = 0;
  std::string_view name;  ///< of the variable or the member
  std::span<const AccessPath::Step> steps;
  bool escapes = false;
  bool is_implied = false;  ///< the source leaves out `this`, so the path may be a member's declaration
};

/// The part of a path that stays within one object: `offset + index * stride + offset + ...`.
struct PathLayout {
  struct Axis {
    std::uint64_t stride = 0;
    std::uint64_t offset = 0;  ///< of the members between this subscript and the next
    std::optional<std::int32_t> value;
  };

  std::uint64_t offset = 0;
  std::vector<Axis> axes;
  std::vector<SourceArray> arrays;  ///< their extents are those of the axes, in order
  std::uint64_t bytes = 0;          ///< of what it ends at
  std::optional<PathRest> rest;     ///< if that is a pointer or a reference
};

/// Where the path starts, if it starts at this variable. The name of a member starts at `this`.
std::optional<PathRest> start_at(const dwarf::Entries& entries, const SourceVariable& variable, const AccessPath& path);

/// These return nothing if the path makes a pointer with which any part of the object may be reached, or is not
/// understood. The second is for the object that a pointer or a reference leads to.
std::optional<PathLayout> layout_within(const dwarf::Entries& entries, PathRest path);
std::optional<PathLayout> layout_behind(const dwarf::Entries& entries, PathRest path);

/// Whether the path is at a pointer or a reference.
bool is_at_address(const dwarf::Entries& entries, const PathRest& path);

}  // namespace gridmark::ptx
