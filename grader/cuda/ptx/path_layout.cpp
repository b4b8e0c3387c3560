#include "cuda/ptx/path_layout.h"

#include <utility>

namespace gridmark::ptx {
namespace {

using dwarf::Tag;

constexpr int kMostAliases = 32;
constexpr int kMostScopes = 256;

/// The type behind any typedefs and qualifiers. It has no tag if it is unknown.
const dwarf::Entry& plain_type(const dwarf::Entries& entries, std::uint64_t type) {
  static const dwarf::Entry unknown;
  for (int depth = 0; depth < kMostAliases && entries.contains(type); ++depth) {
    const dwarf::Entry& entry = entries.at(type);
    if (entry.tag != Tag::kTypedef && entry.tag != Tag::kConst && entry.tag != Tag::kVolatile &&
        entry.tag != Tag::kRestrict)
      return entry;
    type = entry.type;
  }
  return unknown;
}

bool is_reference(const dwarf::Entry& type) { return type.tag == Tag::kReference || type.tag == Tag::kMovingReference; }
bool is_address(const dwarf::Entry& type) { return type.tag == Tag::kPointer || is_reference(type); }

/// Takes the extents off a type, and returns the type of its elements.
std::uint64_t element_type(const dwarf::Entries& entries, std::uint64_t type, std::vector<std::uint64_t>& extents) {
  for (int depth = 0; depth < kMostAliases && plain_type(entries, type).tag == Tag::kArray; ++depth) {
    const dwarf::Entry& array = plain_type(entries, type);
    extents.insert(extents.end(), array.extents.begin(), array.extents.end());
    type = array.type;
  }
  return type;
}

std::uint64_t bytes_of(const dwarf::Entry& type) { return is_address(type) ? 8 : type.byte_size; }

struct FoundMember {
  std::uint64_t type = 0, offset = 0;
  bool is_last = true;
};

/// Looks in base classes and unnamed members too, the nearest first.
std::optional<FoundMember> find_member(const dwarf::Entries& entries, std::uint64_t type, std::string_view name) {
  std::vector<FoundMember> scopes{{type}};
  for (std::size_t i = 0; i < scopes.size() && i < kMostScopes; ++i) {
    const dwarf::Entry& scope = plain_type(entries, scopes[i].type);
    for (const std::uint64_t at : scope.members) {
      const dwarf::Entry& member = entries.at(at);
      const FoundMember found{member.type, scopes[i].offset + member.offset,
                              scope.tag == Tag::kUnion || at == scope.members.back()};
      if (member.name == name) return found;
      if (member.name.empty() || member.name.starts_with("__")) scopes.push_back(found);
    }
  }
  return std::nullopt;
}

/// Takes a subscript for each of the array's extents off the path.
bool add_array(const dwarf::Entries& entries, SourceArray array, PathRest& path, PathLayout& layout) {
  const std::size_t rank = array.extents.size();
  if (path.steps.size() < rank) return false;
  const std::size_t first = layout.axes.size();
  layout.axes.resize(first + rank);
  std::uint64_t stride = bytes_of(plain_type(entries, path.type));
  for (std::size_t axis = rank; axis-- > 0; stride *= array.extents[axis]) {
    const AccessPath::Step& step = path.steps[axis];
    const bool dereferences = step.text == AccessPath::kDereference;
    if (stride == 0 || stride > INT32_MAX || !(dereferences || step.text == AccessPath::kSubscript)) return false;
    layout.axes[first + axis] = {.stride = stride, .value = dereferences ? 0 : step.value};
    if (path.is_implied) layout.axes[first + axis].value.reset();
  }
  path.steps = path.steps.subspan(rank);
  layout.arrays.push_back(std::move(array));
  return true;
}

/// `array` has the extents that come before those of the path's type, and says whether the first of all is open.
std::optional<PathLayout> follow(const dwarf::Entries& entries, PathRest path, SourceArray array) {
  PathLayout layout;
  for (bool is_last_member = false;; path.steps = path.steps.subspan(1)) {
    path.type = element_type(entries, path.type, array.extents);
    if (!array.extents.empty()) {
      array.name = path.name;
      // A struct may end in an array of one element that stands for a longer one.
      if (array.extents[0] == 0 || (array.extents[0] == 1 && is_last_member)) array.has_open_end = true;
      if (!add_array(entries, std::exchange(array, {}), path, layout)) return std::nullopt;
    }
    const dwarf::Entry& type = plain_type(entries, path.type);
    layout.bytes = bytes_of(type);
    // An address is taken of what the path ends at, which may lie behind a pointer.
    if (is_address(type) && (is_reference(type) || !path.steps.empty() || !path.escapes)) {
      layout.rest = path;
      return layout;
    }
    if (path.steps.empty() || path.steps[0].text == AccessPath::kCall || path.steps[0].text == AccessPath::kSubscript)
      return path.escapes || layout.bytes == 0 ? std::nullopt : std::optional(layout);
    const std::optional<FoundMember> member = find_member(entries, path.type, path.steps[0].text);
    if (!member) return std::nullopt;
    (layout.axes.empty() ? layout.offset : layout.axes.back().offset) += member->offset;
    path.type = member->type;
    path.name = path.steps[0].text;
    is_last_member = member->is_last;
    array.has_open_end = false;
  }
}

}  // namespace

bool is_at_address(const dwarf::Entries& entries, const PathRest& path) {
  return is_address(plain_type(entries, path.type));
}

std::optional<PathRest> start_at(const dwarf::Entries& entries, const SourceVariable& variable,
                                 const AccessPath& path) {
  const std::span steps(path.steps);
  if (steps[0].text == variable.name) return PathRest{variable.type, steps[0].text, steps.subspan(1), path.escapes};
  if (variable.name != "this" || !find_member(entries, plain_type(entries, variable.type).type, steps[0].text))
    return std::nullopt;
  return PathRest{variable.type, variable.name, steps, path.escapes, true};
}

std::optional<PathLayout> layout_within(const dwarf::Entries& entries, PathRest path) {
  return follow(entries, path, {.has_open_end = true});
}

std::optional<PathLayout> layout_behind(const dwarf::Entries& entries, PathRest path) {
  const dwarf::Entry& address = plain_type(entries, path.type);
  const bool is_subscripted = !is_reference(address) && !(path.is_implied && path.name == "this");
  path.type = address.type;
  return follow(entries, path, is_subscripted ? SourceArray{.extents = {0}} : SourceArray());
}

}  // namespace gridmark::ptx
