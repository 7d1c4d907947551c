// How many processor cores this process may use.
#pragma once

#include <optional>
#include <string>

#include "core/numbers.h"

namespace tt {

// The tightest CPU quota of this process's cgroups and their ancestors, rounded up to whole cores.
// /proc and /sys are read under `root`, which is empty but in tests.
std::optional<int64> cpu_quota(const std::string& root);

// Within the CPU affinity and the quota.
int64 usable_cores();

// The core that runs this thread, or -1 where the system does not say.
int current_core();
// Moves this thread off `core`, if it is there and may use a core for each of `threads`. It stays
// free to run anywhere.
void leave_core(int core, int threads);

}  // namespace tt
