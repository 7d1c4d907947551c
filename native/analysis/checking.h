// Checks a module's top level and its functions.
#pragma once

#include "analysis/frame.h"

namespace tt::analysis {

struct Definition {
  const Node* function;
  const Node* decorators = &Node::absent();
  const Node* overloaded = nullptr;  // that it implements
};

// The functions and methods among some statements, without the functions inside them.
std::vector<Definition> functions_among(const std::vector<const Node*>& statements);

// For the module being checked.
Frame new_frame(Program& program, Findings& findings);
// Afterwards `frame.nested` has the definitions that can be reached.
void check_top_level(Frame& frame);
void check_function(Frame& frame, const Definition& definition);

}  // namespace tt::analysis
