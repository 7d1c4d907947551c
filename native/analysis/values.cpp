#include "analysis/values.h"

#include "analysis/symbols.h"
#include "analysis/watchdog.h"

namespace tt::analysis {
namespace {

template <class... Comparable>
bool have_equal_content(const Value& a, const Value& b) {
  return ((a.is<Comparable>() && *a.as<Comparable>() == *b.as<Comparable>()) || ...);
}

}  // namespace

void Shared::destroy() const {
  static std::vector<const Shared*>& waiting = *new std::vector<const Shared*>;
  static bool destroying = false;
  if (destroying) return waiting.push_back(this);
  destroying = true;
  delete this;
  while (!waiting.empty()) {
    const Shared* next = waiting.back();
    waiting.pop_back();
    delete next;
  }
  destroying = false;
}

Value::Value(const Class& cls)
    : Value(cls.stands_for ? Tag::PropertyClass : Tag::Class, Number::Other, std::intptr_t(&cls)) {}

std::optional<double> Value::magnitude() const {
  if (tag_ != Tag::Constant || size().is_symbol()) return std::nullopt;
  return number_ >= Number::Float ? std::bit_cast<double>(word_) : double(word_);
}

// An instance equals only itself.
bool Value::operator==(const Value& other) const {
  if (is_same(other)) return true;
  if (tag_ != Tag::Box || other.tag_ != Tag::Box || word_ != other.word_) return false;
  Watchdog::check();
  return have_equal_content<Array, Items, Many, std::string, Choice, Table, Slice, Bound, Method,
                            Callback, Awaitable, Bindings>(*this, other);
}

const NameMap<Value>& Attributes::all() const {
  Watchdog::check();
  if (make_) made_ = std::exchange(make_, nullptr)();
  return made_;
}

Value transformed(const Value& value, const std::function<Value(const Value&)>& change) {
  Watchdog::check();
  const auto inner = [&](const Value& part) { return transformed(part, change); };
  if (const Items* items = value.as<Items>()) {
    Items changed = *items;
    for (Value& item : changed.items) item = inner(item);
    return changed;
  }
  if (const Many* many = value.as<Many>()) {
    return Many{inner(many->element), many->count, many->run};
  }
  if (const Table* table = value.as<Table>()) {
    return Table{table->entries.mapped(inner), inner(table->rest)};
  }
  return change(value);
}

}  // namespace tt::analysis
