// One value that stands for several: those of two paths, or all the items of a list.
#pragma once

#include "analysis/values.h"

namespace tt::analysis {

// A size that may stand for two that differ in form, or else unknown.
using CommonSize = std::function<Size(Size, Size)>;

// What holds of both. mypy sees to None, so "a tensor or None" is that tensor.
Value joined(const Value& a, const Value& b, const CommonSize& common = nullptr);
Value joined(const Values& values);
// Using a name that one side lacks is an error there, so it keeps the other side's value.
NameMap<Value> joined(const NameMap<Value>& a, const NameMap<Value>& b, const CommonSize& common);

Value element_of(const Values& items);
// One that is too long keeps only what its items have in common.
Value sequence(Values items, bool is_mutable = false);

// One value as a stand-in for many: its opaque sizes may differ from each to the next.
Value generalised(const Value& value);
inline Value any_element(const Values& items) { return generalised(element_of(items)); }

}  // namespace tt::analysis
