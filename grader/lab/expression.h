// `repro` exports this header too; see element_type.h.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace gridmark {

/// A value for each argument of a function, in order. Only those of the scalars that a case sets are used.
using Values = std::vector<double>;

/// A number that depends on a function's integer arguments, such as `rows + 1`.
struct Expression {
  enum class Operation : std::uint8_t { constant, argument, add, subtract, multiply, divide, remainder, least, most };
  struct Term {
    Operation operation;
    double constant = 0;
    std::size_t argument = 0;
  };

  Expression(double constant = 0) : terms{{Operation::constant, constant}} {}
  static Expression of_argument(std::size_t argument) {
    Expression expression;
    expression.terms = {{Operation::argument, 0, argument}};
    return expression;
  }

  std::vector<Term> terms;  ///< in postfix order

  /// Division drops the remainder, as in C++. A division by zero gives infinity or NaN.
  double at(const Values& values) const {
    std::vector<double> stack;
    for (const auto& [operation, constant, argument] : terms) {
      if (operation == Operation::constant || operation == Operation::argument) {
        stack.push_back(operation == Operation::constant ? constant : values[argument]);
        continue;
      }
      const double right = stack.back();
      stack.pop_back();
      stack.back() = apply(operation, stack.back(), right);
    }
    return stack.back();
  }

  bool uses(std::size_t argument) const {
    return std::any_of(terms.begin(), terms.end(), [&](const Term& term) {
      return term.operation == Operation::argument && term.argument == argument;
    });
  }

 private:
  static double apply(Operation operation, double left, double right) {
    switch (operation) {
      case Operation::add: return left + right;
      case Operation::subtract: return left - right;
      case Operation::multiply: return left * right;
      case Operation::divide: return std::trunc(left / right);
      case Operation::remainder: return std::fmod(left, right);
      case Operation::least: return std::min(left, right);
      default: return std::max(left, right);
    }
  }
};

struct Range {
  Expression low, high;
};

}  // namespace gridmark
