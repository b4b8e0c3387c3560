// `repro` exports this header too; see element_type.h.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>

#include "lab/arguments.h"
#include "labs/oracle.h"

namespace gridmark {

/// A copy of one array for a call of the oracle, which may use it as doubles or, if it holds integers, in its own type.
/// Margins at both ends show an oracle that writes outside it.
class OracleView {
 public:
  /// With no `contents`, the elements are zero, and take no memory until the oracle touches them.
  OracleView(ElementType type, std::size_t count, const Array* contents)
      : type_(type), count_(count), doubles_(count * sizeof(double)), own_(count * bytes_of(type)) {
    if (contents == nullptr || contents->bytes.empty()) return;
    contents->visit([&](const auto* elements) { std::copy_n(elements, count, doubles()); });
    if (!is_integer(type)) return;
    const Array integers = contents->type == type ? *contents : Array::of(type, doubles(), count);
    std::copy(integers.bytes.begin(), integers.bytes.end(), own_.data());
  }

  void describe(oracle::Argument& argument) {
    argument.data = doubles();
    argument.size = static_cast<long>(count_);
    argument.integers = own_.data();
    argument.integer_bytes = is_integer(type_) ? bytes_of(type_) : 0;
    argument.is_signed = with_type(type_, [](auto zero) { return std::is_signed_v<decltype(zero)>; });
    argument.is_used_as_integers = &is_used_as_integers_;
  }

  bool is_overrun() const { return doubles_.is_overrun() || own_.is_overrun(); }
  /// What the oracle left. It holds doubles unless the oracle asked for integers.
  Array contents() const {
    return is_used_as_integers_ ? in_own_type() : Array::of(ElementType::float64, doubles(), count_);
  }
  Array in_own_type() const {
    if (!is_used_as_integers_) return Array::of(type_, doubles(), count_);
    Array array;
    array.type = type_;
    array.bytes.assign(own_.data(), own_.data() + count_ * bytes_of(type_));
    return array;
  }

 private:
  class Buffer {
   public:
    explicit Buffer(std::size_t bytes)
        : bytes_(bytes), block_(static_cast<std::byte*>(std::calloc(bytes + 2 * kMargin, 1)), std::free) {
      if (!block_) throw std::bad_alloc();
      for (std::byte* margin : {block_.get(), data() + bytes}) std::fill_n(margin, kMargin, kPoisonByte);
    }
    std::byte* data() const { return block_.get() + kMargin; }
    bool is_overrun() const {
      const auto is_intact = [](const std::byte* margin) {
        return std::count(margin, margin + kMargin, kPoisonByte) == kMargin;
      };
      return !is_intact(block_.get()) || !is_intact(data() + bytes_);
    }

   private:
    static constexpr std::ptrdiff_t kMargin = 512;
    std::size_t bytes_;
    std::unique_ptr<std::byte, void (*)(void*)> block_;
  };

  double* doubles() const { return reinterpret_cast<double*>(doubles_.data()); }

  ElementType type_;
  std::size_t count_;
  Buffer doubles_, own_;
  bool is_used_as_integers_ = false;
};

}  // namespace gridmark
