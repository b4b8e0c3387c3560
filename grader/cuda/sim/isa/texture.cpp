#include "cuda/sim/isa/float_format.h"
#include "cuda/sim/isa/gather.h"
#include "cuda/sim/isa/image_operand.h"

namespace gridmark::sim {
namespace {

using ptx::Type;

constexpr Channels kPoisonedChannels{~u32{0}, ~u32{0}, ~u32{0}, ~u32{0}};

class Fetch {
 public:
  explicit Fetch(Decoder& d)
      : gathered_(d.take_one_of({"r", "g", "b", "a"})), image_(d, 1), counted_(d.result_is_used()) {
    d.require(d.take("v4") && ptx::bytes_of(d.take_type()) == 4 && (gathered_ >= 0) == (d.opcode() == "tld4"));
    by_index_ = d.take_type() != Type::f32;
    const std::vector<ptx::Operand> targets = d.elements(0);
    d.require(targets.size() == 4 && d.operand_count() == 2 && (!by_index_ || image_.axes == 1));
    for (std::size_t i = 0; i < 4; ++i) targets_[i] = d.target(targets[i], Type::b32);
  }

  void operator()(Warp& warp, Mask active) const {
    Lanes<Channels> results;
    Mask computed = 0;
    image_.for_each_object(warp, active, [&](const Texture* texture, Mask lanes) {
      if (texture != nullptr && fastest<load_directly>()(*this, warp, *texture, lanes)) return;
      computed |= lanes;
      if (texture == nullptr) {
        for (const unsigned lane : lanes_of(lanes)) results[lane] = kPoisonedChannels;
      } else if (gathered_ >= 0 || (texture->spec.linear_filter != 0 && !by_index_)) {
        combine(warp, *texture, lanes, results);
      } else {
        Lanes<Tap> taps;
        for (const unsigned lane : lanes_of(lanes)) {
          taps[lane] = by_index_ ? indexed_tap(*texture, warp.lanes<s32>(image_.coordinates[0].slot)[lane])
                                 : nearest_tap(*texture, position(warp, lane));
        }
        read(warp, *texture, taps, lanes, counted_, results);
      }
    });
    for (const unsigned lane : lanes_of(computed)) {
      for (std::size_t i = 0; i < 4; ++i) warp.lanes<u32>(targets_[i].slot)[lane] = results[lane][i];
    }
  }

 private:
  /// Adds each lane's clamped place along one axis to its address. Returns the lanes that were outside.
  template <class T>
  static Mask step_along(const LaneReader<T> coordinates, u64 extent, u32 stride, Lanes<Address>& addresses) {
    const auto size = static_cast<T>(std::max<u64>(extent, 1)), last = size - 1;
    Mask outside = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const T at = coordinates[lane], above_zero = at > 0 ? at : 0;
      outside |= kLaneBit[lane] & (Mask{at >= 0} * Mask{at < size} - 1);
      addresses[lane] += u64{static_cast<u32>(static_cast<s32>(above_zero < last ? above_zero : last))} * stride;
    }
    return outside;
  }

  /// The usual fetch, of unfiltered 32-bit channels by unnormalised coordinates, is only a load. False for any other.
  static bool load_directly(const Fetch& fetch, Warp& warp, const Texture& texture, Mask lanes) {
    const call::CreateTexture& spec = texture.spec;
    const bool plain = fetch.by_index_ || (spec.linear_filter == 0 && spec.normalized_coordinates == 0 &&
                                           spec.resource != call::Resource::linear);
    if (!plain || fetch.gathered_ >= 0 || spec.format.channel_bytes != sizeof(u32)) return false;
    const std::array extents{spec.texels.width, spec.texels.height, spec.texels.depth};
    const std::array strides{spec.format.bytes(), spec.pitch, spec.pitch * spec.texels.height};
    Lanes<Address> addresses{};
    for (unsigned axis = 0; axis < fetch.image_.axes; ++axis) {
      const u32 slot = fetch.image_.coordinates[axis].slot;
      const Mask outside = fetch.by_index_ ? step_along<s32>({warp, slot}, extents[axis], strides[axis], addresses)
                                           : step_along<float>({warp, slot}, extents[axis], strides[axis], addresses);
      if ((outside & lanes) != 0 && (fetch.by_index_ || spec.modes[axis] == call::AddressMode::border)) return false;
    }
    const Request request{.lanes = lanes,
                          .width = static_cast<u32>(spec.format.bytes()),
                          .line = fetch.image_.line,
                          .kind = AccessKind::texture,
                          .counted = fetch.counted_};
    Access access;
    if (extents[0] == 0 ||
        !resolve_together(warp, addresses.data(), texture.region->base + texture.offset, request, access) ||
        !all_written<u32>(access)) {
      return false;
    }
    show_to_observers(access);
    for (std::size_t i = 0; i < 4; ++i) {
      const u32 slot = fetch.targets_[i].slot;
      i < spec.format.channels ? gather<u32>(access, i, slot) : warp.set_lanes(slot, Lanes<u32>{}, lanes);
    }
    return true;
  }

  Coordinates position(const Warp& warp, unsigned lane) const {
    Coordinates at{};
    for (unsigned axis = 0; axis < image_.axes; ++axis)
      at[axis] = LaneReader<float>(warp, image_.coordinates[axis].slot)[lane];
    return at;
  }

  /// A tap of no weight reads nothing and gives zero.
  void read(const Warp& warp, const Texture& texture, const Lanes<Tap>& taps, Mask lanes, bool counted,
            Lanes<Channels>& out) const {
    Request request{.width = static_cast<u32>(texture.spec.format.bytes()),
                    .line = image_.line,
                    .kind = AccessKind::texture,
                    .counted = counted};
    Lanes<Address> addresses{};
    for (const unsigned lane : lanes_of(lanes)) {
      if (taps[lane].weight == 0 || taps[lane].offset == kBorderTexel) {
        out[lane] = taps[lane].weight == 0 ? Channels{} : border_channels(texture);
        continue;
      }
      request.lanes |= kLaneBit[lane];
      addresses[lane] = texture.region->base + taps[lane].offset;
    }
    std::array<std::byte, kLanes * sizeof(Channels)> texels;
    load_lanes(warp, addresses, request, texels.data());
    for (const unsigned lane : lanes_of(request.lanes))
      out[lane] = texel_channels(texture, &texels[std::size_t{lane} * request.width]);
  }

  /// Filters the surrounding texels, or gathers one channel of each.
  void combine(const Warp& warp, const Texture& texture, Mask lanes, Lanes<Channels>& results) const {
    constexpr std::array kGatherPlace{3, 2, 0, 1};
    std::array<Lanes<Tap>, 8> corners;
    for (const unsigned lane : lanes_of(lanes)) {
      const std::array<Tap, 8> taps = filter_taps(texture, position(warp, lane));
      for (std::size_t corner = 0; corner < 8; ++corner) corners[corner][lane] = taps[corner];
      for (std::size_t corner = 0; corner < 4 && gathered_ >= 0; ++corner) corners[corner][lane].weight = 1;
    }
    Lanes<std::array<double, 4>> sums;
    sums.fill({-0.0, -0.0, -0.0, -0.0});
    Lanes<Channels> texels;
    for (std::size_t corner = 0; corner < (gathered_ >= 0 ? 4 : 8); ++corner) {
      read(warp, texture, corners[corner], lanes, counted_ && corner == 0, texels);
      for (const unsigned lane : lanes_of(lanes)) {
        if (gathered_ >= 0) results[lane][kGatherPlace[corner]] = texels[lane][gathered_];
        const double weight = corners[corner][lane].weight / double{kWholeWeight};
        for (std::size_t i = 0; i < 4 && weight > 0; ++i)
          sums[lane][i] += weight * kSingle.value(kSingle.flushed(texels[lane][i]));
      }
    }
    if (gathered_ >= 0) return;
    for (const unsigned lane : lanes_of(lanes)) {
      for (std::size_t i = 0; i < texture.spec.format.channels; ++i) {
        // The lowest signed code lies just below -1, and is clamped only after filtering.
        const double sum = texture.spec.normalized_reads != 0 ? std::max(sums[lane][i], -1.0) : sums[lane][i];
        results[lane][i] = kSingle.encode(sum, Rounding::nearest);
      }
      for (std::size_t i = texture.spec.format.channels; i < 4; ++i) results[lane][i] = 0;
    }
  }

  int gathered_;  ///< the channel, or -1
  ImageOperand image_;
  bool counted_;
  bool by_index_ = false;
  std::array<Value, 4> targets_;
};

void fetch(Decoder& d) { d.emit_action(Fetch(d)); }

}  // namespace

void add_textures(DecodeTable& table) { table.insert({{"tex", fetch}, {"tld4", fetch}}); }

}  // namespace gridmark::sim
