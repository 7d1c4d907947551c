#include "rules/shape/names.h"

namespace tt::rules {
namespace {

int gap_in(const Names& names) {
  int gap = -1;
  for (int i = 0; i < names.size(); ++i) {
    if (names[i] != kEllipsisName) continue;
    require(gap < 0, ErrorKind::Shape, "the names ", names, " hold more than one '...'");
    gap = i;
  }
  return gap;
}

}  // namespace

Shape labelled(const Shape& input, const Names& names) {
  const int gap = gap_in(names);
  require(has_variadic(input) ||
              (gap < 0 ? names.size() == input.size() : names.size() - 1 <= input.size()),
          ErrorKind::Shape, "shape ", input, " has ", input.size(), " dims, but the names are ",
          names);
  Shape result = input;
  if (gap < 0 && has_variadic(input)) result = Shape(names.size(), Dim(Size::unknown()));
  for (int i = 0; i < names.size(); ++i) {
    if (i != gap)
      result[position(result, gap >= 0 && i > gap ? i - names.size() : i)].name = names[i];
  }
  return result;
}

Shape renamed(const Shape& input, const Names& names) {
  if (!(names == Names{Name()})) return labelled(input, names);
  Shape unnamed = input;
  for (Dim& dim : unnamed) dim.name = {};
  return unnamed;
}

Shape renamed_from(const Shape& input, const Names& pairs) {
  require(!pairs.contains(kEllipsisName), ErrorKind::Shape, "'...' is not a name");
  Shape result = input;
  for (int i = 0; i < pairs.size(); i += 2) {
    result[position(input, dim_named(input, pairs[i]))].name = pairs[i + 1];
  }
  return result;
}

Shape refined(const Shape& input, const Names& names) {
  Shape result = labelled(input, names);
  if (has_variadic(input) && !has_variadic(result)) return result;
  for (int i = 0; i < input.size(); ++i) {
    if (!result[i].name) result[i].name = input[i].name;
    require(!input[i].name || input[i].name == result[i].name, ErrorKind::Shape, "axis ", i,
            " of shape ", input, " is named '", input[i].name, "', not '", result[i].name,
            "'; use rename to replace a name");
  }
  return result;
}

Ints alignment(const Shape& input, const Names& names) {
  const bool has_gap = gap_in(names) >= 0;
  Ints unlisted;
  for (int i = 0; i < rank_of(input); ++i) {
    if (!input[i].name && Algebra::current) throw Undecidable();
    if (input[i].name && names.contains(input[i].name)) continue;
    require(has_gap, ErrorKind::Shape, "axis ", i, " of shape ", input, " is missing from ", names);
    unlisted.push_back(i);
  }
  Ints sources;
  Names seen;
  for (Name name : names) {
    require(name && !seen.contains(name), ErrorKind::Shape, "the names ", names,
            " must be distinct, and not None");
    seen.push_back(name);
    if (name == kEllipsisName) {
      sources.append(unlisted.begin(), unlisted.end());
    } else {
      sources.push_back(has_name(input, name) ? dim_named(input, name) : -1);
    }
  }
  return sources;
}

Shape aligned(const Shape& input, const Names& names) {
  Names added;
  for (Name name : names) {
    if (name != kEllipsisName && !has_name(input, name)) added.push_back(name);
  }
  Shape result;
  const Name* next = added.begin();
  for (int64 source : alignment(input, names)) {
    result.push_back(source < 0 ? Dim(1, *next++) : input[source]);
  }
  return result;
}

}  // namespace tt::rules
