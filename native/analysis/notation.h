// Values printed as people write their types.
#pragma once

#include "analysis/program.h"

namespace tt::analysis {

std::string shape_text(const Shape& shape);
std::string array_text(Program& program, const Array& array);
std::string hint_text(Program& program, const Hint& hint);
// Empty for a value that holds no array and no size.
std::string value_text(Program& program, const Value& value);
// Those of the values that are arrays, with commas between.
std::string arrays_text(Program& program, const Values& values);

}  // namespace tt::analysis
