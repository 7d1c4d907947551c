#include "kernels/recorder/recorder.h"

#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/recorder/channels_last.h"

namespace tt::recorder {
namespace {

constexpr std::size_t kMostNodes = 4096;

void count_as_awaited(const Tensor& tensor, int change) {
  __atomic_fetch_add(&tensor->storage->awaited, change, __ATOMIC_RELAXED);
}

bool has_same_geometry(const Tensor& a, const Tensor& b) {
  return a->offset == b->offset && a.dtype() == b.dtype() && a.strides() == b.strides() &&
         same_sizes(a.shape(), b.shape());
}

}  // namespace

class Graph {
 public:
  void add(Ref<Node> node, const Tensor& result, std::span<const Tensor* const> inputs,
           double work) {
    // Everything that can fail comes before anything is linked.
    node->result_ = result.without_history();
    for (const Tensor* tensor : inputs) {
      const Storage& storage = *(*tensor)->storage;
      const bool whole = storage.producer && has_same_geometry(*tensor, storage.producer->result_);
      node->inputs_.push_back(
          {storage.producer, whole ? Tensor() : tensor->without_history(), storage.version});
    }
    nodes_.push_back(node);

    // The node that writes a storage holds the graph's only reference to it, so the storage's count
    // tells whether anything else wants it.
    for (Node::Input& input : node->inputs_) {
      if (!input.producer) {
        count_as_awaited(input.view, 1);
        continue;
      }
      ++input.producer->readers_;
      if (input.view) input.view->storage = nullptr;
    }
    if (Node* overwritten = std::exchange(result->storage->producer, node.get())) {
      overwritten->result_->storage = nullptr;
    } else {
      count_as_awaited(result, 1);
      node->give_up(*result->storage);
    }
    work_ += work;
    ++changes;
  }

  bool is_empty() const { return nodes_.empty(); }
  bool is_full() const { return nodes_.size() >= kMostNodes || work_ >= kMostWork; }

  // If a node fails, as when memory runs out, it and those after it stay in the graph. Whatever
  // reads their results then raises again.
  void run() {
    if (in_parallel_body() || running_ || nodes_.empty()) return;
    const KeepGil no_reader_sees_half;
    struct Running {
      Running() { running_ = true; }
      ~Running() { running_ = false, mode = outer; }
      Mode outer = std::exchange(mode, Mode::Off);
    } scope;
    // Other threads run while a GPU program compiles, and may extend the graph or run it.
    while (!run_undisturbed()) {
    }
    nodes_.clear();
    work_ = 0;
  }

  uint64 changes = 0;

 private:
  bool run_undisturbed() {
    const uint64 before = ++changes;
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      Node& node = *nodes_[i];
      if (node.done_) continue;
      node.wanted_ = node.result_->storage && !node.result_->storage->unique();
      if (!node.wanted_ && node.readers_ == 0) node.finish();
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const Ref<Node> node = nodes_[i];
      if (!node->done_) node->run(std::span(nodes_).subspan(i + 1));
      if (changes != before) return false;
    }
    return true;
  }

  std::vector<Ref<Node>> nodes_;
  double work_ = 0;
  static inline thread_local bool running_ = false;
};

namespace {

Graph& graph = *new Graph;
[[maybe_unused]] const auto connected = run_deferred_kernels = [] { graph.run(); };

}  // namespace

uint64 changes() { return graph.changes; }

bool is_graph_empty() { return graph.is_empty(); }

bool may_defer(const Tensor& result) {
  if (mode == Mode::Off || in_parallel_body()) return false;
  const Storage& storage = *result->storage;
  if (result.numel() == 0 || !result.is_contiguous() || storage.exposed ||
      result.numel() * result.item_size() != storage.bytes) {
    return false;
  }
  return storage.producer ? !storage.producer->is_done() : result->unique() && storage.unique();
}

void record(Ref<Node> node, const Tensor& result, std::span<const Tensor* const> inputs,
            double work, When when) {
  graph.add(std::move(node), result, inputs, work);
  if (when == When::Now || (when == When::Later && graph.is_full())) graph.run();
}

const Tensor& Node::describe(int input) const {
  return inputs_[input].view ? inputs_[input].view : inputs_[input].producer->result_;
}

Tensor Node::read(int input) const {
  const auto& [producer, view, version] = inputs_[input];
  if (!producer) return view;
  producer->ensure_contiguous();
  if (!view) return producer->result_;
  const Tensor attached = view.without_history();
  attached->storage = producer->result_->storage;
  return attached;
}

bool Node::has_channels_last(int input) const {
  return !inputs_[input].view && inputs_[input].producer->channels_last_;
}

Tensor Node::read_any_layout(int input) const {
  return has_channels_last(input) ? inputs_[input].producer->channels_last_ : read(input);
}

void Node::give_up(Storage& storage) const { give_up_memory(storage); }

void Node::regain(Storage& storage) const { regain_memory(storage); }

Tensor Node::allocate() {
  // While a GPU's memory is short, another thread may run and finish this node.
  const Tensor result = result_;
  if (result->storage) {
    regain(*result->storage);
  } else {
    const auto fresh = Storage::allocate(result.device(), result.numel() * result.item_size());
    if (!result->storage) result->storage = fresh;
  }
  channels_last_ = Tensor();
  contiguous_ = true;
  return result;
}

Tensor Node::allocate_channels_last() {
  if (is_channels_last(result_)) return allocate();
  contiguous_ = false;
  return channels_last_ = empty_channels_last(result_.sizes(), result_.dtype());
}

void Node::ensure_contiguous() {
  if (contiguous_) return;
  Tensor source = channels_last_;
  allocate();
  channels_last_ = std::move(source);
  contiguous_ = false;  // until the copy has succeeded
  cpu::copy(result_, channels_last_);
  contiguous_ = true;
}

void Node::finish() {
  if (wanted_) ensure_contiguous();
  done_ = true;
  for (const Input& input : inputs_) {
    if (input.producer) {
      --input.producer->readers_;
      input.producer->release_if_unread();
    } else {
      count_as_awaited(input.view, -1);
    }
  }
  inputs_.clear();
  release_if_unread();
}

// The allocator hands out the newest free block first, so the next result reuses this memory while
// it is still in the cache.
void Node::release_if_unread() {
  if (!done_ || readers_ > 0) return;
  if (result_->storage && result_->storage->producer == this) {
    result_->storage->producer = nullptr;
    count_as_awaited(result_, -1);
  }
  result_ = channels_last_ = Tensor();
}

int Chain::position_of(const Node* node) const {
  for (int i = nodes.size() - 1; i >= 0; --i) {
    if (nodes[i] == node) return i;
  }
  return -1;
}

bool Chain::can_follow(const Node& node) const {
  const Tensor& first = nodes[0]->result();
  if (node.result().device() != first.device() ||
      !same_sizes(node.result().shape(), first.shape())) {
    return false;
  }
  for (const Node::Input& input : node.inputs()) {
    if (!input.producer || input.producer->is_done()) continue;
    if (input.view || position_of(input.producer) < 0) return false;
  }
  return true;
}

bool Chain::escapes(int position, int count) const {
  const Node* node = nodes[position];
  int outside = node->readers();
  for (int i = position + 1; i < count && outside > 0; ++i) {
    for (const Node::Input& input : nodes[i]->inputs()) outside -= input.producer == node;
  }
  return node->is_wanted() || outside > 0;
}

void Chain::finish() const {
  // What can fail comes first: a node must not be left to run again after its inputs are gone.
  for (Node* node : nodes) {
    if (node->wanted_) node->ensure_contiguous();
  }
  for (Node* node : nodes) node->finish();
}

bool is_same_view(const Tensor& a, const Tensor& b) {
  return a->storage.get() == b->storage.get() && has_same_geometry(a, b);
}

}  // namespace tt::recorder
