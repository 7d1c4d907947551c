// The recorder behind `tt.fuse` and `tt.compile`, for every device.
//
// While a thread records, some of its kernels become nodes of one graph, and their results have no
// memory. The graph runs when recording ends, or when `Tensor::data` is asked for memory that a
// node reads or writes. Only then is it known which results are still referenced and who reads the
// others, so that is when nodes are fused. All threads share the graph, under the GIL.
#pragma once

#include <span>

#include "core/deferral.h"
#include "core/tensor.h"

namespace tt::recorder {

// A deferred kernel, and the one tensor that it computes.
class Node : public Counted {
 public:
  struct Input {
    Node* producer;  // null for a tensor that has its values already
    Tensor view;     // absent if it is exactly the producer's result; else, with one, no storage
    uint64 version;  // of the storage, when the node was recorded
  };
  using Later = std::span<const Ref<Node>>;

  // Computes the result and calls `finish`, and may do both for some later nodes too. It may return
  // with nothing done if `changes()` has moved.
  virtual void run(Later later) = 0;

  const Tensor& result() const { return result_; }
  const SmallVector<Input, 4>& inputs() const { return inputs_; }
  // The sizes and dtype of an input, whether or not it has been computed.
  const Tensor& describe(int input) const;
  bool is_done() const { return done_; }
  // Whether anything but the graph refers to the result.
  bool is_wanted() const { return wanted_; }
  int readers() const { return readers_; }

  // An input with the strides that it had when the node was recorded.
  Tensor read(int input) const;
  // An input with whatever strides need no copy.
  Tensor read_any_layout(int input) const;
  bool has_channels_last(int input) const;

  // These give the result memory. With dim 1 innermost, it is copied to the usual order only if
  // something needs that.
  Tensor allocate();
  Tensor allocate_channels_last();
  // Frees the inputs that no other node reads.
  void finish();

 protected:
  virtual void give_up(Storage& storage) const;
  virtual void regain(Storage& storage) const;

 private:
  friend class Graph;
  friend class Chain;
  void ensure_contiguous();
  void release_if_unread();

  Tensor result_;  // its storage goes to a later node that overwrites it
  Tensor channels_last_;
  SmallVector<Input, 4> inputs_;
  int readers_ = 0;
  bool done_ = false, wanted_ = false, contiguous_ = false;
};

inline bool is_awaited(const Tensor& tensor) {
  return __atomic_load_n(&tensor->storage->awaited, __ATOMIC_RELAXED);
}

// Whether a node may compute `result`: it is the whole of memory that was allocated for this very
// kernel, or that an earlier node has yet to fill.
bool may_defer(const Tensor& result);

// When the graph runs, once a node has been added to it.
enum class When : uint8 {
  Later,   // now only if it is full
  Now,     // as it must if another library could change an input unseen
  NotYet,  // another node of the same kernel follows
};
inline When now_if(bool must) { return must ? When::Now : When::Later; }

// Defers `node`. `work` is roughly its number of multiply-adds.
void record(Ref<Node> node, const Tensor& result, std::span<const Tensor* const> inputs,
            double work, When when);

// The graph runs with the GIL held, so it is never given much more work than this.
inline constexpr double kMostWork = 0x1p36;

// Moves whenever any thread adds to the graph or starts to run it.
uint64 changes();
bool is_graph_empty();

// Nodes that run as one kernel. Each reads earlier ones only whole, and element by element.
class Chain {
 public:
  // Starts with `first`, and adds the later nodes that could run now and that `accept` takes.
  template <class Accept>
  Chain(Node& first, Node::Later later, const Accept& accept) : nodes{&first} {
    constexpr int kMostPassedOver = 4;
    int passed_over = 0;
    for (const Ref<Node>& node : later) {
      if (node->is_done()) continue;
      if (can_follow(*node) && accept(*node, *this)) {
        nodes.push_back(node.get());
      } else if (++passed_over > kMostPassedOver) {
        break;
      }
    }
  }

  // -1 for a node that is not in the chain.
  int position_of(const Node* node) const;
  // Whether something outside the first `count` nodes needs the result of the one at `position`.
  bool escapes(int position, int count) const;
  void finish() const;

  SmallVector<Node*, 16> nodes;

 private:
  bool can_follow(const Node& node) const;
};

// Whether they are the same elements of the same storage.
bool is_same_view(const Tensor& a, const Tensor& b);

}  // namespace tt::recorder
