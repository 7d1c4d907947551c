#include "autograd/node.h"

#include "core/deferral.h"
#include "core/dispatch_mode.h"

namespace tt::autograd {
namespace {

uint64 nodes_made = 0;

struct Refusal final : Node {
  explicit Refusal(const char* reason) : reason(reason) {}
  const char* name() const override { return "refusal"; }
  Gradients backward(Gradients, const Needed&) override { fail(ErrorKind::Gradient, reason); }

  const char* reason;
};

}  // namespace

Node::Node(int output_count)
    : sequence_number(++nodes_made),
      output_count(output_count),
      is_compiled(recorder::mode == recorder::Mode::Compile) {}

uint64 Node::latest_sequence_number() { return nodes_made; }

void Node::visit_references(ReferenceVisitor& visit) const {
  for (const Edge& input : inputs) visit(input.node.get());
  visit(hooks.get());
}

void announce(Node& node) {
  if (!any_thread_has_modes()) [[likely]] {
    return;
  }
  for (Ref<ModeFrame> frame = innermost_mode(); frame; frame = frame->outer) {
    frame->mode->recorded(node);
  }
}

Edge refusing_edge(const char* reason, SmallVector<Edge, 2> inputs) {
  const Ref<Node> node = new Refusal(reason);
  node->inputs = std::move(inputs);
  return {node};
}

}  // namespace tt::autograd
