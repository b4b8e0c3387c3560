#include "cuda/ptx/value_type.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <span>

namespace gridmark::ptx {
namespace {

constexpr std::size_t kMostParts = 4096, kMostPointeeParts = 16;
constexpr int kDeepestNesting = 32;

/// DWARF's numbers for the encodings of base types.
enum Encoding : std::uint8_t { kBoolean = 2, kReal = 4, kUnsignedInteger = 7, kUnsignedLetter = 8 };

bool is_alias(const dwarf::Entry& type) {
  return type.tag == dwarf::kTypedef || type.tag == dwarf::kConst || type.tag == dwarf::kVolatile ||
         type.tag == dwarf::kRestrict;
}

/// Nothing for a type that is not a number.
std::optional<ScalarKind> scalar_kind(const dwarf::Entry& type) {
  if (!std::has_single_bit(type.byte_size) || type.byte_size > sizeof(std::uint64_t)) return std::nullopt;
  if (type.tag == dwarf::kEnumeration) return ScalarKind::signed_integer;
  if (type.byte_size == 2 && type.name == "__half") return ScalarKind::half;
  if (type.byte_size == 2 && type.name == "__nv_bfloat16") return ScalarKind::bfloat16;
  if (type.tag != dwarf::kBaseType) return std::nullopt;
  switch (type.encoding) {
    case kBoolean: return ScalarKind::boolean;
    case kReal: return type.byte_size == 2 ? ScalarKind::half : ScalarKind::real;
    case kUnsignedInteger:
    case kUnsignedLetter: return ScalarKind::unsigned_integer;
    default: return ScalarKind::signed_integer;
  }
}

/// Lists the parts of one type.
class PartList {
 public:
  PartList(const dwarf::Entries& entries, bool is_pointee)
      : entries_(entries), is_pointee_(is_pointee), visits_left_(8 * most_parts()) {}

  std::vector<ScalarPart> of(std::uint64_t type) && {
    add(type, "", 0, 0);
    return std::move(parts_);
  }

 private:
  std::size_t most_parts() const { return is_pointee_ ? kMostPointeeParts : kMostParts; }
  bool is_full() const { return parts_.size() >= most_parts() || visits_left_ == 0; }

  /// Returns the size of the type.
  std::uint64_t add(std::uint64_t key, const std::string& path, std::uint64_t offset, int depth) {
    const auto found = entries_.find(key);
    if (found == entries_.end() || depth > kDeepestNesting || is_full()) return 0;
    --visits_left_;
    const dwarf::Entry& type = found->second;
    if (is_alias(type)) return add(type.type, path, offset, depth + 1);
    if (type.tag == dwarf::kArray) return add_elements(type.type, type.extents, path, offset, depth + 1);
    if (type.tag == dwarf::kPointer) {
      parts_.push_back({path, offset, sizeof(std::uint64_t), ScalarKind::pointer});
      if (!is_pointee_) parts_.back().pointee = PartList(entries_, true).of(type.type);
      return sizeof(std::uint64_t);
    }
    if (const std::optional<ScalarKind> kind = scalar_kind(type)) {
      parts_.push_back({path, offset, type.byte_size, *kind, type.enumerators});
    } else if (type.tag == dwarf::kStruct || type.tag == dwarf::kClass) {
      for (const std::uint64_t member_key : type.members) {
        const dwarf::Entry& member = entries_.at(member_key);
        // nvcc makes a base class a member with a reserved name.
        const bool has_name = !member.name.empty() && !member.name.starts_with("__b_");
        add(member.type, has_name ? path + "." + member.name : path, offset + member.offset, depth + 1);
      }
    }
    return type.byte_size;
  }

  std::uint64_t add_elements(std::uint64_t element, std::span<const std::uint64_t> extents, const std::string& path,
                             std::uint64_t offset, int depth) {
    if (extents.empty()) return add(element, path, offset, depth);
    // An `extern __shared__` array has no extent, and counts as one element.
    std::uint64_t stride = 0;
    for (std::uint64_t i = 0; i < std::max<std::uint64_t>(extents[0], 1) && !is_full(); ++i) {
      stride =
          add_elements(element, extents.subspan(1), path + "[" + std::to_string(i) + "]", offset + i * stride, depth);
      if (stride == 0) break;
    }
    return stride * extents[0];
  }

  const dwarf::Entries& entries_;
  bool is_pointee_;
  std::size_t visits_left_;  ///< bounds the work on a type that has many members without parts
  std::vector<ScalarPart> parts_;
};

std::string type_name(const dwarf::Entries& entries, std::uint64_t key, int depth) {
  const auto found = entries.find(key);
  if (found == entries.end() || depth > kDeepestNesting) return "";
  const dwarf::Entry& type = found->second;
  // A mangled name, such as a template's, says nothing to a reader.
  if (!type.name.empty()) return type.name.starts_with("_Z") ? "" : type.name;
  const std::string inner = type_name(entries, type.type, depth + 1);
  if (inner.empty() || type.tag == dwarf::kArray) return "";
  if (type.tag == dwarf::kPointer) return inner + "*";
  return type.tag == dwarf::kConst && !inner.ends_with('*') ? "const " + inner : inner;
}

}  // namespace

ValueType read_value_type(const dwarf::Entries& entries, std::uint64_t type) {
  return {type_name(entries, type, 0), PartList(entries, false).of(type)};
}

}  // namespace gridmark::ptx
