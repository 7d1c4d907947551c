// The state of a counter-based random stream.
#pragma once

#include "core/numbers.h"
#include "core/ref.h"

namespace tt {

struct Generator final : Counted {
  // Reserves `count` counters for one call of a sampler, and gives the first.
  uint64 take(uint64 count) { return std::exchange(counter, counter + count); }

  uint64 seed = 0;
  uint64 counter = 0;
};

// What a sampler uses when it is given none.
Generator& default_generator();

}  // namespace tt
