// Textures and pitched memory that are described one way and used another.
#include <fmt/format.h>

#include <algorithm>

#include "judge/causes/conditions.h"
#include "judge/causes/rules.h"
#include "support/text.h"

namespace gridmark::causes {
namespace {

struct Texel {
  std::int64_t bits = 0;
  bool is_floating = false;

  bool operator==(const Texel&) const = default;
  std::string text() const { return fmt::format("{}-bit {}", bits, is_floating ? "floating-point" : "integer"); }
};

/// The type in a name such as `tex2D<float>`.
Texel texel_named(std::string_view word) {
  const std::string_view type = word.substr(word.find('<') + 1);
  return {8 * bytes_of_type(type), has_word(type, "float")};
}

void find_wrong_format(Analysis& analysis, const Nodes& fetches) {
  Nodes formats = analysis.program.all(Kind::call);
  std::erase_if(formats, [](const Node* call) { return !call->word.starts_with("cudaCreateChannelDesc"); });
  const auto texel_of = [&](const Node* call) {
    if (call->children.size() != 5) return texel_named(call->word);
    return Texel{analysis.values.value((*call)[0]).constant().value_or(0), (*call)[4].word.ends_with("Float")};
  };
  for (const Node* fetch :
       formats.empty() || analysis.program.mentions("cudaReadModeNormalizedFloat") ? Nodes() : fetches) {
    const Texel read = texel_named(fetch->word);
    const auto may_fit = [&](const Node* format) { return texel_of(format).bits == 0 || texel_of(format) == read; };
    if (read.bits == 0 || std::ranges::any_of(formats, may_fit)) continue;
    analysis
        .blame_all(*formats[0],
                   fmt::format("{} on line {} reads a texture whose format on line {} is {}", fetch->word, fetch->line,
                               formats[0]->line, texel_of(formats[0]).text()),
                   "the type in cudaCreateChannelDesc must be that of the array's elements, and of the fetch")
        .other_line = fetch->line;
    return;
  }
}

void find_wrong_extent(Analysis& analysis, const Node& extent, bool is_width, const std::vector<Polynomial>& shape) {
  const Polynomial given = analysis.values.value(extent), &wanted = shape[is_width ? 1 : 0];
  if (given.varying() != 0 || (given - wanted).constant().value_or(-1) >= 0) return;
  analysis.blame_all(
      extent,
      fmt::format("line {} gives the texture a {} of {}, but the array has {} {}", extent.line,
                  is_width ? "width" : "height", "`" + given.text() + "`", wanted.text(),
                  is_width ? "columns" : "rows"),
      "a texture's width counts the elements of a row, and its height the rows; only the pitch counts bytes");
}

void find_wrong_fields(Analysis& analysis, const Nodes& fetches, const std::vector<Polynomial>& shape) {
  const Program& program = analysis.program;
  for (const Node* assignment : program.all(Kind::assignment)) {
    const Node &field = (*assignment)[0], &value = (*assignment)[1];
    if (field.is(Kind::member, {"width", "height"}) && field[0].word == "pitch2D" && shape.size() == 2)
      find_wrong_extent(analysis, value, field.word == "width", shape);
    const auto is_pitch = [](const Node& node) { return node.word == "cudaMallocPitch"; };
    if (field.is(Kind::member, {"pitchInBytes"}) && program.mentions("cudaMallocPitch") &&
        !program.derives_from(value, is_pitch)) {
      analysis.blame_all(
          value,
          fmt::format("line {} gives the texture a pitch of {}, and not the one from cudaMallocPitch", value.line,
                      quoted(analysis.values.resolved(value))),
          "cudaMallocPitch pads each row, and says in its second argument how many bytes a row then has");
    }
    const auto is_in_texels = [&](const Node* fetch) {
      return !program.derives_from((*fetch)[1],
                                   [](const Node& node) { return node.word == "/" && node.kind == Kind::binary; });
    };
    if (field.is(Kind::member, {"normalizedCoords"}) && (value.text == "1" || value.text == "true") &&
        std::ranges::all_of(fetches, is_in_texels)) {
      analysis.blame_values(
          value,
          fmt::format("line {} makes the texture's coordinates run from 0 to 1, but the fetches count elements",
                      value.line),
          "leave normalizedCoords at 0");
    }
  }
  for (const Node* call : shape.size() == 2 ? program.all(Kind::call) : Nodes()) {
    if (call->word != "cudaMallocArray" || call->children.size() < 4) continue;
    find_wrong_extent(analysis, (*call)[2], true, shape);
    find_wrong_extent(analysis, (*call)[3], false, shape);
  }
}

void find_swapped_coordinates(Analysis& analysis, const Node& fetch, const std::vector<Polynomial>& shape) {
  if (!fetch.word.starts_with("tex2D") || fetch.children.size() < 3 || shape.size() != 2 || shape[0] == shape[1])
    return;
  const std::vector<Condition> conditions = conditions_at(analysis.values, fetch);
  const auto runs_over = [&](const Node& coordinate, const Polynomial& extent) {
    const Polynomial position = analysis.values.value(coordinate).part(&Symbol::is_position);
    return std::ranges::any_of(upper_bounds(conditions, position),
                               [&](const Bound& bound) { return (bound.limit - extent).constant().has_value(); });
  };
  if (!runs_over(fetch[1], shape[0]) || !runs_over(fetch[2], shape[1])) return;
  analysis.blame_values(fetch,
                        fmt::format("{} on line {} has the row first and the column second", quoted(fetch), fetch.line),
                        "tex2D takes x, the column, and then y, the row");
}

/// A pitch that is changed after its allocation may have been divided already.
bool counts_bytes(const Analysis& analysis, const Symbol& symbol) {
  const Node& value = analysis.values.node_of(symbol);
  const Node* pitch = symbol.kind == Symbol::Kind::variable ? &value
                      : value.kind == Kind::subscript       ? analysis.program.root_variable(value)
                                                            : nullptr;
  const auto fills_it = [&](const Node* change) {
    return change->word == "cudaMallocPitch" && change->children.size() > 1 &&
           analysis.program.root_variable((*change)[1]) == pitch;
  };
  return pitch != nullptr && !analysis.program.changes_of(*pitch).empty() &&
         std::ranges::all_of(analysis.program.changes_of(*pitch), fills_it);
}

/// `whole` moves `pointer` on by `offset` elements.
void find_pitch_in_elements(Analysis& analysis, const Node& whole, const Node& pointer, const Node& offset) {
  const Node* variable = pointer.kind == Kind::name ? analysis.program.root_variable(pointer) : nullptr;
  const auto is_pitch = [&](const Symbol& symbol) {
    return is_one_of(symbol.kind, {Symbol::Kind::variable, Symbol::Kind::opaque}) && counts_bytes(analysis, symbol);
  };
  if (variable == nullptr || !is_pointer(*variable) || bytes_of_type(variable->parent->word) <= 1 ||
      !analysis.values.value(offset).has_any(is_pitch))
    return;
  analysis.blame_indexes(
      whole, fmt::format("{} on line {} counts elements, but the pitch in it counts bytes", quoted(whole), whole.line),
      "divide the pitch by the sizeof of an element, or add it to a char pointer");
}

void find_ignored_pitch(Analysis& analysis, const Access& access) {
  const Program& program = analysis.program;
  const Node* allocation = access.origin.pitched_allocation();
  if (allocation == nullptr || allocation->children.size() < 2 || !access.origin.arrays.empty()) return;
  const auto is_pitch = [&](const Node& node) {
    return std::ranges::any_of(access.origin.allocations, [&](const Node* call) {
      return call->children.size() > 1 && program.root_variable((*call)[1]) == &node;
    });
  };
  const Polynomial index = analysis.values.value(*access.indexes[0]);
  if (!program.derives_from(*access.node, is_pitch) && index.varying().has(Symbol::Kind::argument)) {
    analysis.blame_indexes(
        *access.node,
        fmt::format("{} on line {} ignores the pitch, though cudaMallocPitch on line {} has padded the rows",
                    quoted(*access.node), access.node->line, allocation->line),
        "a row of pitched memory starts pitch bytes after the one before it, which is pitch / sizeof(element) "
        "elements");
  }
}

}  // namespace

void find_texture_mistakes(Analysis& analysis) {
  for (const Access& access : analysis.accesses) find_ignored_pitch(analysis, access);
  for (const Kind kind : {Kind::subscript, Kind::binary}) {
    for (const Node* node : analysis.program.all(kind)) {
      if (kind == Kind::subscript || node->word == "+") find_pitch_in_elements(analysis, *node, (*node)[0], (*node)[1]);
    }
  }
  Nodes fetches = analysis.program.all(Kind::call);
  std::erase_if(fetches, [](const Node* call) {
    return !call->word.starts_with("tex") || !contains(call->word, "<") || call->children.size() < 2;
  });
  if (fetches.empty()) return;
  // The texture is taken to be of the result's shape only where the lab steps one array through time.
  const Function* function = analysis.values.function;
  const std::vector<Polynomial> shape =
      analysis.is_stencil() ? analysis.values.shape_of(function->first_result()) : std::vector<Polynomial>();
  find_wrong_format(analysis, fetches);
  find_wrong_fields(analysis, fetches, shape);
  for (const Node* fetch : fetches) find_swapped_coordinates(analysis, *fetch, shape);
}

}  // namespace gridmark::causes
