// Moves fragments between memory and registers: `wmma.load`, `wmma.store`, `ldmatrix`, `stmatrix` and `movmatrix`.
//
// Each makes the accesses that ptxas turns it into, so the checkers and counters see what a card does. All lanes arrive
// before any of those is made, and a load is over for all of them before any goes on.
#include <algorithm>

#include "cuda/sim/isa/families.h"
#include "cuda/sim/isa/fragment.h"

namespace gridmark::sim {
namespace {

/// One lane reads or writes this much of an 8 x 8 matrix in shared memory.
constexpr u32 kMatrixRowBytes = 16;
/// What each access counts towards the limit of work.
constexpr u64 kPieceCost = 4;

/// One access by the warp to part of a tile, which is a matrix as it lies in memory.
struct Piece {
  u32 width;
  Mask lanes = kAllLanes;
  Lanes<u32> lines{}, columns{};  ///< a column is counted in bytes
  Lanes<u32> places{};            ///< in the Matrix
};

template <u32 kWidth>
void copy_piece(const Access& access, const Piece& piece, Matrix& tile) {
  const std::byte* const bytes = access.region->bytes.data();
  for (const unsigned lane : lanes_of(access.lanes))
    std::memcpy(&tile[piece.places[lane]], bytes + access.offsets[lane], kWidth);
}

/// Reads the pieces of a tile. Only the whole of it shows whether unwritten bytes are a fault, so it keeps those back.
class TileReader {
 public:
  /// What a lane fails to read stays poison.
  TileReader() { tile.fill(std::byte{kPoison}); }

  Matrix tile;

  void read(const Warp& warp, const Piece& piece, const Lanes<Address>& addresses, const Request& request) {
    Access access;
    if (resolve_together(warp, addresses.data(), 0, request, request.lanes, access)) return take(piece, access);
    resolve_apart(warp, addresses, request, [&](const Access& part) { take(piece, part); });
  }

  /// Null if every byte held a value. Otherwise it has 1 for each byte that did, and other flags for the rest.
  const Matrix* written() const { return gaps_.empty() ? nullptr : &written_; }

  void report_gaps(Need need) {
    for (auto& [access, lanes] : gaps_) {
      access.need = need;
      report_unwritten(access, lanes);
    }
  }

 private:
  void take(const Piece& piece, const Access& access) {
    constexpr std::array kCopies{copy_piece<1>, copy_piece<2>, copy_piece<4>, copy_piece<8>, copy_piece<16>};
    show_to_observers(access);
    if (access.width % sizeof(u32) == 0 ? all_written<u32>(access) : all_written<u8>(access))
      return kCopies[std::countr_zero(access.width)](access, piece, tile);

    if (gaps_.empty()) written_.fill(std::byte{1});
    Mask unwritten = 0;
    for (const unsigned lane : lanes_of(access.lanes)) {
      const u32 offset = access.offsets[lane];
      access.region->read(offset, access.width, &tile[piece.places[lane]], access.warp->machine().poison);
      std::memcpy(&written_[piece.places[lane]], &access.region->written[offset], access.width);
      if (!access.region->holds_values(offset, access.width)) unwritten |= kLaneBit[lane];
    }
    gaps_.emplace_back(access, unwritten);
  }

  Matrix written_;
  std::vector<std::pair<Access, Mask>> gaps_;
};

void write_piece(const Warp& warp, const Piece& piece, const Lanes<Address>& addresses, const Request& request,
                 const Matrix& tile) {
  std::array<std::byte, std::size_t{kLanes} * kMatrixRowBytes> data;
  for (const unsigned lane : lanes_of(request.lanes))
    std::memcpy(&data[std::size_t{lane} * piece.width], &tile[piece.places[lane]], piece.width);
  store_lanes(warp, addresses, request, data.data());
}

/// A tile is often filled only as far as the data goes, and the results that come from the rest are dropped. That is
/// not so if nothing was filled. Nor, with `has_sums_along_lines`, if part of a line was, since a NaN times 0 is a NaN.
Need need_of(const Matrix& written, const Fragment& fragment, bool has_sums_along_lines) {
  const u32 line_bytes = fragment.bytes(fragment.length);
  bool any = false;
  for (std::size_t line = 0; line < fragment.lines; ++line) {
    const std::byte* const first = &written[line * line_bytes];
    const auto count = std::count(first, first + line_bytes, std::byte{1});
    if (has_sums_along_lines && count != 0 && count != line_bytes) return Need::unknown;
    any = any || count != 0;
  }
  return any ? Need::padding : Need::unknown;
}

/// Emits `action` for when the whole warp has arrived.
template <class Function>
void emit_matrix_access(Decoder& d, Function action) {
  wait_for_whole_warp(d, d.emit(nullptr), Flow::warp_sync);
  d.emit_action([action = std::move(action), line = d.line](Warp& warp, Mask active) {
    check_whole_warp(warp, active, line);
    action(warp, active);
  });
}

Request piece_request(Request request, const Piece& piece, Mask active) {
  request.width = piece.width;
  request.lanes = piece.lanes & active;
  return request;
}

/// A `wmma.load` or `wmma.store`.
class FragmentAccess {
 public:
  FragmentAccess(Decoder& d, MatrixRole role, Fragment fragment, bool is_row_major)
      : fragment_(std::move(fragment)),
        is_factor_(role != MatrixRole::accumulator),
        is_transposed_(is_row_major != fragment_.lines_are_rows),
        tile_lines_(is_transposed_ ? fragment_.length : fragment_.lines),
        tile_length_(is_transposed_ ? fragment_.lines : fragment_.length),
        request_{.line = d.line, .reach = take_reach(d), .writes = d.take("store")} {
    d.require((d.operand_count() == 2 || d.operand_count() == 3) && !(is_transposed_ && fragment_.bytes(1) == 0));
    request_.counted = request_.writes || d.result_is_used();
    address_ = d.address(request_.writes ? 0 : 1, request_.reach);
    stride_ = take_stride(d);
    registers_ = request_.writes ? fragment_sources(d, 1, fragment_) : fragment_targets(d, 0, fragment_);
    for (const BlockOrigin& block : fragment_.blocks) add_pieces(block);
    if (is_factor_ && bits_of(fragment_.element) <= 16 && moves_whole_blocks()) add_row_pieces();
  }

  void operator()(Warp& warp, Mask active) const {
    const Lanes<Address> starts = address_.generic(warp);
    const Region* const region = warp.launch->find(starts[first_lane(active)]);
    const bool is_shared = region != nullptr && region->space == ptx::Space::shared;
    const std::vector<Piece>& pieces = is_shared && !row_pieces_.empty() ? row_pieces_ : pieces_;
    Request whole = request_;
    // A tile cannot be in local memory, since each lane has its own.
    if (whole.reach != Reach::shared && !is_shared) whole.reach = Reach::global;
    check_arguments(warp, starts, active, pieces[0].width);
    warp.machine().executed += kPieceCost * pieces.size();

    TileReader reader;
    Matrix matrix, turned;
    if (request_.writes) matrix = fragment_.read(warp, registers_);
    const Matrix& stored = request_.writes ? oriented(matrix, fragment_.lines, fragment_.length, turned) : matrix;
    for (const Piece& piece : pieces) {
      const Request request = piece_request(whole, piece, active);
      if (request.lanes == 0) continue;
      const Lanes<Address> addresses = addresses_of(piece, warp, starts);
      request.writes ? write_piece(warp, piece, addresses, request, stored)
                     : reader.read(warp, piece, addresses, request);
    }
    if (request_.writes) return;
    if (const Matrix* written = reader.written()) {
      reader.report_gaps(need_of(oriented(*written, tile_lines_, tile_length_, turned), fragment_,
                                 is_factor_ && is_float(fragment_.element)));
    }
    fragment_.write(warp, registers_, oriented(reader.tile, tile_lines_, tile_length_, turned), active);
    warp.machine().notify(&Observer::on_warp_sync, warp, active);
  }

 private:
  Value take_stride(Decoder& d) const {
    if (d.operand_count() == 2) return d.builder.constant(tile_length_, Width::word);
    // A fixed stride cannot lead a store out of its array unseen, so analyses need not take it for a second address.
    const ptx::Operand& stride = d.operand(2);
    const bool is_fixed = stride.kind != Kind::reg || d.builder.is_fixed(d.frame.reg(stride.index));
    return is_fixed ? d.source(stride, Type::u32) : d.coordinate(stride, Type::u32);
  }

  /// A card can transpose a block of 16-bit elements in its registers. It moves others one by one.
  bool moves_whole_blocks() const { return !is_transposed_ || bits_of(fragment_.element) == 16; }

  void place(Piece& piece, unsigned lane, u32 line, u32 position) const {
    piece.lines[lane] = line;
    piece.columns[lane] = fragment_.bytes(position);
    piece.places[lane] = fragment_.bytes(line * tile_length_ + position);
  }

  BlockOrigin in_tile(BlockOrigin at) const { return is_transposed_ ? BlockOrigin{at.position, at.line} : at; }

  void add_pieces(BlockOrigin block) {
    const BlockOrigin origin = in_tile(block);
    const u32 step = moves_whole_blocks() ? fragment_.run : 1;
    for (u32 element = 0; element < fragment_.run; element += step) {
      Piece& piece = pieces_.emplace_back(Piece{fragment_.bytes(step)});
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        BlockOrigin own{lane / kLanesInLine, lane % kLanesInLine * fragment_.run + element};
        if (!moves_whole_blocks()) own = in_tile(own);
        place(piece, lane, origin.line + own.line, origin.position + own.position);
      }
    }
  }

  /// From shared memory, a card loads up to four blocks at once, as `ldmatrix` does.
  void add_row_pieces() {
    for (u32 row = 0; row < fragment_.blocks.size() * kBlockLines; ++row) {
      if (row % kLanes == 0) row_pieces_.push_back({kMatrixRowBytes, 0});
      const BlockOrigin origin = in_tile(fragment_.blocks[row / kBlockLines]);
      place(row_pieces_.back(), row % kLanes, origin.line + row % kBlockLines, origin.position);
      row_pieces_.back().lanes |= kLaneBit[row % kLanes];
    }
  }

  u64 stride_bytes(const Warp& warp, unsigned lane) const {
    return u64{warp.lanes<u32>(stride_.slot)[lane]} * bits_of(fragment_.element) / 8;
  }

  Lanes<Address> addresses_of(const Piece& piece, const Warp& warp, const Lanes<Address>& starts) const {
    Lanes<Address> addresses;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      addresses[lane] = starts[lane] + piece.lines[lane] * stride_bytes(warp, lane) + piece.columns[lane];
    return addresses;
  }

  /// Reports what CUDA forbids and a card may let pass. An access that is not aligned to its `width` reports itself.
  void check_arguments(const Warp& warp, const Lanes<Address>& starts, Mask active, u32 width) const {
    const unsigned first = first_lane(active);
    const u32* const strides = warp.lanes<u32>(stride_.slot);
    Mask differing = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      differing |= starts[lane] != starts[first] || strides[lane] != strides[first] ? kLaneBit[lane] : 0;
    const auto report = [&](WarpFaultKind kind, Mask lanes) {
      warp.machine().report(WarpFault{kind, &warp, lanes, request_.line, {}});
    };
    if ((differing & active) != 0) return report(WarpFaultKind::different_matrices, differing & active);
    const u64 bits = starts[first] | stride_bytes(warp, first);
    if (bits % std::min(fragment_.bytes(tile_length_), kMatrixRowBytes) != 0 && bits % width == 0)
      report(WarpFaultKind::unaligned_matrix, active);
  }

  /// Turns a tile into its fragment's matrix, or the other way.
  const Matrix& oriented(const Matrix& matrix, u32 lines, u32 length, Matrix& space) const {
    if (!is_transposed_) return matrix;
    transpose(matrix.data(), space.data(), lines, length, fragment_.bytes(1));
    return space;
  }

  Fragment fragment_;
  bool is_factor_, is_transposed_;
  u32 tile_lines_, tile_length_;
  Request request_;
  AddressOperand address_;
  Value stride_;
  std::vector<Value> registers_;
  std::vector<Piece> pieces_, row_pieces_;
};

/// Transposes each 8 x 8 matrix of the fragment on its own.
Matrix with_blocks_transposed(const Matrix& matrix, const Fragment& fragment) {
  Matrix turned;
  for (const BlockOrigin& block : fragment.blocks) {
    const u32 start = block.line * kMatrixRowBytes;
    transpose(&matrix[start], &turned[start], kBlockLines, kBlockLines, sizeof(u16));
  }
  return turned;
}

/// Each of the first lanes gives the address of one row.
void access_rows(Decoder& d) {
  const int count = d.take_one_of({"x1", "x2", "x4"});
  d.require(count >= 0 && d.take("sync") && d.take("aligned") && d.take("m8n8") && d.take("b16") &&
            d.operand_count() == 2);
  const Fragment fragment(1U << count);
  Piece piece{kMatrixRowBytes, static_cast<Mask>(low_bits(fragment.lines))};
  for (unsigned lane = 0; lane < kLanes; ++lane) piece.places[lane] = lane * kMatrixRowBytes;
  const bool writes = d.opcode() == "stmatrix", transposes = d.take("trans");
  const AddressOperand address = d.address(writes ? 0 : 1, take_reach(d));
  const std::vector<Value> registers = writes ? fragment_sources(d, 1, fragment) : fragment_targets(d, 0, fragment);
  const Request whole{
      .line = d.line, .reach = Reach::shared, .writes = writes, .counted = writes || d.result_is_used()};
  emit_matrix_access(d, [=](Warp& warp, Mask active) {
    const auto oriented = [&](const Matrix& matrix) {
      return transposes ? with_blocks_transposed(matrix, fragment) : matrix;
    };
    const Request request = piece_request(whole, piece, active);
    if (request.lanes == 0) return;
    if (writes)
      return write_piece(warp, piece, address.generic(warp), request, oriented(fragment.read(warp, registers)));
    TileReader reader;
    reader.read(warp, piece, address.generic(warp), request);
    if (const Matrix* written = reader.written()) reader.report_gaps(need_of(*written, fragment, false));
    fragment.write(warp, registers, oriented(reader.tile), active);
    warp.machine().notify(&Observer::on_warp_sync, warp, active);
  });
}

void move_matrix(Decoder& d) {
  d.require(d.take("sync") && d.take("aligned") && d.take("m8n8") && d.take("trans") && d.take("b16"));
  const Fragment fragment(1);
  const std::vector<Value> from = fragment_sources(d, 1, fragment), to = fragment_targets(d, 0, fragment);
  Instruction& instruction = d.emit_action([=, line = d.line](Warp& warp, Mask active) {
    check_whole_warp(warp, active, line);
    fragment.write(warp, to, with_blocks_transposed(fragment.read(warp, from), fragment), active);
  });
  wait_for_whole_warp(d, instruction, Flow::collective);
}

bool is_accumulator_shape(MatrixShape shape, Element sum) {
  using enum Element;
  const auto has = [&](Element factor) { return is_wmma_shape(shape, factor); };
  if (sum == s32) return has(s8) || has(s4) || has(b1);
  return sum == f32 ? has(f16) || has(tf32) : (sum == f16 || sum == f64) && has(sum);
}

}  // namespace

void decode_fragment_access(Decoder& d) {
  const int which = d.take("load") ? d.take_one_of({"a", "b", "c"}) : d.has("store") && d.take("d") ? 2 : -1;
  const int layout = d.take_one_of({"row", "col"});
  const MatrixShape shape = take_shape(d);
  const std::vector<Element> types = take_elements(d);
  d.require(which >= 0 && layout >= 0 && types.size() == 1 && d.take("sync") && d.take("aligned"));
  const auto role = static_cast<MatrixRole>(which);
  d.require(role == MatrixRole::accumulator ? is_accumulator_shape(shape, types[0]) : is_wmma_shape(shape, types[0]));
  emit_matrix_access(d, FragmentAccess(d, role, Fragment(role, shape, types[0]), layout == 0));
}

const DecodeTable kMatrixAccessOpcodes{
    {"ldmatrix", access_rows}, {"stmatrix", access_rows}, {"movmatrix", move_matrix}};

}  // namespace gridmark::sim
