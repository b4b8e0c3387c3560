#include "cuda/sim/sampling/paged_region.h"

#include <utility>

namespace gridmark::sim {
namespace {

constexpr u32 kPagesPerWord = 64;
/// About what the race checker keeps for one page.
constexpr u64 kShadowBytes = 600;

ByteMask bytes_of_lane(const Access& access, unsigned lane) {
  return low_bits(access.width) << access.offsets[lane] % kPageBytes;
}

}  // namespace

PagedRegion::PagedRegion(Region& region, SharedContents contents, u64 bytes_made)
    : region(region),
      contents_(std::move(contents)),
      places_(region.size / kPageBytes + 1),
      ever_made_(places_.size() / kPagesPerWord + 1) {
  if (contents_->all_written) region.unwritten = 0;
  for (u32 number = 0; u64{number} * kPageBytes < bytes_made; ++number) add(number).differs = true;
}

PagedRegion::PageState& PagedRegion::add(u32 number) {
  places_[number] = states_.size() + 1;
  return states_.emplace_back(PageState{number});
}

void PagedRegion::put(PageState& state, const Page& page) {
  const u64 offset = u64{state.number} * kPageBytes;
  const u32 count = bytes_in(state.number);
  if ((page.written & ~page.unknown) != 0) std::memcpy(&region.bytes[offset], page.bytes.data(), count);
  // A region with no unwritten byte keeps no flags, so one that is copied into it can only become unknown.
  state.unknown = region.unwritten == 0 ? page.unknown | ~page.written : page.unknown;
  state.unknown &= low_bits(count);
  if (region.unwritten == 0 || (page.written == 0 && !state.differs)) return;
  for (u32 at = 0; at < count; ++at) {
    const u8 flag = page.written >> at & 1;
    region.unwritten += region.written[offset + at] - flag;
    region.written[offset + at] = flag;
  }
}

void PagedRegion::make(u32 number, PagingCost& cost) {
  put(add(number), contents_->read(u64{number} * kPageBytes));
  ++cost.pages;
  u64& made = ever_made_[number / kPagesPerWord];
  if (made == 0) {
    ++cost.system_pages;
    cost.bytes += u64{kPagesPerWord} * kPageBytes * (region.unwritten == 0 ? 1 : 2);
  }
  const u64 bit = u64{1} << number % kPagesPerWord;
  if ((made & bit) == 0) cost.bytes += sizeof(PageState) + (region.label.read_only ? 0 : kShadowBytes);
  made |= bit;
}

Mask PagedRegion::unknown_lanes(const Access& access) const {
  if (access.pattern != Pattern::scattered && !has_unknown(access.span.begin, access.span.end)) return 0;
  Mask lanes = 0;
  for (const unsigned lane : lanes_of(access.lanes)) {
    if ((find(access.offsets[lane] / kPageBytes)->unknown & bytes_of_lane(access, lane)) != 0) lanes |= kLaneBit[lane];
  }
  return lanes;
}

bool PagedRegion::has_unknown(u64 begin, u64 end) const {
  for (u64 number = begin / kPageBytes; number * kPageBytes < end; ++number) {
    if (find(number)->unknown != 0) return true;
  }
  return false;
}

void PagedRegion::note_store(const Access& access, Mask unknown_lanes, u32 launch) {
  for (const unsigned lane : lanes_of(access.lanes)) {
    PageState& state = states_[places_[access.offsets[lane] / kPageBytes] - 1];
    const ByteMask bytes = bytes_of_lane(access, lane);
    state.stored = (state.launch == launch ? state.stored : 0) | bytes;
    state.unknown = has_lane(unknown_lanes, lane) ? state.unknown | bytes : state.unknown & ~bytes;
    state.launch = launch;
    state.line = access.line;
    state.differs = true;
  }
}

Page PagedRegion::page(u32 number) const {
  const u64 offset = u64{number} * kPageBytes;
  const PageState* state = find(number);
  if (state == nullptr) return contents_->read(offset);
  Page page{.written = region.unwritten == 0 ? kWholePage : 0, .unknown = state->unknown};
  std::memcpy(page.bytes.data(), &region.bytes[offset], bytes_in(number));
  for (u32 at = 0; region.unwritten != 0 && at < bytes_in(number); ++at)
    page.written |= ByteMask{region.written[offset + at]} << at;
  return page;
}

std::vector<u32> PagedRegion::made_in(const StridedBytes& box) const {
  const u64 first = box.base / kPageBytes, last = (box.end() - 1) / kPageBytes;
  std::vector<u32> places;
  if (last - first < states_.size()) {
    for (u64 number = first; number <= last; ++number) {
      if (places_[number] != 0) places.push_back(places_[number] - 1);
    }
    return places;
  }
  for (u32 place = 0; place < states_.size(); ++place) {
    if (states_[place].number >= first && states_[place].number <= last) places.push_back(place);
  }
  return places;
}

SharedContents PagedRegion::snapshot(const StridedBytes& box) const {
  std::map<u32, Page> pages;
  for (const u32 place : made_in(box)) {
    if (states_[place].differs) pages.emplace(states_[place].number, page(states_[place].number));
  }
  return pages.empty() ? contents_ : patched_contents(contents_, std::move(pages), region.unwritten == 0);
}

void PagedRegion::apply(const BoxCopy& copy) {
  contents_ = copied_contents(contents_, copy, region.size);
  for (const u32 place : made_in(copy.to)) {
    PageState& state = states_[place];
    Page changed = page(state.number);
    if (copy.paste(u64{state.number} * kPageBytes, changed) == 0) continue;
    state.differs = true;
    state.line = 0;
    put(state, changed);
  }
  // The description has taken the place of one with unwritten bytes, so the pages that show those are out of date.
  if (contents_->all_written && region.unwritten != 0) {
    for (PageState& state : states_) state.unknown |= ~page(state.number).written & low_bits(bytes_in(state.number));
    region.unwritten = 0;
  }
}

void PagedRegion::forget(std::optional<u32> launch) {
  contents_ = unknown_contents();
  region.unwritten = 0;
  std::vector<PageState> earlier = std::exchange(states_, {});
  for (PageState& state : earlier) {
    places_[state.number] = 0;
    state.unknown |= state.launch == launch ? ~state.stored : kWholePage;
    if (state.unknown != kWholePage) add(state.number) = state;
  }
}

std::vector<u32> PagedRegion::stored_pages() const {
  std::vector<u32> numbers;
  for (const PageState& state : states_) {
    if (state.differs) numbers.push_back(state.number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

int PagedRegion::storing_line(u64 offset) const {
  const PageState* state = find(offset / kPageBytes);
  return state == nullptr ? 0 : state->line;
}

}  // namespace gridmark::sim
