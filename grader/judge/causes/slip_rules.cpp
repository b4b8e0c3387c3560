// Slips of C++ that compile, but do not say what was meant.
#include <fmt/format.h>

#include <algorithm>

#include "judge/causes/rules.h"

namespace gridmark::causes {
namespace {

void find_stray_semicolons(Analysis& analysis) {
  for (const Node* empty : analysis.program.all(Kind::empty_statement)) {
    const Node& outer = *empty->parent;
    const bool ends_if = outer.kind == Kind::if_statement && empty == &outer[1] && outer[2].is_absent();
    const bool ends_for = outer.is(Kind::loop, {"for"}) && empty == &outer[3] && outer[2].word != "," &&
                          !outer[1].is_absent() && !outer[2].is_absent();
    if (!ends_if && !ends_for) continue;
    analysis.blame_all(
        *empty,
        fmt::format("a semicolon ends the `{}` on line {} at once, so the code after it is not part of it", outer.word,
                    outer.line),
        "remove the semicolon after the closing parenthesis");
  }
}

void find_idle_expressions(Analysis& analysis) {
  const auto is_idle = [&](const Node& node) {
    const bool acts = node.any([](const Node& part) {
      return part.kind == Kind::call || part.kind == Kind::assignment || part.word == "++" || part.word == "--";
    });
    return node.kind == Kind::binary && !acts && node.word != "<<" && node.word != ">>";
  };
  for (const Node* statement : analysis.program.all(Kind::expression_statement)) {
    const Node& done = (*statement)[0];
    if (done.is(Kind::name, {"__syncthreads", "__syncwarp", "__threadfence", "cudaDeviceSynchronize"})) {
      analysis.blame_all(
          done, fmt::format("{} on line {} has no parentheses, so it is never called", quoted(done), done.line),
          fmt::format("write {}();", done.word));
    } else if (is_idle(done)) {
      analysis.blame_all(done,
                         fmt::format("{} on line {} has no effect: its value is thrown away", quoted(done), done.line),
                         "= assigns and += adds to a variable; ==, + and the like only give a value");
    }
  }
  for (const Node* loop : analysis.program.all(Kind::loop)) {
    if (const Node& step = (*loop)[2]; is_idle(step)) {
      analysis.blame_all(
          step,
          fmt::format("the step {} on line {} has no effect, so the loop never advances", quoted(step), step.line),
          "a loop's step must change its counter, as += does");
    }
  }
}

/// Whether the value of a node is used as true or false.
bool is_tested(const Node& node) {
  const Node& outer = *node.parent;
  if (outer.kind == Kind::parentheses) return is_tested(outer);
  if (outer.kind == Kind::declarator) return has_word(outer.parent->word, "bool");
  return outer.is(Kind::binary, {"&&", "||"}) || outer.is(Kind::prefix, {"!"}) ||
         ((outer.kind == Kind::if_statement || outer.kind == Kind::conditional) && &node == outer.children.data());
}

void find_condition_slips(Analysis& analysis) {
  for (const Node* test : analysis.program.all(Kind::assignment)) {
    if (test->word != "=" || !is_tested(*test) || (*test)[1].kind == Kind::call) continue;
    analysis.blame_all(
        *test, fmt::format("the condition {} on line {} assigns, and does not compare", quoted(*test), test->line),
        "== compares, and = assigns");
  }
  const auto orders = [](const Node& node) { return node.is(Kind::binary, {"<", "<=", ">", ">="}); };
  for (const Node* node : analysis.program.all(Kind::binary)) {
    if (!orders(*node) || !orders((*node)[0]) || (*node)[0].word[0] != node->word[0]) continue;
    analysis.blame_indexes(*node,
                           fmt::format("{} on line {} compares the 0 or 1 that {} gives with {}", quoted(*node),
                                       node->line, quoted((*node)[0]), quoted((*node)[1])),
                           "a range takes two comparisons, joined by &&");
  }
}

/// Whether text with `inner` as its outermost operator comes apart when it is put in the place of `operand`.
bool comes_apart(const Node& inner, const Node& operand) {
  const Node& outer = *operand.parent;
  if (inner.kind != Kind::binary || outer.kind != Kind::binary) return false;
  const int own = syntax::precedence(inner.word), around = syntax::precedence(outer.word);
  return own < around || (own == around && &operand == &outer[1] && outer.is(Kind::binary, {"-", "/", "%"}));
}

void find_macro_slips(Analysis& analysis) {
  const char* const help =
      "a macro is pasted in as text: put parentheses round its whole body, and round each parameter";
  for (const Kind kind : {Kind::name, Kind::call}) {
    for (const Node* use : analysis.program.all(kind)) {
      const Node* declared = analysis.program.declaration_of(*use);
      if (declared == nullptr) continue;
      if (declared->kind == Kind::macro && comes_apart((*declared)[1], *use)) {
        analysis
            .blame_all(
                *declared,
                fmt::format("the macro `{}` on line {} has no parentheses round {}, so it comes apart in {} on line {}",
                            declared->word, declared->line, quoted((*declared)[1]), quoted(*use->parent), use->line),
                help)
            .other_line = use->line;
      }
      const Node* macro = declared->enclosing(Kind::macro);
      for (const Node* passed : macro != nullptr ? analysis.program.arguments_for(*declared) : Nodes()) {
        if (!comes_apart(*passed, *use)) continue;
        analysis
            .blame_all(
                *macro,
                fmt::format(
                    "the macro `{}` on line {} has no parentheses round `{}`, so {} from line {} comes apart in {}",
                    macro->word, macro->line, use->word, quoted(*passed), passed->line, quoted(*use->parent)),
                help)
            .other_line = passed->line;
      }
    }
  }
}

/// The white space before a node on its line. Nothing if there is code before it.
std::optional<std::string_view> indentation_of(const Program& program, const Node& node) {
  const std::string_view before(program.text().data(), node.begin());
  const std::string_view lead = before.substr(before.rfind('\n') + 1);
  return lead.find_first_not_of(" \t") == std::string_view::npos ? std::optional(lead) : std::nullopt;
}

void find_missing_braces(Analysis& analysis) {
  for (const Node* block : analysis.program.all(Kind::block)) {
    for (std::size_t i = 1; i < block->children.size(); ++i) {
      const Node &head = (*block)[i - 1], &next = (*block)[i];
      if (!head.is(Kind::loop, {"for", "while"}) && (head.kind != Kind::if_statement || !head[2].is_absent())) continue;
      const Node& body = head[head.kind == Kind::loop ? 3 : 1];
      const auto outer = indentation_of(analysis.program, head), inner = indentation_of(analysis.program, body);
      if (body.kind == Kind::block || body.kind == Kind::jump || !outer || !inner || outer == inner ||
          inner != indentation_of(analysis.program, next))
        continue;
      analysis
          .blame_all(
              next,
              fmt::format(
                  "line {} is indented as part of the `{}` on line {}, which has no braces and so ends before it",
                  next.line, head.word, head.line),
              "put braces round all the statements that belong to it")
          .other_line = head.line;
    }
  }
}

void find_missing_breaks(Analysis& analysis) {
  for (const Node* choice : analysis.program.all(Kind::if_statement)) {
    const std::vector<Node>& steps = (*choice)[1].children;
    for (std::size_t i = 1; choice->word == "switch" && i < steps.size(); ++i) {
      const std::string_view between(steps[i - 1].end(), steps[i].begin());
      const bool launches = steps[i - 1].kind == Kind::expression_statement && steps[i - 1][0].kind == Kind::launch;
      if (!launches || steps[i].kind == Kind::jump || (!has_word(between, "case") && !has_word(between, "default")))
        continue;
      analysis.blame_indexes(
          steps[i - 1], fmt::format("the case on line {} has no `break`, so the next one runs too", steps[i - 1].line),
          "end each case of a switch with break");
    }
  }
}

void find_comma_shapes(Analysis& analysis) {
  for (const Node* launch : analysis.program.all(Kind::launch)) {
    for (const std::size_t part : {0, 1}) {
      const Node& shape = analysis.values.resolved((*launch)[0][part]);
      if (!shape.is(Kind::binary, {","})) continue;
      analysis.blame_all(
          shape,
          fmt::format("{} on line {} is no dim3 but a comma expression, which gives only its last number",
                      quoted(*shape.parent), shape.line),
          "write dim3(x, y), or declare it as dim3 name(x, y)");
    }
  }
}

}  // namespace

void find_slips(Analysis& analysis) {
  for (const auto rule : {find_stray_semicolons, find_idle_expressions, find_condition_slips, find_macro_slips,
                          find_missing_braces, find_missing_breaks, find_comma_shapes})
    rule(analysis);
}

}  // namespace gridmark::causes
