#pragma once

#include "autograd/node.h"
#include "dispatch/operation.h"

namespace tt {

// Puts one node in the graph for a finished call, as the origin of its differentiable results.
void record(const Operation& operation, const Arguments& arguments, const Results& results,
            const autograd::Needed& differentiable);

}  // namespace tt
