#include "rules/reduce.h"

namespace tt::rules {

Shape reduced(const Shape& input, const std::optional<Ints>& dims, bool keepdim) {
  const bool all = !dims || dims->empty() || input.empty();
  if (all && !keepdim) return {};
  SmallVector<bool, 8> chosen(input.size(), all);
  if (!all) {
    for (int64 dim : *dims) chosen[position(input, dim)] = true;
  }
  Shape result;
  for (int i = 0; i < input.size(); ++i) {
    if (!chosen[i]) {
      result.push_back(input[i]);
    } else if (keepdim) {
      result.push_back(input[i].run ? Dim::any_run() : Dim(1, input[i].name));
    }
  }
  return result;
}

Ints reduced_dims(int rank, const std::optional<Ints>& dims) {
  if (dims && !dims->empty() && rank > 0) return *dims;
  Ints all;
  for (int i = 0; i < rank; ++i) all.push_back(i);
  return all;
}

}  // namespace tt::rules
