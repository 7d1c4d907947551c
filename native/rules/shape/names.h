// Shapes with other names. A list of names may hold one "...", for the dims it leaves alone.
#pragma once

#include "rules/axes.h"

namespace tt::rules {

Shape labelled(const Shape& input, const Names& names);
// Likewise, but a lone None drops every name.
Shape renamed(const Shape& input, const Names& names);
// `pairs` holds each old name, then its new one.
Shape renamed_from(const Shape& input, const Names& pairs);
Shape refined(const Shape& input, const Names& names);
Shape aligned(const Shape& input, const Names& names);
// For each dim of `aligned(input, names)`, the dim of the input that it is, or -1 for a new one.
Ints alignment(const Shape& input, const Names& names);

}  // namespace tt::rules
