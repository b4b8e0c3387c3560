// Sizes and pointers that are passed to the CUDA runtime.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "judge/causes/rules.h"
#include "judge/causes/runtime_calls.h"

namespace gridmark::causes {
namespace {

constexpr const char* kCountsBytes = "it counts bytes: multiply the number of elements by the sizeof of one";

const Node* size_of_in(const Program& program, const Node& count) {
  const Node* found = nullptr;
  program.derives_from(count,
                       [&](const Node& node) { return node.kind == Kind::size_of && (found = &node) != nullptr; });
  return found;
}

bool is_known(const Polynomial& value) { return value.varying() == 0 && value != 0; }

/// The lab's array that a pointer is the start of. Null if it may be others too, of other shapes.
const Argument* array_at(const Analysis& analysis, const Node& pointer) {
  const Origin origin = origin_of(analysis.values, pointer);
  const auto shaped = std::ranges::find_if(origin.arrays, [](const Argument* a) { return a->role != Role::scratch; });
  return pointer.bare().kind == Kind::name && shaped != origin.arrays.end() ? *shaped : nullptr;
}

Polynomial elements_of(const Evaluator& values, const Argument& array, bool is_row) {
  const std::vector<Polynomial> shape = values.shape_of(array);
  if (shape.empty()) return 0;
  return is_row ? shape.back() : strides_of(shape)[0] * shape[0];
}

/// Whether it has found that the count is in elements, or in those of another type.
bool find_wrong_unit(Analysis& analysis, const Node& call, const ByteCount& count) {
  const Node &size = call[count.count], *variable = analysis.program.root_variable(call[count.pointer]);
  const std::int64_t element = variable != nullptr ? bytes_of_type(variable->parent->word) : 0;
  const Polynomial bytes = analysis.values.value(size);
  if (element <= 1) return false;
  const Argument* array = array_at(analysis, call[count.pointer]);
  const Polynomial whole =
      array != nullptr ? elements_of(analysis.values, *array, count.measure != ByteCount::Measure::whole) : 0;
  const Node* unit = size_of_in(analysis.program, size);
  const Node& written = analysis.values.resolved(size);
  const std::string start = fmt::format("{} on line {} is given {}", call.word, call.line, quoted(written));
  if (unit == nullptr) {
    const bool is_odd =
        std::ranges::any_of(bytes.terms(), [&](const auto& term) { return term.second % element != 0; });
    const bool is_counted = !analysis.program.derives_from(size, [&](const Node& node) {
      return node.word.starts_with("cuda") ||
             (node.kind == Kind::member && !built_in_of(node) && node.word.size() > 1) ||
             (node.kind == Kind::number && analysis.values.value(node) == element);
    });
    const bool is_copy = !call.word.starts_with("cudaMalloc");
    if (bytes == 0 || (bytes != whole && !(is_counted && (is_odd || analysis.values.function == nullptr))))
      return false;
    analysis
        .blame_all(call,
                   fmt::format("{} bytes, with no sizeof, so it {} only 1/{} of that many elements of `{}`", start,
                               call.word.starts_with("cudaMemset") ? "sets"
                               : is_copy                           ? "copies"
                                                                   : "has room for",
                               element, variable->word),
                   kCountsBytes)
        .other_line = written.line;
    return true;
  }
  const std::int64_t measured = analysis.values.value(*unit).constant().value_or(element);
  const bool is_short = measured < element && measured > 1;
  if (!is_short && (measured == element || !(unit == &written || (whole != 0 && bytes == whole * measured))))
    return false;
  if (unit == &written && whole == 0 && !is_short) return false;
  analysis
      .blame_all(*unit,
                 fmt::format("{}, in which {} is {}, but an element of `{}` has {} bytes", start, quoted(*unit),
                             measured, variable->word, element),
                 "multiply the number of elements by the sizeof of the element's own type; the sizeof of a pointer "
                 "says nothing of its array")
      .other_line = call.line;
  return true;
}

void find_wrong_count(Analysis& analysis, const Node& call, const ByteCount& count) {
  const Evaluator& values = analysis.values;
  const Argument* array = array_at(analysis, call[count.pointer]);
  if (array == nullptr || count.measure != ByteCount::Measure::whole) return;
  const Polynomial bytes = values.value(call[count.count]), elements = elements_of(values, *array, false);
  const auto element = static_cast<std::int64_t>(bytes_of(array->type));
  if (!is_known(bytes) || elements == 0 || bytes == elements * element) return;
  // A copy of a part is often meant. It is not where it is the function's only one for this array.
  const auto others = std::ranges::count_if(analysis.program.all(Kind::call), [&](const Node* other) {
    return std::ranges::any_of(byte_counts_of(*other), [&](const ByteCount& own) {
      return other->word == call.word && own.pointer == count.pointer &&
             array_at(analysis, (*other)[own.pointer]) == array;
    });
  });
  if (others > 1 || (bytes == element && count.pointer == 1)) return;
  Suspect& suspect = analysis.blame_all(
      values.resolved(call[count.count]),
      fmt::format("{} on line {} is given {} bytes, but {} has {} elements of {} bytes", call.word, call.line,
                  quoted(values.resolved(call[count.count])), array->name, elements.text(), element),
      "work the size out from the extents of the whole array");
  suspect.other_line = call.line;
  // A fixed number of bytes may well be meant.
  if (bytes.constant() && !elements.constant()) suspect.symptoms = {Symptom::partly_copied};
}

void find_wrong_pitch(Analysis& analysis, const Node& call, const ByteCount& count) {
  const Origin origin = origin_of(analysis.values, call[count.pointer]);
  const Node* allocation = origin.pitched_allocation();
  const bool is_padded =
      analysis.program.derives_from(call[count.count], [](const Node& node) { return node.word == "cudaMallocPitch"; });
  if (allocation != nullptr && origin.arrays.empty() && !is_padded) {
    analysis.blame_all(
        call,
        fmt::format(
            "{} on line {} takes {} as the pitch of {}, whose rows have the pitch from cudaMallocPitch on line {}",
            call.word, call.line, quoted(call[count.count]), quoted(call[count.pointer]), allocation->line),
        "each pointer is followed by its own pitch");
  } else if (origin.allocations.empty() && !origin.arrays.empty() && is_padded) {
    analysis.blame_all(call,
                       fmt::format("{} on line {} takes {} as the pitch of {}, whose rows are not padded", call.word,
                                   call.line, quoted(call[count.count]), quoted(call[count.pointer])),
                       "each pointer is followed by its own pitch, which for the lab's arrays is the bytes of one row");
  }
}

void find_swapped_arguments(Analysis& analysis, const Node& call) {
  if (call.is(Kind::call, {"cudaMemset", "cudaMemsetAsync"}) && call.children.size() > 2 &&
      analysis.values.value(call[2]) == 0) {
    analysis.blame_all(
        call, fmt::format("{} on line {} sets 0 bytes, to the value {}", call.word, call.line, quoted(call[1])),
        "its arguments are the pointer, the value, and then the number of bytes");
  }
  for (const ByteCount& count : call.word.starts_with("cudaMem") ? byte_counts_of(call) : std::vector<ByteCount>()) {
    const Node* end = &call[count.pointer];
    if (!end->bare().is(Kind::prefix, {"&"}) || end->bare()[0].kind != Kind::name) continue;
    const Node* variable = analysis.program.root_variable(*end);
    if (variable == nullptr || !is_pointer(*variable) || is_array(*variable) ||
        analysis.values.value(call[count.count]) == 8)
      continue;
    analysis.blame_all(
        call,
        fmt::format("{} on line {} is given {}, which is the address of the pointer and not of its array", call.word,
                    call.line, quoted(*end)),
        "only an allocation takes the address of the pointer: leave out the &");
  }
  if (!call.is(Kind::call, {"cudaMemcpy", "cudaMemcpyAsync", "cudaMemcpy2D"}) || call.children.size() < 4) return;
  const Node& from = call[call.word == "cudaMemcpy2D" ? 2 : 1];
  // The function's last transfer reads a result, and writes where nobody will look.
  const Nodes& launches = analysis.program.all(Kind::launch);
  const Node* function = call.enclosing(Kind::function);
  const Argument* source = array_at(analysis, from);
  const Node* named = analysis.program.root_variable(from);
  const auto is_later = [&](const Node* other) {
    return call.precedes(*other) && other->word.starts_with("cudaMemcpy");
  };
  if (source == nullptr || named == nullptr || !source->is_result() || analysis.values.lab_argument(*named) != source ||
      launches.empty() || !launches.back()->precedes(call) || function == nullptr ||
      !function->holds(*launches.back()) || call.enclosing(Kind::loop) != nullptr ||
      !analysis.program.changes_of(*named).empty() || std::ranges::any_of(analysis.program.all(Kind::call), is_later) ||
      !call[call.children.size() - 1].word.ends_with("ToDevice"))
    return;
  analysis.blame_values(call,
                        fmt::format("the last copy, on line {}, goes from {} to {}, and not into {}", call.line,
                                    quoted(from), quoted(call[0]), source->name),
                        "a copy's destination comes first, and its source second");
}

void find_shared_size(Analysis& analysis, const Node& launch) {
  if (launch[0].children.size() < 3) return;
  const Node& size = launch[0][2];
  const auto is_dynamic = [](const Node& node) {
    return node.kind == Kind::declarator && is_shared(node) && has_word(node.parent->word, "extern");
  };
  for (const Access& access : analysis.accesses) {
    const std::int64_t element = bytes_of_type(access.variable->parent->word);
    const Node* kernel = analysis.program.declaration_of(launch);
    if (access.function() != kernel ||
        !(is_dynamic(*access.variable) ||
          (is_pointer(*access.variable) && analysis.program.derives_from((*access.variable)[1], is_dynamic))) ||
        element <= 1 || analysis.values.value(size) == 0)
      continue;
    const Node* unit = size_of_in(analysis.program, size);
    const std::int64_t measured = unit != nullptr ? analysis.values.value(*unit).constant().value_or(element) : 1;
    const std::optional<std::int64_t> bytes = analysis.values.value(size).constant();
    const std::string start = fmt::format("the launch on line {} gives a block {} bytes of shared memory", launch.line,
                                          quoted(analysis.values.resolved(size)));
    analysis.blame_access(
        access, launch,
        unit == nullptr      ? start + ", with no sizeof"
        : measured < element ? fmt::format("{}, but its elements have {} bytes each", start, element)
        : bytes              ? fmt::format("{}, which is room for {} elements in all", start, *bytes / element)
                             : start,
        measured < element ? kCountsBytes : "that size must hold every tile that is cut from it, halos included");
  }
}

}  // namespace

void find_size_mistakes(Analysis& analysis) {
  for (const Node* call : analysis.program.all(Kind::call)) {
    find_swapped_arguments(analysis, *call);
    for (const ByteCount& count : byte_counts_of(*call)) {
      if (count.measure == ByteCount::Measure::pitch) find_wrong_pitch(analysis, *call, count);
      if (!find_wrong_unit(analysis, *call, count)) find_wrong_count(analysis, *call, count);
    }
  }
  for (const Node* launch : analysis.program.all(Kind::launch)) find_shared_size(analysis, *launch);
}

}  // namespace gridmark::causes
