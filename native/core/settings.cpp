#include "core/settings.h"

namespace tt {

DType default_float = DType::Float32;
Promotion process_promotion = Promotion::Strict;
constinit thread_local Promotion thread_promotion = Promotion::Unset;
bool promotion_was_set = false;

}  // namespace tt
