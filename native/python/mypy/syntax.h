// Copies mypy's trees into the interpreter's nodes.
#pragma once

#include "python/mypy/objects.h"

namespace tt::python {

class SyntaxReader {
 public:
  // A node, or a list of them. Null for None.
  const analysis::Node* read(const Object& tree);

 private:
  // One that is yet to be filled in. There is no recursion, since code may nest to any depth.
  const analysis::Node* reserve(const Object& tree);
  void fill(analysis::Node& node, const Object& tree);
  void fill_call(analysis::Node& node, const Object& call);

  std::deque<std::pair<analysis::Node, Object>> nodes_;
  std::vector<analysis::Node*> pending_;
  std::unordered_map<PyObject*, const analysis::Node*> definitions_;
};

}  // namespace tt::python
