// mypy's objects, and what has been read from each.
#pragma once

#include <deque>

#include "analysis/symbols.h"
#include "python/attributes.h"

namespace tt::python {

template <Spelled cls>
bool is_node(const Object& object) {
  return has_class(object, imported<"mypy.nodes", cls>());
}

template <Spelled cls>
bool is_type(const Object& object) {
  return has_class(object, imported<"mypy.types", cls>());
}

inline Object object_of(analysis::Handle handle) {
  return handle ? Object::borrow(static_cast<PyObject*>(handle)) : none();
}

// Source code may hold lone surrogates, which these two let through.
std::string string_of(const Object& string);
Object to_string(std::string_view words);
Name name_of(const Object& string);
// A bool, an int, a float, a complex number or a string; anything for the rest.
analysis::Value literal_of(const Object& constant);
analysis::Passing passing_of(const Object& kind);

// Clears Python's error and gives it, unless it is one such as Ctrl-C, which is thrown on.
Object take_exception();

// Keeps each object alive, so that its address stays its own.
template <class T>
class ByIdentity {
 public:
  T* find(const Object& object) const {
    const auto found = known_.find(object.get());
    return found == known_.end() ? nullptr : found->second;
  }
  T& add(const Object& object, T read = T()) {
    return *(known_[object.get()] = &kept_.emplace_back(object, std::move(read)).second);
  }
  auto begin() const { return kept_.begin(); }
  auto end() const { return kept_.end(); }

 private:
  std::unordered_map<PyObject*, T*> known_;
  std::deque<std::pair<Object, T>> kept_;
};

}  // namespace tt::python
