// The products of tensor cores: `mma`, and `wmma.mma`.
#include "cuda/sim/isa/families.h"
#include "cuda/sim/isa/fragment.h"

namespace gridmark::sim {
namespace {

/// `mma` has a first factor of one block, or of two or four if it has 16 rows.
bool is_mma_shape(MatrixShape shape, Element factor) {
  const u32 bits = bits_of(factor), line_bits = shape.k * bits;
  if (shape.n != 8 || shape.m > 16 || factor == Element::s32 || factor == Element::f32) return false;
  if (factor == Element::f64) return shape.m == 8 && shape.k == 4;
  return shape.m == 8 ? !is_float(factor) && line_bits == 128 : line_bits == 128 || line_bits == 256;
}

bool types_agree(const MatrixProduct& p) {
  const auto accumulates = [&](Element sum) {
    if (!is_float(p.a)) return sum == Element::s32;
    return p.a == Element::f64 ? sum == p.a : sum == Element::f32 || (sum == Element::f16 && p.a == sum);
  };
  return (is_float(p.a) ? p.b == p.a : bits_of(p.b) == bits_of(p.a)) && accumulates(p.c) && accumulates(p.d);
}

MatrixProduct take_product(Decoder& d, MatrixShape shape) {
  const bool is_wmma = d.opcode() == "wmma";
  std::vector<Element> types = take_elements(d);
  if (is_wmma && types.size() == 2) types = {types[0], Element::f16, Element::f16, types[1]};
  d.require(types.size() == 4);
  MatrixProduct p{shape.m, shape.n, shape.k, types[1], types[2], types[3], types[0], shape.k};
  d.require(types_agree(p) && (is_wmma ? is_wmma_shape(shape, p.a) : is_mma_shape(shape, p.a)));
  // The layouts say how the factors lay in memory, which makes no difference to their fragments.
  const int first_layout = d.take_one_of({"row", "col"}), second_layout = d.take_one_of({"row", "col"});
  d.require(is_wmma ? second_layout >= 0 : first_layout == 0 && second_layout == 1);

  if (is_wmma && p.a == Element::tf32) p.group = shape.k / 2;
  if (p.a == Element::f64) p.rounding = static_cast<Rounding>(std::max(d.take_one_of({"rn", "rz", "rm", "rp"}), 0));
  p.saturates = !is_float(p.a) && d.take("satfinite");
  if (p.a == Element::b1) {
    p.counts_differences = d.take("xor");
    d.require((p.counts_differences || d.take("and")) && d.take("popc"));
  }
  return p;
}

/// A fragment, and the registers that hold it.
struct HeldFragment {
  Fragment fragment;
  std::vector<Value> registers;

  Matrix read(const Warp& warp) const { return fragment.read(warp, registers); }
};

void multiply_matrices(Decoder& d) {
  d.require(d.take("sync") && d.take("aligned") && d.operand_count() == 4);
  const MatrixShape shape = take_shape(d);
  MatrixProduct product = take_product(d, shape);
  const auto source = [&](std::size_t operand, MatrixRole role, Element element) {
    const Fragment fragment(role, shape, element);
    return HeldFragment{fragment, fragment_sources(d, operand, fragment)};
  };
  HeldFragment a = source(1, MatrixRole::a, product.a), b = source(2, MatrixRole::b, product.b);
  const HeldFragment c = source(3, MatrixRole::accumulator, product.c);
  const Fragment result(MatrixRole::accumulator, shape, product.d);
  if (!result.lines_are_rows) {
    std::swap(a, b);
    std::swap(product.a, product.b);
    std::swap(product.m, product.n);
  }
  // It counts towards the limit of work as the instructions that would do its multiplications one by one.
  const u64 cost = u64{shape.m} * shape.n * shape.k / kLanes;
  d.note_tensor_multiplications(cost);
  Instruction& instruction =
      d.emit_action([=, targets = fragment_targets(d, 0, result), line = d.line](Warp& warp, Mask active) {
        check_whole_warp(warp, active, line);
        warp.machine().executed += cost;
        Matrix sums = c.read(warp);
        product.apply(a.read(warp), b.read(warp), sums);
        result.write(warp, targets, sums, active);
      });
  wait_for_whole_warp(d, instruction, Flow::collective);
}

void warp_matrix_operation(Decoder& d) { d.take("mma") ? multiply_matrices(d) : decode_fragment_access(d); }

}  // namespace

const DecodeTable kMatrixProductOpcodes{{"mma", multiply_matrices}, {"wmma", warp_matrix_operation}};

}  // namespace gridmark::sim
