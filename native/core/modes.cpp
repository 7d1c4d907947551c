#include "core/modes.h"

namespace tt {

constinit thread_local Modes modes;

}  // namespace tt
