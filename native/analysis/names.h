// Identifiers, and the small maps that they key.
#pragma once

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "core/name.h"

namespace tt::analysis {

inline bool operator==(Name name, std::string_view word) { return name && spelling(name) == word; }

inline bool among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}
inline bool among(Name name, std::initializer_list<std::string_view> words) {
  return name && among(spelling(name), words);
}

struct NameHash {
  std::size_t operator()(Name name) const { return name.id; }
};
using NameSet = std::unordered_set<Name, NameHash>;

template <class T, bool kSorted>
class FlatMap {
 public:
  using Entry = std::pair<Name, T>;

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  int size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  bool operator==(const FlatMap&) const = default;

  const T* find(Name name) const {
    const auto at = place(name);
    return at != end() && at->first == name ? &at->second : nullptr;
  }
  bool contains(Name name) const { return find(name) != nullptr; }
  T get(Name name, T otherwise = T()) const {
    const T* found = find(name);
    return found ? *found : std::move(otherwise);
  }
  void set(Name name, T value) {
    if (entries_.empty()) entries_.reserve(4);
    const auto at = entries_.begin() + (place(name) - begin());
    if (at != end() && at->first == name) {
      at->second = std::move(value);
    } else {
      entries_.emplace(at, name, std::move(value));
    }
  }
  void erase(Name name) {
    if (contains(name)) entries_.erase(place(name));
  }
  template <class Change>
  FlatMap mapped(const Change& change) const {
    FlatMap changed = *this;
    for (Entry& entry : changed.entries_) entry.second = change(entry.second);
    return changed;
  }

 private:
  auto place(Name name) const {
    if (!kSorted) return std::ranges::find(entries_, name, &Entry::first);
    return std::ranges::lower_bound(entries_, name.id, {}, [](auto& e) { return e.first.id; });
  }

  std::vector<Entry> entries_;
};

// Its order differs from run to run, so no message may depend on it.
template <class T>
using NameMap = FlatMap<T, true>;
// In the order of insertion, and searched from the start.
template <class T>
using NameList = FlatMap<T, false>;

}  // namespace tt::analysis
