#include "analysis/notation.h"

#include "analysis/watchdog.h"

namespace tt::analysis {
namespace {

constexpr std::string_view kIntPrefix = "int = ";

template <class Parts, class Text>
std::string listed(const Parts& parts, const char* separator, const Text& text_of) {
  std::string words;
  const char* before = "";
  for (const auto& part : parts) words += std::exchange(before, separator) + text_of(part);
  return words;
}

std::string dim_text(const Dim& dim) {
  const std::string label = dim.name ? join(dim.name, "=") : "";
  if (is_vague(dim.size)) return dim.run ? "..." : label + "_";
  return join(label, dim.run ? "*" : "", dim.may_be_1 ? "#" : "", size_text(dim.size));
}

}  // namespace

std::string shape_text(const Shape& shape) { return listed(shape, " ", dim_text); }

std::string array_text(Program& program, const Array& array) {
  return program.array_text(array, shape_text(array.shape), false);
}

std::string hint_text(Program& program, const Hint& hint) {
  const auto text_of = [](const Axis& axis) { return axis.text; };
  return program.array_text(hint.array, hint.axes ? listed(*hint.axes, " ", text_of) : "...", true);
}

std::string value_text(Program& program, const Value& value) {
  Watchdog::check();
  if (const Array* array = value.as<Array>()) return array_text(program, *array);
  if (!is_vague(value.size())) return join(kIntPrefix, size_text(value.size()));
  if (const Many* many = value.as<Many>()) {
    if (many->run) return dim_text(*many->run);
    const std::string element = value_text(program, many->element);
    return element.empty() ? "" : element + ", ...";
  }
  const Items* items = value.as<Items>();
  if (!items) return "";
  bool says_something = false;
  const std::string words = listed(items->items, ", ", [&](const Value& item) {
    const std::string word = value_text(program, item);
    says_something |= !word.empty();
    return word.empty() ? "_" : word.substr(word.starts_with(kIntPrefix) ? kIntPrefix.size() : 0);
  });
  if (!says_something) return "";
  return items->is_mutable ? join("[", words, "]") : join("(", words, ")");
}

std::string arrays_text(Program& program, const Values& values) {
  Values arrays;
  std::ranges::copy_if(values, std::back_inserter(arrays), &Value::is<Array>);
  return listed(arrays, ", ", [&](const Value& array) { return value_text(program, array); });
}

}  // namespace tt::analysis
