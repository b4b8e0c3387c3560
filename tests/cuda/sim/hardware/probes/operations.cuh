// Table-driven probes. Each macro below defines a kernel and lists it; run_operations() runs the list in order.
//
// A kernel runs as one block with a thread per row of its table. Thread `t` sees its row as `a`, `b` and `c`, and its
// result, which is in global memory and starts as zero, as `r`. The line is labelled "<label> on <table>", and a
// table's columns are printed before its first use, so word i of a result belongs to word i of the inputs.
#pragma once

#include <functional>
#include <initializer_list>
#include <set>
#include <type_traits>

#include "probe.cuh"

// Bit patterns. An operand narrower than 64 bits takes the low ones.
using Column = std::vector<u64>;

// One to three columns of equal length.
using Table = std::vector<Column>;

template <class T>
Column column_of(std::initializer_list<T> values) {
  Column column;
  for (const T value : values) column.push_back(to_bits(value));
  return column;
}

inline Column operator+(Column left, const Column& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

inline Table operator+(Table top, const Table& bottom) {
  for (size_t i = 0; i < top.size(); ++i) top[i] = top[i] + bottom[i];
  return top;
}

// Every combination, the last column changing fastest.
inline Table product(const std::vector<Column>& factors) {
  size_t rows = 1;
  for (const Column& factor : factors) rows *= factor.size();
  Table table;
  size_t period = rows;
  for (const Column& factor : factors) {
    period /= factor.size();
    Column& column = table.emplace_back();
    for (size_t row = 0; row < rows; ++row) column.push_back(factor[row / period % factor.size()]);
  }
  return table;
}

inline Table random_bits(size_t columns, size_t rows, int bits) {
  Random random(rows * 64 + bits);
  Table table(columns, Column(rows));
  for (Column& column : table) {
    for (u64& value : column) value = random.next() >> (64 - bits);
  }
  return table;
}

// Of either sign, with full significands and magnitudes in [1/4, 4).
template <class T>
Table random_reals(size_t columns, size_t rows) {
  constexpr int kBits = sizeof(T) * 8;
  constexpr int kFractionBits = kBits == 32 ? 23 : 52;
  Table table = random_bits(columns, rows, kBits);
  for (Column& column : table) {
    for (u64& value : column) {
      value = (value & (1ull << (kBits - 1) | ((4ull << kFractionBits) - 1))) + to_bits(T(0.25));
    }
  }
  return table;
}

template <class T>
std::vector<T> operands(const Table& table, size_t column) {
  std::vector<T> values(table[0].size());
  if (column < table.size()) {
    for (size_t row = 0; row < values.size(); ++row) values[row] = from_bits<T>(table[column][row]);
  }
  return values;
}

struct Operation {
  std::string label;
  std::string table_name;
  const Table* table;
  std::function<void(const std::string& label)> run;
};

inline std::vector<Operation>& operations() {
  static std::vector<Operation> list;
  return list;
}

template <class R, class A, class B, class C>
bool list_operation(const char* name, double tolerance, const char* table_name, const Table& table,
                    void (*kernel)(R*, const A*, const B*, const C*)) {
  const auto run = [&table, tolerance, kernel](const std::string& label) {
    const size_t rows = table[0].size();
    const Buffer<A> a(operands<A>(table, 0));
    const Buffer<B> b(operands<B>(table, 1));
    const Buffer<C> c(operands<C>(table, 2));
    const Buffer<R> out(rows);
    kernel<<<1, rows>>>(out.get(), a.get(), b.get(), c.get());
    finish_launch(label);
    if constexpr (std::is_floating_point_v<R>) {
      if (tolerance > 0) return print_approximate(label, tolerance, out.read());
    }
    print_exact(label, out.read());
  };
  operations().push_back({name, table_name, &table, run});
  return true;
}

inline void run_operations() {
  std::set<const Table*> shown;
  for (const Operation& operation : operations()) {
    if (shown.insert(operation.table).second) {
      for (size_t i = 0; i < operation.table->size(); ++i) {
        print_exact("input " + operation.table_name + "." + "abc"[i], (*operation.table)[i]);
      }
    }
    operation.run(operation.label + " on " + operation.table_name);
  }
}

#define OPERATION(...) OPERATION_NUMBERED(__COUNTER__, __VA_ARGS__)
#define OPERATION_NUMBERED(...) OPERATION_DEFINITION(__VA_ARGS__)
#define OPERATION_DEFINITION(id, label, tolerance, table, R, A, B, C, ...)            \
  __global__ void operation_##id(R* results, const A* as, const B* bs, const C* cs) { \
    const u32 t = threadIdx.x;                                                        \
    [[maybe_unused]] A a = as[t];                                                     \
    [[maybe_unused]] B b = bs[t];                                                     \
    [[maybe_unused]] C c = cs[t];                                                     \
    [[maybe_unused]] R& r = results[t];                                               \
    __VA_ARGS__;                                                                      \
  }                                                                                   \
  const bool listed_##id = list_operation(label, tolerance, #table, table, operation_##id)

// Statements that set `r`, of type R, from operands of type T.
#define STATEMENTS(label, table, R, T, ...) OPERATION(label, 0, table, R, T, T, T, __VA_ARGS__)

// An expression that is its own label.
#define EXACT(table, R, T, ...) OPERATION(#__VA_ARGS__, 0, table, R, T, T, T, r = (__VA_ARGS__))
#define APPROXIMATE(tolerance, table, T, ...) OPERATION(#__VA_ARGS__, tolerance, table, T, T, T, T, r = (__VA_ARGS__))

// Inline PTX. Types are given by their constraint letters, the result's first.
using Register_h = u16;
using Register_r = u32;
using Register_l = u64;
using Register_f = float;
using Register_d = double;

// `text` names the result as %0 and the operands as %1, %2 and %3.
#define PTX_TEXT(label, tolerance, table, R, A, B, C, text)                                  \
  OPERATION(label, tolerance, table, Register_##R, Register_##A, Register_##B, Register_##C, \
            asm volatile(text                                                                \
                         : "=" #R(r)                                                         \
                         : #A(a), #B(b), #C(c)))
#define PTX1(opcode, table, R, A) PTX_TEXT(opcode, 0, table, R, A, A, A, opcode " %0, %1;")
#define PTX2(opcode, table, R, A, B) PTX_TEXT(opcode, 0, table, R, A, B, B, opcode " %0, %1, %2;")
#define PTX3(opcode, table, R, A, B, C) PTX_TEXT(opcode, 0, table, R, A, B, C, opcode " %0, %1, %2, %3;")
#define PTX1_APPROXIMATE(opcode, tolerance, table, T) PTX_TEXT(opcode, tolerance, table, T, T, T, T, opcode " %0, %1;")
#define PTX2_APPROXIMATE(opcode, tolerance, table, T) \
  PTX_TEXT(opcode, tolerance, table, T, T, T, T, opcode " %0, %1, %2;")

// An instruction whose result is a predicate, printed as 0 or 1.
#define PTX_PREDICATE(opcode, table, T, sources) \
  PTX_TEXT(opcode, 0, table, r, T, T, T, "{ .reg .pred p; " opcode " p, " sources "; selp.u32 %0, 1, 0, p; }")
#define PTX_COMPARE(opcode, table, T) PTX_PREDICATE(opcode, table, T, "%1, %2")
