#pragma once

#include "rules/axes.h"

namespace tt::rules {

// No dims, or an empty list of them, means all.
Shape reduced(const Shape& input, const std::optional<Ints>& dims, bool keepdim);
// The same dims as indices, for kernels and gradients.
Ints reduced_dims(int rank, const std::optional<Ints>& dims);
// How many elements go into each result.
int64 reduced_count(const Shape& input, const std::optional<Ints>& dims);
std::optional<Ints> one_dim(std::optional<int64> dim);

// For `all` and `any`, an empty list means no dims.
Shape reduced_if_listed(const Shape& input, const std::optional<Ints>& dims, bool keepdim);
Ints listed_dims(int rank, const std::optional<Ints>& dims);
DTypes truth_of(DTypes dtype);

// A reduction that picks one of the elements, so that there must be some.
Shape chosen_from(const Shape& input, const std::optional<Ints>& dims, bool keepdim);

double correction_of(std::optional<bool> unbiased, std::optional<double> correction);
void require_norm(const Shape& input, const std::optional<Ints>& dims, double order);
void require_renorm(const Shape& input, double order, double largest);
void require_fraction(double number, const char* what);

}  // namespace tt::rules
