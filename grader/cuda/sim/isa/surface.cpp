#include <algorithm>

#include "cuda/sim/isa/image_operand.h"

namespace gridmark::sim {
namespace {

enum class Outside : u8 { trap, clamp, zero };

class SurfaceAccess {
 public:
  explicit SurfaceAccess(Decoder& d) : writes_(d.opcode() == "sust"), image_(d, writes_ ? 0 : 1) {
    const int outside = d.take_one_of({"trap", "clamp", "zero"});
    d.require(d.take("b") && outside >= 0);
    outside_ = static_cast<Outside>(outside);
    d.take_one_of({"ca", "cg", "cs", "cv", "wb", "wt"});
    const unsigned length = take_vector_length(d);
    const ptx::Type type = d.take_type();
    element_bytes_ = ptx::bytes_of(type);
    for (const ptx::Operand& item : d.elements(writes_ ? 1 : 0)) {
      values_.push_back(writes_ ? d.source(item, type) : d.target(item, type));
    }
    d.require(values_.size() == length && length * element_bytes_ <= kWidest);
  }

  void operator()(Warp& warp, Mask active) const {
    Request request{.width = static_cast<u32>(values_.size() * element_bytes_), .line = image_.line, .writes = writes_};
    Lanes<Address> addresses{};
    image_.for_each_object(warp, active, [&](const Texture* surface, Mask lanes) {
      if (surface == nullptr) return;
      for (const unsigned lane : lanes_of(lanes)) {
        if (const auto address = locate(warp, *surface, lane, request.width)) {
          addresses[lane] = *address;
          request.lanes |= kLaneBit[lane];
        }
      }
    });
    std::array<std::byte, kLanes * kWidest> data;
    if (!writes_) load_lanes(warp, addresses, request, data.data());
    for (const unsigned lane : lanes_of(active)) {
      for (std::size_t i = 0; i < values_.size(); ++i) {
        std::byte* element = &data[std::size_t{lane} * request.width + i * element_bytes_];
        u64 value = writes_ ? warp.get(values_[i], lane) : 0;
        if (writes_) std::memcpy(element, &value, element_bytes_);
        if (!writes_ && has_lane(request.lanes, lane)) std::memcpy(&value, element, element_bytes_);
        if (!writes_) warp.set(values_[i], lane, value);
      }
    }
    if (writes_) store_lanes(warp, addresses, request, data.data());
  }

 private:
  static constexpr std::size_t kWidest = 16;

  /// x counts bytes. A trapping access outside is sent past the array's end, where the bounds check reports it.
  std::optional<Address> locate(const Warp& warp, const Texture& surface, unsigned lane, u32 width) const {
    const Extent& texels = surface.spec.texels;
    const u64 rows = std::max<u64>(texels.height, 1);
    const std::array<s64, 3> last{std::max<s64>(0, static_cast<s64>(surface.spec.pitch) - width),
                                  static_cast<s64>(rows) - 1, static_cast<s64>(std::max<u64>(texels.depth, 1)) - 1};
    std::array<s64, 3> at{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const s64 wanted = warp.lanes<s32>(image_.coordinates[axis].slot)[lane];
      at[axis] = std::clamp<s64>(wanted, 0, last[axis]);
      if (at[axis] == wanted || outside_ == Outside::clamp) continue;
      if (outside_ == Outside::zero) return std::nullopt;
      return surface.region->base + (u64{surface.region->size} + width - 1) / width * width;
    }
    return surface.region->base + (at[2] * rows + at[1]) * surface.spec.pitch + at[0];
  }

  bool writes_;
  ImageOperand image_;
  Outside outside_ = Outside::trap;
  std::size_t element_bytes_ = 0;
  std::vector<Value> values_;
};

void access_surface(Decoder& d) { d.emit_action(SurfaceAccess(d)); }

}  // namespace

void add_surfaces(DecodeTable& table) { table.insert({{"suld", access_surface}, {"sust", access_surface}}); }

}  // namespace gridmark::sim
