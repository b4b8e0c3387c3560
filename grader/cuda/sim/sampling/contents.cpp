#include "cuda/sim/sampling/contents.h"

#include <algorithm>

namespace gridmark::sim {
namespace {

constexpr u32 kMostParts = 256;

SharedContents shared(Contents contents) { return std::make_shared<const Contents>(std::move(contents)); }

/// Copies `count` bytes of `from`, starting at its byte `first`, to byte `at` of `to`. Returns the bytes replaced.
ByteMask splice(Page& to, u32 at, const Page& from, u32 first, u32 count) {
  const ByteMask replaced = low_bits(count) << at;
  std::memcpy(&to.bytes[at], &from.bytes[first], count);
  to.written = (to.written & ~replaced) | (from.written >> first << at & replaced);
  to.unknown = (to.unknown & ~replaced) | (from.unknown >> first << at & replaced);
  return replaced;
}

SharedContents uniform_contents(Page page) {
  return shared({[page](u64 /*offset*/) { return page; }, page.written != 0, page.unknown != 0});
}

}  // namespace

SharedContents unwritten_contents() { return uniform_contents({}); }

SharedContents unknown_contents() { return uniform_contents({.written = kWholePage, .unknown = kWholePage}); }

SharedContents filled_contents(std::byte value) {
  Page page{.written = kWholePage};
  page.bytes.fill(value);
  return uniform_contents(page);
}

SharedContents stored_contents(std::vector<std::byte> bytes) {
  bytes.resize(bytes.size() + kPageBytes);
  return shared({[bytes = std::move(bytes)](u64 offset) {
    Page page{.written = kWholePage};
    std::memcpy(page.bytes.data(), &bytes[offset], kPageBytes);
    return page;
  }});
}

SharedContents generated_contents(u32 element_bytes, Generator generate) {
  return shared({[element_bytes, generate = std::move(generate)](u64 offset) {
    std::array<std::byte, kPageBytes + sizeof(u64)> elements;
    const u32 skipped = offset % element_bytes;
    generate(offset / element_bytes, std::span(elements).first(kPageBytes + (skipped == 0 ? 0 : element_bytes)));
    Page page{.written = kWholePage};
    std::memcpy(page.bytes.data(), &elements[skipped], kPageBytes);
    return page;
  }});
}

SharedContents patched_contents(SharedContents base, std::map<u32, Page> pages, bool all_written) {
  Contents patched{{}, all_written, base->has_unknown, base->parts + 1};
  for (const auto& [number, page] : pages) patched.has_unknown = patched.has_unknown || page.unknown != 0;
  patched.read = [base = std::move(base), pages = std::move(pages)](u64 offset) {
    Page page = base->read(offset);
    const u32 number = offset / kPageBytes, skipped = offset % kPageBytes;
    if (const auto first = pages.find(number); first != pages.end())
      splice(page, 0, first->second, skipped, kPageBytes - skipped);
    if (const auto second = pages.find(number + 1); skipped != 0 && second != pages.end())
      splice(page, kPageBytes - skipped, second->second, 0, skipped);
    return page;
  };
  return shared(std::move(patched));
}

ByteMask BoxCopy::paste(u64 offset, Page& page) const {
  ByteMask replaced = 0;
  const u64 end = std::min(offset + kPageBytes, to.end());
  for (std::optional<u64> at = to.first_from(offset); at && *at < end;) {
    const u64 z = (*at - to.base) / to.slice_pitch, y = (*at - to.row(0, z)) / to.pitch, x = *at - to.row(y, z);
    const u64 count = std::min(to.extent.width - x, end - *at);
    replaced |= splice(page, *at - offset, source->read(from.row(y, z) + x), 0, count);
    at = to.first_from(*at + count);
  }
  return replaced;
}

SharedContents copied_contents(SharedContents below, const BoxCopy& copy, u64 size) {
  const Contents& source = *copy.source;
  if (copy.to.bytes() == size) below = filled_contents({});
  // A page of narrow rows reads the source once for each of them.
  const u64 rows = std::min(copy.to.extent.height * copy.to.extent.depth, 1 + kPageBytes / copy.to.pitch);
  Contents copied{{}, below->all_written && source.all_written, below->has_unknown || source.has_unknown};
  copied.parts = below->parts + rows * source.parts;
  if (copied.parts > kMostParts) return unknown_contents();
  copied.read = [below = std::move(below), copy](u64 offset) {
    Page page = below->read(offset);
    copy.paste(offset, page);
    return page;
  };
  return shared(std::move(copied));
}

}  // namespace gridmark::sim
