#include "autograd/node.h"

namespace tt::autograd {
namespace {

uint64 nodes_made = 0;

}  // namespace

Node::Node(int output_count) : age(++nodes_made), output_count(output_count) {}

// A queue instead of recursion, since a graph may be millions of nodes deep.
void Node::destroy() const {
  static thread_local SmallVector<const Node*, 16>* doomed = nullptr;
  if (doomed) return doomed->push_back(this);
  SmallVector<const Node*, 16> queue{this};
  doomed = &queue;
  while (!queue.empty()) {
    const Node* node = queue.back();
    queue.pop_back();
    delete node;
  }
  doomed = nullptr;
}

}  // namespace tt::autograd
