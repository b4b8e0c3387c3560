#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gridmark::causes {

/// A value in a program that is not taken apart any further.
struct Symbol {
  enum class Kind : std::uint8_t {
    thread_index,
    block_index,
    block_size,
    grid_size,
    argument,  ///< a scalar of the lab's function
    variable,  ///< one whose value changes, such as a loop's counter
    opaque,    ///< a quotient, a value from memory, or anything else
  };

  Kind kind = Kind::opaque;
  std::size_t index = 0;  ///< the axis, the argument's place, or where the variable or the opaque value is in the text
  std::string name;

  bool is_position() const { return kind == Kind::thread_index || kind == Kind::block_index; }
  auto operator<=>(const Symbol&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// One of CUDA's built-in variables, such as threadIdx.x.
Symbol built_in(Symbol::Kind kind, std::size_t axis);

/// Symbols that are multiplied, in their order.
using Product = std::vector<Symbol>;

/// A sum of products with whole coefficients. Two indexes that are equal as polynomials are equal, however they are
/// written.
class Polynomial {
 public:
  Polynomial(std::int64_t constant = 0) { add({}, constant); }
  explicit Polynomial(const Symbol& symbol) { add({symbol}, 1); }

  void add(const Product& product, std::int64_t coefficient);
  const std::map<Product, std::int64_t>& terms() const { return terms_; }
  std::int64_t coefficient(const Product& product) const;
  std::int64_t offset() const { return coefficient({}); }
  /// Nothing if it has a symbol.
  std::optional<std::int64_t> constant() const;
  /// Whether it may be multiplied again without growing out of hand.
  bool is_small() const;

  bool has(const Symbol& symbol) const;
  bool has(Symbol::Kind kind) const;
  bool has_any(const std::function<bool(const Symbol&)>& fits) const;
  /// The terms that have a symbol which fits.
  Polynomial part(const std::function<bool(const Symbol&)>& fits) const;
  /// The terms with a symbol other than the lab's arguments, which are those that change during a case.
  Polynomial varying() const;
  Polynomial substituted(const Symbol& symbol, const Polynomial& value) const;

  /// "2 * n + 1"
  std::string text() const;

  Polynomial operator+(const Polynomial& other) const;
  Polynomial operator-(const Polynomial& other) const { return *this + other * -1; }
  Polynomial operator*(const Polynomial& other) const;
  bool operator==(const Polynomial&) const = default;

 private:
  std::map<Product, std::int64_t> terms_;
};

}  // namespace gridmark::causes
