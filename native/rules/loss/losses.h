// The shapes of losses before their reduction.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

// The two flags are the old way to say it, and win.
std::string loss_reduction(std::optional<bool> size_average, std::optional<bool> reduce,
                           const std::string& reduction);

inline int64 class_dim(int rank) { return rank > 1 ? 1 : 0; }
inline int64 default_softmax_dim(int rank) { return rank <= 1 || rank == 3 ? 0 : 1; }

// For targets that are class indices.
Shape indexed_samples(const Shape& input, const TensorType& target, const Shape* weight);
// For those, or probabilities.
Shape class_samples(const TensorType& input, const TensorType& target, const Shape* weight);
Shape margin_samples(const Shape& input, const Shape& target, const Shape* weight);
Shape multilabel_samples(const Shape& input, const Shape& target);

}  // namespace tt::rules
