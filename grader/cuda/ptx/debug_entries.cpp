#include "cuda/ptx/debug_entries.h"

#include <algorithm>

namespace gridmark::ptx::dwarf {
namespace {

enum Attribute : std::uint16_t {
  kLocation = 2,
  kName = 3,
  kByteSize = 11,
  kBitSize = 13,
  kLowAddress = 17,
  kHighAddress = 18,
  kConstant = 28,
  kUpperBound = 47,
  kOrigin = 49,
  kCount = 55,
  kMemberLocation = 56,
  kFile = 58,
  kEncoding = 62,
  kType = 73,
  kCallFile = 88,
  kCallLine = 89,
  kLinkageName = 0x2007
};
enum Form : std::uint8_t {
  kAddress = 1,
  kBlock2 = 3,
  kBlock4 = 4,
  kData2 = 5,
  kData4 = 6,
  kData8 = 7,
  kString = 8,
  kBlock = 9,
  kBlock1 = 10,
  kData1 = 11,
  kFlag = 12,
  kSigned = 13,
  kStringOffset = 14,
  kUnsigned = 15,
  kFarReference = 16,
  kReference4 = 19
};
enum Operation : std::uint8_t { kOpAddress = 3, kOpPlus = 35, kOpRegister = 144 };

constexpr std::size_t kUnitHeaderBytes = 11;

class Reader {
 public:
  Reader(const Section& section, std::size_t at) : section_(section), at_(at) {}

  std::size_t at() const { return at_; }
  bool done() const { return at_ >= section_.bytes.size(); }
  void skip(std::uint64_t bytes) { at_ += std::min<std::uint64_t>(bytes, section_.bytes.size()); }

  std::uint64_t fixed(unsigned bytes) {
    if (at_ > section_.bytes.size() || bytes > section_.bytes.size() - at_) throw SyntaxError("debug data ends early");
    std::uint64_t value = 0;
    for (unsigned i = 0; i < bytes; ++i) value |= std::uint64_t{section_.bytes[at_++]} << (8 * i);
    return value;
  }

  std::uint64_t varying() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const std::uint64_t byte = fixed(1);
      if (shift < 64) value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  std::uint64_t signed_varying() {
    const std::size_t start = at_;
    const std::uint64_t value = varying(), bits = 7 * (at_ - start);
    return bits < 64 && (value >> (bits - 1)) != 0 ? value | ~std::uint64_t{0} << bits : value;
  }

  std::string text() {
    std::string value;
    while (const auto letter = fixed(1)) value += static_cast<char>(letter);
    return value;
  }

  /// The symbol that an address stands for, if any.
  std::string address() {
    const auto symbol = section_.symbols.find(at_);
    fixed(8);
    return symbol == section_.symbols.end() ? "" : symbol->second;
  }

  /// A register's name is packed into a number, first letter highest.
  std::string register_name() {
    std::string name;
    for (std::uint64_t packed = varying(); packed != 0; packed >>= 8) name.insert(0, 1, static_cast<char>(packed));
    return name;
  }

 private:
  const Section& section_;
  std::size_t at_;
};

struct Abbreviation {
  std::uint64_t tag = 0;
  bool has_children = false;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> fields;  ///< attribute and form
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(const Section& section) {
  std::map<std::uint64_t, Abbreviation> table;
  Reader in(section, 0);
  while (const std::uint64_t code = in.varying()) {
    Abbreviation& abbreviation = table[code];
    abbreviation.tag = in.varying();
    abbreviation.has_children = in.fixed(1) != 0;
    while (const std::uint64_t attribute = in.varying()) abbreviation.fields.emplace_back(attribute, in.varying());
    in.varying();
  }
  return table;
}

void read_location(Reader in, std::uint64_t bytes, Entry& entry) {
  if (bytes == 0) return;
  const std::uint64_t operation = in.fixed(1);
  if (operation == kOpRegister) entry.registers.push_back(in.register_name());
  if (operation != kOpAddress) return;
  entry.symbol = in.address();
  if (bytes > 9 && in.fixed(1) == kOpPlus) entry.offset = in.varying();
}

void read_member_location(Reader in, std::uint64_t bytes, Entry& entry) {
  entry.is_placed_member = (entry.tag == kMember || entry.tag == kBaseClass) && bytes > 1 && in.fixed(1) == kOpPlus;
  if (entry.is_placed_member) entry.offset = in.varying();
}

void read_location_list(Reader in, Entry& entry) {
  while (!in.address().empty()) {
    in.address();
    const std::uint64_t bytes = in.fixed(2);
    read_location(in, bytes, entry);
    in.skip(bytes);
  }
}

/// Reads the value of a numeric attribute, or the length of a block attribute.
std::uint64_t read_number(Reader& in, std::uint64_t form) {
  switch (form) {
    case kData1:
    case kFlag:
    case kBlock1: return in.fixed(1);
    case kData2:
    case kBlock2: return in.fixed(2);
    case kData4:
    case kBlock4:
    case kReference4:
    case kStringOffset: return in.fixed(4);
    case kData8:
    case kAddress:
    case kFarReference: return in.fixed(8);
    case kSigned: return in.signed_varying();
    case kUnsigned:
    case kBlock: return in.varying();
    default: throw SyntaxError("unknown form " + std::to_string(form) + " in the debug data");
  }
}

Entry read_entry(Reader& in, const Abbreviation& abbreviation, const Section* location_lists) {
  Entry entry{.tag = abbreviation.tag};
  bool is_bit_field = false;
  for (const auto& [attribute, form] : abbreviation.fields) {
    if (form == kString) {
      const std::string text = in.text();
      if (attribute == kName) entry.name = text;
      if (attribute == kLinkageName) entry.linkage_name = text;
      continue;
    }
    if (form == kAddress && (attribute == kLowAddress || attribute == kHighAddress)) {
      (attribute == kLowAddress ? entry.first_label : entry.end_label) = in.address();
      continue;
    }
    const std::uint64_t number = read_number(in, form);
    if (form == kBlock || form == kBlock1 || form == kBlock2 || form == kBlock4) {
      if (attribute == kLocation) read_location(in, number, entry);
      if (attribute == kMemberLocation) read_member_location(in, number, entry);
      in.skip(number);
      continue;
    }
    if (attribute == kLocation && location_lists != nullptr) read_location_list({*location_lists, number}, entry);
    if (attribute == kType) entry.type = number;
    if (attribute == kFile) entry.file = number;
    if (attribute == kOrigin) entry.origin = number;
    if (attribute == kByteSize) entry.byte_size = number;
    if (attribute == kCount) entry.count = number;
    if (attribute == kUpperBound) entry.count = number + 1;
    if (attribute == kCallFile) entry.call_file = number;
    if (attribute == kCallLine) entry.call_line = number;
    if (attribute == kEncoding) entry.encoding = number;
    if (attribute == kConstant) entry.constant = static_cast<std::int64_t>(number);
    if (attribute == kBitSize) is_bit_field = true;
  }
  if (is_bit_field) entry.is_placed_member = false;
  return entry;
}

}  // namespace

Entries read_entries(const Module& module) {
  const auto section = [&](const char* name) {
    const auto found = module.sections.find(name);
    return found == module.sections.end() ? nullptr : &found->second;
  };
  const Section* info = section(".debug_info");
  const Section* abbreviation_data = section(".debug_abbrev");
  if (info == nullptr || abbreviation_data == nullptr) return {};

  const auto abbreviations = read_abbreviations(*abbreviation_data);
  Entries entries;
  std::vector<Entry*> parents;
  for (Reader in(*info, kUnitHeaderBytes); !in.done();) {
    const std::size_t at = in.at();
    const std::uint64_t code = in.varying();
    if (code == 0 && !parents.empty()) parents.pop_back();
    if (code == 0) continue;
    if (!abbreviations.contains(code)) throw SyntaxError("unknown abbreviation in the debug data");
    Entry& entry = entries[at] = read_entry(in, abbreviations.at(code), section(".debug_loc"));
    entry.function = entry.tag == kSubprogram ? at : parents.empty() ? 0 : parents.back()->function;
    if (entry.tag == kSubrange && !parents.empty()) parents.back()->extents.push_back(entry.count);
    if (entry.tag == kEnumerator && !parents.empty())
      parents.back()->enumerators.try_emplace(entry.constant, entry.name);
    if (entry.is_placed_member && !parents.empty()) parents.back()->members.push_back(at);
    if (abbreviations.at(code).has_children) parents.push_back(&entry);
  }
  return entries;
}

}  // namespace gridmark::ptx::dwarf
