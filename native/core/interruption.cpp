#include "core/interruption.h"

namespace tt {

void (*handle_signals)() = [] {};
bool (*gets_signals)() = [] { return false; };

}  // namespace tt
