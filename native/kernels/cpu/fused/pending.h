// `tt.fuse`: while a thread is fusing, its large elementwise kernels wait in one `FusedPass`, and
// their results have no memory. The pass runs when fusing ends or `Tensor::data` is asked for what
// it reads or writes. Results that nothing refers to by then never get any memory.
#pragma once

#include "kernels/cpu/iterator.h"

namespace tt::cpu {

// They nest.
void begin_fusing();
void end_fusing();
bool is_fusing();

// As `iterate`, but perhaps later. A uniform source must point to at least 16 bytes.
void iterate_or_defer(Loop loop, const Tensor& result, DType loop_dtype, const Source* sources,
                      int source_count, int64 work = 1, Arithmetic arithmetic = Arithmetic::None);

}  // namespace tt::cpu
