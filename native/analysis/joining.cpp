#include "analysis/joining.h"

#include "analysis/watchdog.h"

namespace tt::analysis {
namespace {

using AttributesRef = Ref<const Attributes>;

// The same ones, if that changes nothing.
AttributesRef generalised(const AttributesRef& attributes) {
  const auto general = [attributes] {
    return attributes->all().mapped(
        [](const Value& value) { return analysis::generalised(value); });
  };
  if (attributes->general) return attributes;
  if (attributes->is_deferred()) return make<Attributes>(general, attributes->recipes, true);
  NameMap<Value> made = general();
  return made == attributes->all() ? attributes : AttributesRef(make<Attributes>(std::move(made)));
}

// `a` itself, if that holds of both.
AttributesRef joined_attributes(const AttributesRef& a, const AttributesRef& b,
                                const CommonSize& common) {
  if (a.get() == b.get()) return a;
  if (!a->is_deferred() || !b->is_deferred()) {
    NameMap<Value> both = joined(a->all(), b->all(), common);
    return both == a->all() ? a : AttributesRef(make<Attributes>(std::move(both)));
  }
  std::vector<Value> recipes = a->recipes;
  for (const Value& recipe : b->recipes) {
    if (std::ranges::find(recipes, recipe) == recipes.end()) recipes.push_back(recipe);
  }
  if (recipes.size() == a->recipes.size()) return generalised(a);
  const auto both = [a, b] { return joined(a->all(), b->all(), nullptr); };
  return generalised(make<Attributes>(both, std::move(recipes), false));
}

Value joined_instances(const Value& first, const Instance& b, const CommonSize& common) {
  const Instance& a = first.get<Instance>();
  if (!a.attributes || !b.attributes) {
    return !a.attributes && a.path.empty() ? first : Instance{a.cls};
  }
  Instance both = a.with(joined_attributes(a.attributes, b.attributes, common));
  both.fresh = a.fresh && b.fresh;
  return both.fresh == a.fresh && both.attributes.get() == a.attributes.get() ? first : both;
}

Size joined_sizes(Size a, Size b, const CommonSize& common) {
  if (a == b) return a;
  return common && !a.is_unknown() && !b.is_unknown() ? common(a, b) : Size::unknown();
}

Array joined_arrays(const Array& a, const Array& b, const CommonSize& common) {
  Array both{.library = a.library};
  for (const Role role : kRoles) {
    const Bits x = a[role], y = b[role];
    both[role] = {x.possible | y.possible, x.variable == y.variable ? x.variable : 0};
  }
  if (!runs_line_up(a.shape, b.shape)) return both;
  both.shape = a.shape;
  for (int i = 0; i < a.shape.size(); ++i) {
    Dim& dim = both.shape[i];
    dim.size = joined_sizes(dim.size, b.shape[i].size, common);
    if (dim.name != b.shape[i].name) dim.name = {};
    dim.may_be_1 |= b.shape[i].may_be_1;
  }
  return both;
}

Value joined_items(const Items& a, const Items& b, const CommonSize& common) {
  Items both{a.items, a.is_mutable || b.is_mutable};
  if (a.counted() && b.counted() && a.items.size() == b.items.size()) {
    for (int i = 0; i < a.items.size(); ++i) both.items[i] = joined(a.items[i], b.items[i], common);
    return both;
  }
  both.items.append(b.items.begin(), b.items.end());
  return any_items(any_element(both.items), Size::unknown(), both.is_mutable);
}

}  // namespace

Value joined(const Value& a, const Value& b, const CommonSize& common) {
  if (a == b) return a;
  Watchdog::check();
  if (a.is_none() || b.is_none()) {
    const Value& other = a.is_none() ? b : a;
    return other.is<Array>() || other.is<Instance>() || other.is<Items>() ? other : Value();
  }
  if (a.is_size() && b.is_size()) return joined_sizes(a.size(), b.size(), common);
  if (const Array *x = a.as<Array>(), *y = b.as<Array>(); x && y && x->library == y->library) {
    return joined_arrays(*x, *y, common);
  }
  if (const Items *x = a.as<Items>(), *y = b.as<Items>(); x && y) {
    return joined_items(*x, *y, common);
  }
  if (const Instance *x = a.as<Instance>(), *y = b.as<Instance>(); x && y && x->cls == y->cls) {
    return joined_instances(a, *y, common);
  }
  return a.number() == b.number() ? Value::some(a.number()) : Value();
}

Value joined(const Values& values) {
  Value all = values.empty() ? Value() : values[0];
  for (int i = 1; i < values.size(); ++i) all = joined(all, values[i]);
  return all;
}

NameMap<Value> joined(const NameMap<Value>& a, const NameMap<Value>& b, const CommonSize& common) {
  NameMap<Value> both = a;
  for (const auto& [name, value] : b) {
    const Value* other = a.find(name);
    if (!other || !other->is_same(value)) {
      both.set(name, other ? joined(*other, value, common) : value);
    }
  }
  return both;
}

Value element_of(const Values& items) {
  Values elements;
  for (const Value& item : items) elements.push_back(element_in(item));
  return joined(elements);
}

Value sequence(Values items, bool is_mutable) {
  if (items.size() <= kMostItems) return Items{std::move(items), is_mutable};
  return any_items(element_of(items), Size::unknown(), is_mutable);
}

Value generalised(const Value& value) {
  return transformed(value, [](const Value& leaf) -> Value {
    if (is_opaque(leaf.size())) return Size::unknown();
    if (const Instance* instance = leaf.as<Instance>(); instance && instance->attributes) {
      const AttributesRef attributes = generalised(instance->attributes);
      return attributes.get() == instance->attributes.get() ? leaf : instance->with(attributes);
    }
    const Array* array = leaf.as<Array>();
    if (!array || std::ranges::none_of(array->shape, is_opaque, &Dim::size)) return leaf;
    Array general = *array;
    for (Dim& dim : general.shape) dim.size = is_opaque(dim.size) ? Size::unknown() : dim.size;
    return general;
  });
}

}  // namespace tt::analysis
