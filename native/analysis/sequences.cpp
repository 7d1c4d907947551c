// Tuples, lists and mappings: iterating, unpacking, indexing and changing them.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

Value item_at(const Items& container, const Value& key) {
  const Values& items = container.items;
  const Size index = key.size();
  if (below(index, leading(items)) && !below(index, -trailing(items))) {
    return items[index.word() + (below(index, 0) ? items.size() : 0)];
  }
  const bool is_outside = key.number() != Number::Int || (index.known() && container.counted());
  return is_outside ? Value() : any_element(items);
}

// As Python slices a list. Each of the three is None or a constant.
Values python_slice(const Values& items, const Slice& part) {
  const int64 count = items.size(), step = part.step.is_none() ? 1 : part.step.size().word();
  const int64 lowest = step < 0 ? -1 : 0, highest = count + lowest;
  const auto position = [&](const Value& bound, bool is_lowest) {
    if (bound.is_none()) return is_lowest ? lowest : highest;
    const int64 index = bound.size().word();
    return std::clamp(index < 0 ? index + count : index, lowest, highest);
  };
  Values taken;
  const int64 stop = position(part.stop, step < 0);
  for (int64 i = position(part.start, step > 0); step > 0 ? i < stop : i > stop; i += step) {
    taken.push_back(items[i]);
  }
  return taken;
}

Value sliced(const Items& container, const Slice& part) {
  const Values& items = container.items;
  const bool counted = container.counted();
  const auto is_clear = [&](const Value& bound) {
    const Size index = bound.size();
    const bool is_beside = !below(index, -trailing(items)) && !below(leading(items), index);
    return bound.is_none() || (index.known() && (counted || is_beside));
  };
  const bool forward =
      part.step.is_none() || (counted && part.step.size().known() && part.step != 0);
  // `[1:-1]` and `[-2:3]` take a whole run only if the bounds stay on their own sides of it.
  const bool crossed = below(part.start.size(), 0) && below(-1, part.stop.size());
  if (forward && is_clear(part.start) && is_clear(part.stop) && (counted || !crossed)) {
    return Items{python_slice(items, part), container.is_mutable};
  }
  return any_items(any_element(items), Size::unknown(), container.is_mutable);
}

}  // namespace

Items items_of(Frame& frame, const Value& value, const Node& node) {
  Value found = value;
  if (value.tensor()) found = rows(frame, value, node);
  if (const Instance* instance = value.as<Instance>()) {
    const Name iterate = Name::intern("__iter__");
    found = as_items(frame, value, node);
    if (!found.is<Items>() && instance->cls->member(iterate).exists) {
      found = call(frame, attribute(frame, value, iterate, node), {&node});
    }
  }
  return found.is<Items>() ? found.get<Items>() : Items{{Many()}};
}

Size length_of(const Items& items) {
  Size total = 0;
  for (const Value& item : items.items) {
    total = add(total, item.is<Many>() ? item.get<Many>().count : 1);
  }
  return total;
}

Size length(Frame& frame, const Value& value) {
  if (const Array* array = value.as<Array>()) {
    return array->shape.empty() || array->shape[0].run ? Size::unknown() : size_of(array->shape[0]);
  }
  const Value held = value.is<Instance>() ? held_by(frame, value.get<Instance>()) : value;
  return held.is<Items>() ? length_of(held.get<Items>()) : Size::unknown();
}

Values unpacked(const Items& items, int count, int star) {
  if (star == count && items.counted()) {
    return items.items.size() == count ? items.items : Values(count);
  }
  const int front = star < count ? star : leading(items.items), after = count - star - 1;
  Values parts;
  for (int i = 0; i < count; ++i) parts.push_back(item_at(items, i < front ? i : i - count));
  if (star < count) {
    const Value rest = sliced(items, {star, after ? -after : Value::none(), Value::none()});
    parts[star] = Items{rest.get<Items>().items, true};
  }
  return parts;
}

Value item_of(const Value& container, const Value& key) {
  if (const Table* table = container.as<Table>()) {
    if (!key.is<std::string>()) return table->entries.empty() ? table->rest : Value();
    return table->entries.get(Name::intern(key.get<std::string>()), table->rest);
  }
  const Items* items = container.as<Items>();
  if (!items) return {};
  return key.is<Slice>() ? sliced(*items, key.get<Slice>()) : item_at(*items, key);
}

Value concatenated(const Items& left, const Items& right) {
  Values items = left.items;
  items.append(right.items.begin(), right.items.end());
  return sequence(std::move(items), left.is_mutable);
}

Value repeated(const Items& items, Size count) {
  const Size total = multiply(count, items.items.size());
  if (!count.known() || !below(total, kMostItems + 1)) {
    return any_items(element_of(items.items), multiply(length_of(items), count), items.is_mutable);
  }
  Items copies{{}, items.is_mutable};
  for (int i = 0; i < total.word(); ++i) {
    copies.items.push_back(items.items[i % items.items.size()]);
  }
  return copies;
}

Value changed_list(Frame& frame, const Items& items, Name method, const Call& call) {
  const Value first = call.argument(0);
  if (method == "append") return concatenated(items, {{first}});
  if (among(method, {"extend", "__iadd__"})) {
    return concatenated(items, items_of(frame, first, *call.node));
  }
  Values listed = items.items;
  const Size index = first.size();
  if (method == "__setitem__" && items.counted() && below(index, listed.size()) &&
      !below(index, -listed.size())) {
    listed[index.word() + (below(index, 0) ? listed.size() : 0)] = call.argument(1, "", {});
    return Items{listed, true};
  }
  if (among(method, {"insert", "__setitem__", "add_module"}) && !call.args.empty()) {
    listed.append(call.args.begin() + 1, call.args.end());
  }
  return any_items(first.is<Slice>() ? Value() : any_element(listed), Size::unknown(), true);
}

Value call_container_method(Frame& frame, const Value& container, Name method, const Call& call) {
  const Items* items = container.as<Items>();
  if (is_mutator(method) || among(method, {"__setitem__", "__iadd__", "popleft", "appendleft"})) {
    const Value after =
        items && method != "appendleft" ? changed_list(frame, *items, method, call) : Value();
    forget_aliases(frame, container);
    update(frame, call.target, after);
    if (items && method == "pop") return item_of(container, call.argument(0, "", -1));
    return method == "__iadd__" ? after : Value();
  }
  if (items) return method == "copy" ? *items : Value();
  const Value entry = item_of(container, {});
  if (method == "values") return any_items(entry);
  return method == "items" ? any_items(Items{{Value(), entry}}) : Value();
}

}  // namespace tt::analysis
