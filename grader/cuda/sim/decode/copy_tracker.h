// Tells the loads whose value is computed with from those whose value is only stored again. It follows each loaded byte
// through moves, parameters and results while a kernel is decoded, and leaves what it finds in the Program's Steps.
#pragma once

#include <set>
#include <tuple>

#include "cuda/sim/decode/decoder.h"

namespace gridmark::sim {

class CopyTracker {
 public:
  explicit CopyTracker(ProgramBuilder& builder) : builder_(builder) {}

  /// A new inlined copy of a function begins.
  void enter(const Frame& frame);
  /// Call it for each instruction, once that is decoded.
  void follow(const Decoder& decoder);
  /// An inlined call passes an argument or a result from one parameter to another.
  void pass(const Frame& from, u32 source, const Frame& to, u32 target);
  /// The end of the code has been taken back.
  void drop_past_end();
  void finish();

 private:
  /// A byte of one of `loads_`.
  struct Origin {
    u32 load, byte;
  };
  /// Each byte has no origin if it was computed, and several where paths have met.
  using Bytes = std::vector<std::vector<Origin>>;
  /// A register or a parameter.
  using Holder = std::tuple<const Frame*, Kind, u32>;
  /// An address, as a distance from a register or a symbol.
  struct Place {
    std::pair<Holder, std::string> base;
    s64 offset = 0;

    bool operator==(const Place&) const = default;
  };
  struct Load {
    u32 pc, width;
    Place place;
    LoadUse use;
    u32 merged_bytes = 0;  ///< they come to a register that other instructions write too
  };
  /// Loads that lie side by side.
  struct Pieces {
    s64 begin;
    Place end;
    std::vector<u32> loads;
  };
  struct Store {
    u32 pc;
    Bytes bytes;
  };

  Place place_of(const Frame& frame, const ptx::Operand& base, u64 displacement) const;
  bool sets_bit_field(const Decoder& decoder) const;
  void follow_address(const Decoder& decoder);
  void follow_load(const Decoder& decoder);
  void follow_store(const Decoder& decoder);
  void follow_parameter(const Decoder& decoder);
  void follow_call(const Decoder& decoder);
  void join_pieces();

  Bytes read(const Decoder& decoder, std::size_t operand);
  void write(const Decoder& decoder, const Bytes& bytes);
  void merge(const Holder& holder, const Bytes& bytes);
  /// The bytes go where they cannot be followed.
  void consume(const Bytes& bytes, bool is_computed);
  void consume(const Holder& holder, bool is_computed);

  ProgramBuilder& builder_;
  std::map<Holder, Bytes> held_;
  std::set<Holder> read_;  ///< the registers that have been read, of those that several instructions write
  std::map<Holder, Place> places_;
  std::vector<Load> loads_;
  std::vector<Store> stores_;
  std::size_t first_piece_ = 0;  ///< the loads from here on are on one line, with no store or jump between them
  int line_ = 0;
  std::optional<Pieces> head_;  ///< the last on this line that may be the start of a struct
  bool has_copy_loop_ = false;  ///< on this line so far
};

}  // namespace gridmark::sim
