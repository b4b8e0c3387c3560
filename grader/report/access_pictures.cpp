#include "report/access_pictures.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "report/excerpt.h"
#include "report/page_parts.h"
#include "report/source_views.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::uint32_t kWarpLanes = 32, kSector = 32, kBankCount = 32, kWord = 4;
/// In the units of the picture, which templates/accesses.html makes 412 wide.
constexpr double kMargin = 54, kPitch = 11, kRowWidth = kWarpLanes * kPitch, kLaneTop = 16, kMemoryTop = 70;

/// The lanes along the top, and whatever is added below them. The paths are SVG path data.
struct AccessDrawing {
  std::string links, empty, used, wasted;
  View labels = View::array();

  explicit AccessDrawing(const WarpAccess& access) {
    for (std::uint32_t lane = 0; lane < kWarpLanes; ++lane) {
      const bool is_active = std::ranges::count(access.lanes, lane, &WarpAccess::Lane::lane) > 0;
      box(is_active ? used : empty, kMargin + lane * kPitch + 1, kLaneTop, kPitch - 2, kPitch - 1);
    }
    number_columns(kLaneTop - 4);
  }

  static void box(std::string& path, double x, double y, double width, double height) {
    path += fmt::format("M{:.1f} {:.1f}h{:.1f}v{:.1f}h{:.1f}z", x, y, width, height, -width);
  }
  void label(double x, double y, const std::string& text, const char* align = "start") {
    labels.push_back({{"x", x}, {"y", y}, {"text", text}, {"align", align}});
  }
  void number_columns(double y) {
    for (const int column : {0, 8, 16, 24, 31})
      label(kMargin + (column + 0.5) * kPitch, y, std::to_string(column), "middle");
  }
  void link(std::uint32_t lane, double x) {
    links += fmt::format("M{:.1f} {:.0f}L{:.1f} {:.0f}", kMargin + (lane + 0.5) * kPitch, kLaneTop + kPitch - 1, x,
                         kMemoryTop);
  }
  View view(double height) const {
    return {{"height", height}, {"links", links},   {"empty", empty},
            {"used", used},     {"wasted", wasted}, {"labels", labels}};
  }
};

/// The sectors in the order of their addresses, with a gap wherever some lie between.
View sectors_view(const WarpAccess& access) {
  constexpr double kHeight = 24;
  std::set<std::uint32_t> offsets;
  std::map<std::uint32_t, double> left_edges;
  for (const WarpAccess::Lane& lane : access.lanes) {
    offsets.insert(lane.offset);
    left_edges[lane.offset / kSector];
  }
  const std::uint32_t first = left_edges.begin()->first, last = left_edges.rbegin()->first;
  const auto follows_gap = [&](const auto& sector) {
    return sector.first != first && !left_edges.contains(sector.first - 1);
  };
  const double gaps = std::ranges::count_if(left_edges, follows_gap);
  const double gap = std::min(16.0, kRowWidth / 5 / std::max(gaps, 1.0));
  const double width = std::min(kRowWidth / 4, (kRowWidth - gaps * gap) / left_edges.size());
  const double inset = width / 40;

  AccessDrawing drawing(access);
  double x = kMargin + (kRowWidth - gaps * gap - width * left_edges.size()) / 2;
  for (auto& sector : left_edges) {
    if (follows_gap(sector)) {
      if (gap >= 12) drawing.label(x + gap / 2, kMemoryTop + 13, "…", "middle");
      x += gap;
    }
    sector.second = x;
    AccessDrawing::box(drawing.empty, x + inset, kMemoryTop, width - 2 * inset, kHeight);
    x += width;
  }
  const double byte = (width - 4 * inset) / kSector;
  const auto x_of = [&](std::uint32_t offset) {
    return left_edges.at(offset / kSector) + 2 * inset + offset % kSector * byte;
  };
  for (const std::uint32_t offset : offsets) {
    AccessDrawing::box(drawing.used, x_of(offset) + 0.4, kMemoryTop + 3, std::max(access.width * byte - 0.8, 1.2),
                       kHeight - 6);
  }
  for (const WarpAccess::Lane& lane : access.lanes)
    drawing.link(lane.lane, x_of(lane.offset) + access.width * byte / 2);
  drawing.label(0, kMemoryTop + 15, "sectors");
  drawing.label(left_edges.begin()->second, kMemoryTop + kHeight + 13, "0");
  drawing.label(x, kMemoryTop + kHeight + 13, readable_count(std::uint64_t{last - first + 1} * kSector, "byte"), "end");

  const std::size_t sectors = left_edges.size(), wanted = offsets.size() * access.width;
  const std::size_t runs =
      std::ranges::count_if(offsets, [&](std::uint32_t at) { return !offsets.contains(at + access.width); });
  // A run of neighbouring elements that starts in the middle of a sector needs one more, however lanes are laid out.
  const bool is_coalesced = sectors <= (wanted + kSector - 1) / kSector + 1 || wanted >= runs * kSector;
  const bool is_scattered = !is_coalesced && 2 * wanted < runs * kSector && 2 * wanted < sectors * kSector;
  View view = drawing.view(kMemoryTop + kHeight + 17);
  view["tone"] = is_coalesced ? "good" : is_scattered ? "bad" : "warning";
  view["rating"] = is_coalesced ? "coalesced" : is_scattered ? "not coalesced" : "partly coalesced";
  view["cost"] = fmt::format("{}: {} bytes move, and {} of them {} used.", counted(sectors, "sector"),
                             readable_number(sectors * kSector), wanted, wanted == 1 ? "is" : "are");
  return view;
}

/// A column for each bank, and a row for each pass. Lanes that want the same word share a cell.
View banks_view(const WarpAccess& access) {
  struct Cell {
    std::uint32_t bank, pass;
    bool is_conflict;
  };
  std::vector<Cell> cells;
  std::uint32_t passes = 0, fewest = 0, deepest = 0;
  AccessDrawing drawing(access);
  const std::uint32_t banks_each = std::max(access.width / kWord, 1U);
  for (std::uint32_t phase = 0; phase < kWarpLanes / access.phase_lanes; ++phase) {
    std::set<std::uint32_t> words;
    std::array<std::uint32_t, kBankCount> depths{};
    for (const auto& [lane, offset] : access.lanes) {
      if (lane / access.phase_lanes != phase) continue;
      const std::uint32_t bank = offset / kWord % kBankCount;
      drawing.link(lane, kMargin + (bank + banks_each / 2.0) * kPitch);
      if (!words.insert(offset / kWord).second) continue;
      cells.push_back({bank, passes + depths[bank], depths[bank] > 0});
      ++depths[bank];
    }
    passes += std::ranges::max(depths);
    deepest = std::max(deepest, std::ranges::max(depths));
    fewest += words.empty() ? 0 : 1;
  }

  const double row = std::clamp(128.0 / passes, 4.0, 14.0), bottom = kMemoryTop + row * passes;
  for (std::uint32_t bank = 0; bank < kBankCount; ++bank)
    AccessDrawing::box(drawing.empty, kMargin + bank * kPitch, kMemoryTop, kPitch, row * passes);
  for (const auto& [bank, pass, is_conflict] : cells) {
    AccessDrawing::box(is_conflict ? drawing.wasted : drawing.used, kMargin + bank * kPitch + 1,
                       kMemoryTop + pass * row + row / 8, banks_each * kPitch - 2, row * 0.75);
  }
  drawing.label(0, kMemoryTop + row / 2 + 3.5, "pass 1");
  if (passes > 1) drawing.label(0, bottom - row / 2 + 2.5, fmt::format("pass {}", passes));
  drawing.label(0, bottom + 13, "banks");
  drawing.number_columns(bottom + 13);

  View view = drawing.view(bottom + 17);
  view["tone"] = passes == fewest ? "good" : "bad";
  view["rating"] = passes == fewest ? "no bank conflict" : fmt::format("{}-way bank conflict", deepest);
  view["cost"] = fmt::format("{} pass{}{}.", passes, passes == 1 ? "" : "es",
                             passes > fewest ? fmt::format(", where {} would do", fewest)
                             : passes > 1    ? fmt::format(", as each lane wants {} bytes", access.width)
                                             : "");
  return view;
}

const char* verb_of(const WarpAccess& access) {
  return access.is_atomic ? "updates" : access.writes ? "writes" : "reads";
}

/// Atomics on one address take turns, so lanes that share one do not get it at the price of one lane.
void note_contention(const WarpAccess& access, View& view) {
  std::map<std::uint32_t, int> lanes_at;
  int most = 0;
  for (const WarpAccess::Lane& lane : access.lanes) most = std::max(most, ++lanes_at[lane.offset]);
  if (!access.is_atomic || most < 2) return;
  view["cost"] = fmt::format("{} Atomics on one address also take turns.", view["cost"].get<std::string>());
  if (view["tone"] == "good")
    view.update({{"tone", "warning"}, {"rating", fmt::format("{} atomics on one address", most)}});
}

std::string pattern_text(const WarpAccess& access) {
  const std::vector<WarpAccess::Lane>& lanes = access.lanes;
  const char* verb = verb_of(access);
  if (access.elements.empty()) return "";
  if (lanes.size() == 1)
    return fmt::format("Only lane {} takes part, and {} {}.", lanes[0].lane, verb, access.elements[0]);
  if (std::ranges::count(lanes, lanes[0].offset, &WarpAccess::Lane::offset) == std::ssize(lanes))
    return fmt::format("Each of {} lanes {} {}.", lanes.size(), verb, access.elements[0]);
  if (lanes[0].offset == lanes[1].offset)
    return fmt::format("Lanes {} and {} share {}.", lanes[0].lane, lanes[1].lane, access.elements[0]);
  return fmt::format("Lane {} {} {}, and lane {} {} {}.", lanes[0].lane, verb, access.elements[0], lanes[1].lane, verb,
                     access.elements.back());
}

}  // namespace

View accesses_view(std::span<const WarpAccess> accesses, const Source& source) {
  View views = View::array();
  if (accesses.empty()) return views;
  const SourceLines lines = source_lines(source);
  const LineTable table = line_table_of(source);
  for (const WarpAccess& access : accesses) {
    const FileLine place = table.place_of(access.line);
    const auto file = lines.find(place.file);
    if (access.lanes.empty() || file == lines.end() || place.line < 1 || place.line > std::ssize(file->second))
      continue;
    const std::string& code = file->second[place.line - 1];
    View view = access.is_shared ? banks_view(access) : sectors_view(access);
    note_contention(access, view);
    view.update({{"anchor", anchor_of(table, place)},
                 {"place", "L" + table.describe(access.line).substr(1)},
                 {"action", fmt::format("{}{}{}", verb_of(access),
                                        access.is_atomic ? ""
                                        : access.writes  ? " to"
                                                         : " from",
                                        access.is_shared ? " shared" : "")},
                 {"array", access.array},
                 {"code", code.substr(std::min(code.find_first_not_of(' '), code.size()), kLongestQuotedLine)},
                 {"pattern", pattern_text(access)}});
    views.push_back(std::move(view));
  }
  return views;
}

}  // namespace gridmark
