#include "judge/causes/polynomial.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace gridmark::causes {

Symbol built_in(Symbol::Kind kind, std::size_t axis) {
  constexpr std::array kNames{"threadIdx", "blockIdx", "blockDim", "gridDim"};
  return {kind, axis, fmt::format("{}.{}", kNames.at(static_cast<std::size_t>(kind)), "xyz"[axis])};
}

void Polynomial::add(const Product& product, std::int64_t coefficient) {
  std::int64_t& sum = terms_[product];
  __builtin_add_overflow(sum, coefficient, &sum);
  if (sum == 0) terms_.erase(product);
}

std::int64_t Polynomial::coefficient(const Product& product) const {
  const auto term = terms_.find(product);
  return term != terms_.end() ? term->second : 0;
}

std::optional<std::int64_t> Polynomial::constant() const {
  return *this == offset() ? std::optional(offset()) : std::nullopt;
}

bool Polynomial::is_small() const {
  return terms_.size() <= 24 && std::ranges::all_of(terms_, [](const auto& term) {
           return term.first.size() <= 5 && term.second >= INT32_MIN && term.second <= INT32_MAX;
         });
}

bool Polynomial::has(const Symbol& symbol) const {
  return has_any([&](const Symbol& own) { return own == symbol; });
}

bool Polynomial::has(Symbol::Kind kind) const {
  return has_any([&](const Symbol& own) { return own.kind == kind; });
}

bool Polynomial::has_any(const std::function<bool(const Symbol&)>& fits) const {
  return std::ranges::any_of(terms_, [&](const auto& term) { return std::ranges::any_of(term.first, fits); });
}

Polynomial Polynomial::part(const std::function<bool(const Symbol&)>& fits) const {
  Polynomial chosen = *this;
  std::erase_if(chosen.terms_, [&](const auto& term) { return std::ranges::none_of(term.first, fits); });
  return chosen;
}

Polynomial Polynomial::varying() const {
  return part([](const Symbol& symbol) { return symbol.kind != Symbol::Kind::argument; });
}

Polynomial Polynomial::substituted(const Symbol& symbol, const Polynomial& value) const {
  Polynomial result;
  for (const auto& [product, coefficient] : terms_) {
    Polynomial term = coefficient;
    for (const Symbol& factor : product) term = term * (factor == symbol ? value : Polynomial(factor));
    result = result + term;
  }
  return result;
}

std::string Polynomial::text() const {
  std::string text;
  for (const bool is_positive : {true, false}) {
    for (auto term = terms_.rbegin(); term != terms_.rend(); ++term) {
      const auto& [product, coefficient] = *term;
      if ((coefficient > 0) != is_positive) continue;
      text += is_positive ? (text.empty() ? "" : " + ") : (text.empty() ? "-" : " - ");
      std::string factors = std::abs(coefficient) != 1 || product.empty() ? std::to_string(std::abs(coefficient)) : "";
      for (const Symbol& symbol : product) factors += (factors.empty() ? "" : " * ") + symbol.name;
      text += factors;
    }
  }
  return text.empty() ? "0" : text;
}

Polynomial Polynomial::operator+(const Polynomial& other) const {
  Polynomial sum = *this;
  for (const auto& [product, coefficient] : other.terms_) sum.add(product, coefficient);
  return sum;
}

Polynomial Polynomial::operator*(const Polynomial& other) const {
  Polynomial result;
  for (const auto& [left, left_coefficient] : terms_) {
    for (const auto& [right, right_coefficient] : other.terms_) {
      Product product;
      std::ranges::merge(left, right, std::back_inserter(product));
      std::int64_t coefficient = 0;
      __builtin_mul_overflow(left_coefficient, right_coefficient, &coefficient);
      result.add(product, coefficient);
    }
  }
  return result;
}

}  // namespace gridmark::causes
