// Writing past the cache. A result too large to stay there is then not read in before it is
// overwritten, which saves a quarter of an addition's memory traffic.
#pragma once

#include "core/numbers.h"

namespace tt::cpu {

bool is_worth_streaming(int64 result_bytes);
void stream_bytes(char* to, const char* from, int64 bytes);
// Call on the writing thread before another may read the bytes.
void finish_streaming();

}  // namespace tt::cpu
