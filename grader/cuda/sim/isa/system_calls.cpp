#include <algorithm>
#include <cstdio>

#include "cuda/sim/isa/families.h"
#include "cuda/sim/thread_names.h"
#include "support/errors.h"

namespace gridmark::sim {
namespace {

constexpr std::size_t kLongestString = 1 << 16;
constexpr std::size_t kLongestField = 4096;

/// One lane's checked view of memory.
struct LaneMemory {
  const Warp& warp;
  unsigned lane;
  int line;

  u64 read(Address address, u32 width) const {
    Lanes<Address> addresses{};
    addresses[lane] = address;
    std::array<std::byte, kLanes * sizeof(u64)> data;
    load_lanes(warp, addresses,
               {.lanes = kLaneBit[lane], .width = width, .line = line, .counted = false, .need = Need::certain},
               data.data());
    u64 value = 0;
    std::memcpy(&value, &data[std::size_t{lane} * width], width);
    return value;
  }

  std::string text(Address address) const {
    if (address == 0) return "(null)";
    std::string letters;
    for (u64 letter = 0; letters.size() < kLongestString; letters += static_cast<char>(letter)) {
      letter = read(address++, 1);
      if (letter == 0 || letter == kPoison) break;
    }
    return letters;
  }
};

/// Formats as the driver does: each conversion goes to the host's printf, with arguments from a packed buffer.
class Formatter {
 public:
  Formatter(const LaneMemory& memory, Address arguments) : memory_(memory), next_(arguments) {}

  std::string format(const std::string& pattern) {
    std::string text;
    for (std::size_t at = 0; at < pattern.size();) {
      const std::size_t end = pattern[at] == '%' ? pattern.find_first_not_of("-+ #0123456789.*hlzjt", at + 1) : at;
      if (end == at || end == std::string::npos) {
        text += pattern[at++];
        continue;
      }
      text += field(pattern.substr(at, end - at), pattern[end]);
      at = end + 1;
    }
    return text;
  }

  u32 arguments_used = 0;

 private:
  u64 argument(u32 width) {
    if (next_ == 0) return 0;
    next_ = (next_ + width - 1) / width * width + width;
    ++arguments_used;
    return memory_.read(next_ - width, width);
  }

  template <class T>
  static std::string printed(const std::string& specification, T value) {
    std::array<char, kLongestField> buffer{};
    std::snprintf(buffer.data(), buffer.size(), specification.c_str(), value);
    return buffer.data();
  }

  std::string field(const std::string& given, char conversion) {
    const auto is = [&](std::string_view set) { return set.find(conversion) != std::string_view::npos; };
    std::string flags;
    std::size_t digits = 0;
    for (const char letter : given) {
      digits = letter >= '0' && letter <= '9' ? digits + 1 : 0;
      if (letter == '*')
        flags += std::to_string(static_cast<s32>(argument(4)) % 1000);
      else if (digits <= 3 && std::string_view("lzjt").find(letter) == std::string_view::npos)
        flags += letter;
    }
    const bool wide = given.find_first_of("lzjt") != std::string::npos;
    if (is("diouxXc") && (!wide || conversion == 'c'))
      return printed(flags + conversion, static_cast<u32>(argument(4)));
    std::erase(flags, 'h');
    if (is("diouxX")) return printed(flags + "ll" + conversion, static_cast<unsigned long long>(argument(8)));
    if (is("fFeEgGaA")) return printed(flags + conversion, from_bits<double>(argument(8)));
    if (is("s")) return printed(flags + conversion, memory_.text(argument(8)).c_str());
    if (is("p")) return printed(flags + conversion, std::bit_cast<void*>(argument(8)));
    return conversion == '%' ? "%" : given + conversion;
  }

  const LaneMemory& memory_;
  Address next_;
};

void print(Decoder& d, const CallSite& site) {
  d.emit_action([site, line = d.line](Warp& warp, Mask active) {
    for (const unsigned lane : lanes_of(active)) {
      const LaneMemory memory{warp, lane, line};
      Formatter formatter(memory, warp.get(site.arguments[1][0], lane));
      const std::string pattern = memory.text(warp.get(site.arguments[0][0], lane));
      warp.machine().executed += pattern.size();
      warp.machine().output->append(formatter.format(pattern), line);
      if (!site.results.empty()) warp.set(site.results[0][0], lane, formatter.arguments_used);
    }
  });
}

void fail_assertion(Decoder& d, const CallSite& site) {
  d.emit_action([condition = site.arguments[0][0], line = d.line](Warp& warp, Mask active) {
    const unsigned lane = first_lane(active);
    const std::string text = LaneMemory{warp, lane, line}.text(warp.get(condition, lane));
    throw Stopped(FindingKind::crash, line,
                  {"the assertion `" + text.substr(0, 200) + "` fails in " + describe_thread(warp, lane),
                   "work out its terms for that thread; the assertion may be too strict at the edges"});
  });
}

void allocate_on_heap(Decoder& d, const CallSite& site) {
  const Value bytes = site.arguments[0][0], block = site.results[0][0];
  d.emit_action([=, line = d.line](Warp& warp, Mask active) {
    for (const unsigned lane : lanes_of(active))
      warp.set(block, lane, warp.machine().heap.allocate(warp, warp.get(bytes, lane), line));
  });
  d.note_system_call({block}, bytes);
}

void free_on_heap(Decoder& d, const CallSite& site) {
  const Value block = site.arguments[0][0];
  d.emit_action([=, line = d.line](Warp& warp, Mask active) {
    for (const unsigned lane : lanes_of(active)) warp.machine().heap.free(warp, lane, warp.get(block, lane), line);
  });
  d.note_system_call({}, block);
}

}  // namespace

void decode_system_call(Decoder& d, const std::string& name, const CallSite& site) {
  const auto scalars = [](const std::vector<std::vector<Value>>& values) {
    return std::ranges::all_of(values, [](const auto& words) { return words.size() == 1; });
  };
  d.require(scalars(site.arguments) && scalars(site.results));
  if (name == "vprintf" && site.arguments.size() == 2) return print(d, site);
  if (name == "__assertfail" && !site.arguments.empty()) return fail_assertion(d, site);
  if (name == "malloc" && site.arguments.size() == 1 && site.results.size() == 1) return allocate_on_heap(d, site);
  if (name == "free" && site.arguments.size() == 1) return free_on_heap(d, site);
  throw Unsupported("the device function `" + name + "`");
}

}  // namespace gridmark::sim
