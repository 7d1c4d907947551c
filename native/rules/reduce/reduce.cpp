#include "rules/reduce/reduce.h"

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
      result.push_back(input[i].variadic ? Dim::any_variadic() : Dim(1, input[i].name));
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

int64 reduced_count(const Shape& input, const std::optional<Ints>& dims) {
  int64 count = 1;
  for (int64 dim : reduced_dims(input.size(), dims)) count *= input[dim].size.value();
  return count;
}

std::optional<Ints> one_dim(std::optional<int64> dim) {
  return dim ? std::optional(Ints{*dim}) : std::nullopt;
}

Shape reduced_if_listed(const Shape& input, const std::optional<Ints>& dims, bool keepdim) {
  return dims && dims->empty() ? input : reduced(input, dims, keepdim);
}

Ints listed_dims(int rank, const std::optional<Ints>& dims) {
  return dims && dims->empty() ? Ints() : reduced_dims(rank, dims);
}

DTypes truth_of(DTypes dtype) {
  if (dtype.must_be(DType::UInt8)) return DType::UInt8;
  return dtype.may_be(DType::UInt8) ? kBool | DType::UInt8 : kBool;
}

Shape chosen_from(const Shape& input, const std::optional<Ints>& dims, bool keepdim) {
  if (!dims || dims->empty()) {
    for (const Dim& dim : input) {
      require(!dim.size.is(0), ErrorKind::Shape, "shape ", input, " has no element to choose");
    }
  } else {
    for (int64 dim : *dims) {
      require(!dim_at(input, dim).size.is(0), ErrorKind::Axis, "dim ", dim, " of shape ", input,
              " has no element to choose");
    }
  }
  return reduced(input, dims, keepdim);
}

double correction_of(std::optional<bool> unbiased, std::optional<double> correction) {
  require(!unbiased || !correction, ErrorKind::Type, "takes 'unbiased' or 'correction', not both");
  return correction.value_or(unbiased.value_or(true));
}

void require_norm(const Shape& input, const std::optional<Ints>& dims, double order) {
  require(order == order, ErrorKind::Value, "p must not be NaN");
  if (order < 0 || __builtin_isinf(order)) chosen_from(input, dims, false);
}

void require_renorm(const Shape& input, double order, double largest) {
  require_least_rank(input, 2, "input");
  require(order > 0, ErrorKind::Value, "p must be positive, not ", order);
  require(largest >= 0, ErrorKind::Value, "maxnorm must not be negative, but is ", largest);
}

void require_fraction(double number, const char* what) {
  require(number >= 0 && number <= 1, ErrorKind::Value, what, " must be from 0 to 1, not ", number);
}

}  // namespace tt::rules
