#include "judge/causes/program.h"

#include <algorithm>
#include <array>
#include <set>

#include "cuda/syntax/parser.h"
#include "support/text.h"

namespace gridmark::causes {
namespace {

constexpr std::size_t kLongestQuote = 70;

/// `ns::kernel<16>` gives `kernel`.
std::string_view plain_word(std::string_view word) {
  word = word.substr(0, word.find('<'));
  return word.substr(word.rfind(':') + 1);
}

/// A compiler also ends a line at a carriage return that stands alone.
std::string as_lines(std::string text) {
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text + "\n";
}

void add_declarators(const Node& declaration, const Node& place, Nodes& found) {
  if (declaration.kind != Kind::declaration) return;
  for (auto own = declaration.children.rbegin(); own != declaration.children.rend(); ++own) {
    if (own->precedes(place)) found.push_back(&*own);
  }
}

}  // namespace

Program::Program(const Source& source, const std::vector<std::string>& entries) : text_(as_lines(source.text)) {
  for (const auto& [path, text] : source.headers) text_ += as_lines(text);
  syntax::parse(text_, root_);
  for (const Node& item : root_.children) {
    if (item.kind == Kind::macro || item.kind == Kind::function) globals_.emplace(item.word, &item);
    if (item.kind != Kind::declaration) continue;
    for (const Node& declarator : item.children) {
      // What looks like arguments may be a prototype's parameters.
      if (!declarator[1].text.starts_with('(') || has_word(item.word, "dim3"))
        globals_.emplace(declarator.word, &declarator);
    }
  }
  for (const auto& [name, item] : globals_) {
    if (std::ranges::count(entries, name) > 0) add_used(*item);
  }
  for (std::size_t done = 0; done < used_.size(); ++done) {
    for (const auto& [name, item] : globals_) {
      const auto names_it = [&name = name](const Node& node) {
        return node.kind == Kind::unknown ? has_word(node.text, name) : plain_word(node.word) == name;
      };
      if (used_[done]->any(names_it)) add_used(*item);
    }
  }
  std::ranges::sort(used_, {}, &Node::begin);
  for (const Node* item : used_) {
    for (const Node* node : item->all()) {
      by_kind_[node->kind].push_back(node);
      if (node->kind == Kind::call || node->kind == Kind::launch) calls_[declaration_of(*node)].push_back(node);
      note_changes(*node);
    }
  }
}

void Program::add_used(const Node& item) {
  const Node* whole = item.kind == Kind::declarator ? item.parent : &item;
  if (std::ranges::count(used_, whole) == 0) used_.push_back(whole);
}

void Program::note_changes(const Node& node) {
  const auto changes = [&](const Node& target) {
    const Node* variable = root_variable(target);
    const bool is_through_pointer =
        variable != nullptr && is_pointer(*variable) && !is_array(*variable) && target.bare().kind != Kind::name;
    if (variable != nullptr && !is_through_pointer) changes_[variable].push_back(&node);
  };
  if (node.kind == Kind::assignment || node.kind == Kind::postfix || node.is(Kind::prefix, {"++", "--"}))
    changes(node[0]);
  if (node.kind == Kind::unknown) {
    for (const Node* variable : locals_at(node)) {
      if (has_word(node.text, variable->word) && !has_word(variable->parent->word, "const"))
        changes_[variable].push_back(&node);
    }
  }
  if (node.kind != Kind::call) return;
  const Node* function = declaration_of(node);
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    const bool is_reference = function != nullptr && function->kind == Kind::function &&
                              i < (*function)[0].children.size() && contains((*function)[0][i][0].lead(), "&");
    if (node[i].bare().is(Kind::prefix, {"&"})) changes(node[i].bare()[0]);
    if (is_reference || plain_word(node.word) == "swap") changes(node[i]);
  }
}

bool Program::mentions(std::string_view word) const {
  const auto names_it = [&](const Node& node) {
    return has_word(node.kind == Kind::unknown ? node.text : node.word, word);
  };
  return std::ranges::any_of(used_, [&](const Node* item) { return item->any(names_it); });
}

bool Program::is_understood() const {
  const auto hides_function = [](const Node& item) {
    return item.kind == Kind::unknown && contains(item.text, "(") && contains(item.text, "{");
  };
  // A macro that checks for errors is not an expression, but does nothing to the data.
  const auto hides_work = [](const Node* node) {
    return node->enclosing(Kind::macro) == nullptr || contains(node->text, "[") || contains(node->text, "Idx") ||
           contains(node->text, "<<<");
  };
  return std::ranges::none_of(root_.children, hides_function) && std::ranges::none_of(all(Kind::unknown), hides_work);
}

bool Program::is_only_subscripted(const Node& array) const {
  return std::ranges::none_of(all(Kind::name), [&](const Node* use) {
    return use->word == array.word && use->parent->kind != Kind::subscript && declaration_of(*use) == &array;
  });
}

Nodes Program::locals_at(const Node& place) const {
  Nodes found;
  for (const Node* scope = place.parent; scope != nullptr && scope != &root_; scope = scope->parent) {
    const bool has_parameters = scope->kind == Kind::function || scope->kind == Kind::macro;
    if (!has_parameters && scope->kind != Kind::block && scope->kind != Kind::loop) continue;
    const std::vector<Node>& items = has_parameters ? (*scope)[0].children : scope->children;
    for (auto item = items.rbegin(); item != items.rend(); ++item) add_declarators(*item, place, found);
  }
  return found;
}

const Node* Program::visible(std::string_view name, const Node& place) const {
  for (const Node* local : locals_at(place)) {
    if (local->word == name) return local;
  }
  return globals_.count(name) == 1 ? globals_.find(name)->second : nullptr;
}

const Node* Program::declaration_of(const Node& use) const {
  const bool is_use = use.kind == Kind::name || use.kind == Kind::call || use.kind == Kind::launch;
  return is_use && !use.word.starts_with("std::") ? visible(plain_word(use.word), use) : nullptr;
}

const Node* Program::root_variable(const Node& use) const {
  const Node& bare = use.bare();
  if (bare.kind == Kind::subscript || bare.kind == Kind::member || bare.is(Kind::prefix, {"*", "&"}))
    return root_variable(bare[0]);
  const Node* declared = bare.kind == Kind::name ? declaration_of(bare) : nullptr;
  return declared != nullptr && declared->kind == Kind::declarator ? declared : nullptr;
}

Nodes Program::arguments_for(const Node& parameter) const {
  Nodes passed;
  const std::size_t place = place_of(parameter);
  for (const Node* call : calls_of(*parameter.parent->parent->parent)) {
    if (place < arguments_of(*call).size()) passed.push_back(&arguments_of(*call)[place]);
  }
  return passed;
}

bool Program::derives_from(const Node& node, const std::function<bool(const Node&)>& fits) const {
  std::set<const Node*> seen;
  for (Nodes due{&node}; !due.empty();) {
    const Node& next = *due.back();
    due.pop_back();
    if (!seen.insert(&next).second) continue;
    if (fits(next)) return true;
    // A call of the runtime fills in a pointer or a pitch, which owe nothing to its other arguments.
    if (next.kind == Kind::call && next.word.starts_with("cudaMalloc")) continue;
    if (const Node* declared = declaration_of(next)) due.push_back(declared);
    if (next.kind == Kind::declarator) {
      due.push_back(&next[1]);
      std::ranges::copy(changes_of(next), std::back_inserter(due));
      if (is_parameter(next)) std::ranges::copy(arguments_for(next), std::back_inserter(due));
    } else if (next.kind == Kind::function || next.kind == Kind::macro || next.kind == Kind::assignment) {
      due.push_back(&next[1]);
    } else {
      for (const Node& child : next.children) due.push_back(&child);
    }
  }
  return false;
}

bool is_kernel(const Node& function) {
  return function.kind == Kind::function && has_word(function.lead(), "__global__");
}

bool is_device_code(const Node& node) {
  const Node* function = node.enclosing(Kind::function);
  return function != nullptr && (is_kernel(*function) || has_word(function->lead(), "__device__"));
}

bool is_barrier(const Node& node) { return node.is(Kind::call, {"__syncthreads"}); }
bool is_parameter(const Node& declarator) { return declarator.parent->parent->kind == Kind::list; }
bool is_pointer(const Node& declarator) {
  return contains(declarator.lead(), "*") || (is_parameter(declarator) && !declarator[0].children.empty());
}
bool is_array(const Node& declarator) { return !declarator[0].children.empty() && !is_parameter(declarator); }
bool is_shared(const Node& declarator) { return has_word(declarator.parent->word, "__shared__"); }
bool is_floating(const Node& declarator) {
  return has_word(declarator.parent->word, "float") || has_word(declarator.parent->word, "double");
}

bool is_whole_number(const Node& declarator) {
  constexpr std::array kWords{"int",    "unsigned", "long",     "short",   "char",    "uint",
                              "size_t", "int32_t",  "uint32_t", "int64_t", "uint64_t"};
  return !is_pointer(declarator) && !is_array(declarator) && !is_floating(declarator) &&
         std::ranges::any_of(kWords, [&](const char* word) { return has_word(declarator.parent->word, word); });
}

std::size_t place_of(const Node& parameter) { return parameter.parent - parameter.parent->parent->children.data(); }

const std::vector<Node>& arguments_of(const Node& call) {
  return call.kind == Kind::launch ? call[1].children : call.children;
}

bool is_floating_literal(const Node& node) {
  return node.kind == Kind::number && !node.word.starts_with("0x") &&
         node.word.find_first_of(".eE") != std::string_view::npos;
}

std::int64_t bytes_of_type(std::string_view type) {
  constexpr auto kSizes = std::to_array<std::pair<const char*, int>>({{"double", 8},
                                                                      {"long", 8},
                                                                      {"size_t", 8},
                                                                      {"uint64_t", 8},
                                                                      {"int64_t", 8},
                                                                      {"char", 1},
                                                                      {"uint8_t", 1},
                                                                      {"short", 2},
                                                                      {"half", 2},
                                                                      {"__half", 2},
                                                                      {"float", 4},
                                                                      {"int", 4},
                                                                      {"unsigned", 4},
                                                                      {"uint32_t", 4},
                                                                      {"int32_t", 4}});
  if (contains(type, "*")) return sizeof(void*);
  const auto* known = std::ranges::find_if(kSizes, [&](const auto& size) { return has_word(type, size.first); });
  return known != kSizes.end() && !contains(type, "<") ? known->second : 0;
}

std::string quoted(const Node& node) {
  std::string text;
  for (const char letter : node.text.substr(0, kLongestQuote)) {
    const bool is_space = letter == ' ' || letter == '\t' || letter == '\n' || letter == '\r';
    if (!is_space || !text.ends_with(' ')) text += is_space ? ' ' : letter;
  }
  return "`" + printable(text) + (node.text.size() > kLongestQuote ? "...`" : "`");
}

}  // namespace gridmark::causes
