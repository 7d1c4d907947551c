// PyTorch's promotion table. No rule promotes: here the table says which cast to write.
#pragma once

#include <optional>

#include "core/scalar.h"
#include "core/small_vector.h"

namespace tt::rules {

// The smallest dtype whose kind and width are at least those of both. Neither may be quantized.
DType promote_types(DType a, DType b);

// The dtypes that a Python number may take. One that is `stored` must not round to infinity.
DTypes holders_of(const Scalar& number, bool bits_as_bool, bool stored);

// ".to(tt.float32)", say: the cast into `allowed` that changes least, with a warning if it may.
std::string nearest_cast(DTypes dtype, DTypes allowed);

// A further line for an error: how to give `operands` one dtype among `allowed`. A `destination`
// is that of a write which needs them in its own dtype.
std::string cast_advice(const SmallVector<DTypes, 4>& operands, DTypes allowed,
                        std::optional<DTypes> destination = std::nullopt);

// For a number that `dtype` does not hold.
[[noreturn]] void refuse_number(const Scalar& number, DTypes dtype, const std::string& advice);

}  // namespace tt::rules
