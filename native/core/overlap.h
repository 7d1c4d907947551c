// Questions about which bytes tensors share.
#pragma once

#include "core/tensor.h"

namespace tt {

// The bytes from a tensor's lowest element to the end of its highest, relative to its first.
struct Extent {
  int64 begin = 0;
  int64 end = 0;
};
Extent extent_of(const Tensor& tensor);

// False only if no element of one can be an element of the other.
bool may_overlap(const Tensor& a, const Tensor& b);
// Whether element i of one is element i of the other, for every i.
bool same_elements(const Tensor& a, const Tensor& b);
// Whether two elements have one address, as in an expanded tensor.
bool overlaps_itself(const Tensor& tensor);

// Whether this handle is the only way to reach its memory, here or from another library.
bool is_private(const Tensor& tensor);

// Changes when any element does. Host memory only.
uint64 fingerprint(const Tensor& tensor);

}  // namespace tt
