// Intrusive reference counting. Counts and the pool are guarded by the GIL, so the
// body of a parallel loop must never create, copy or drop a Ref.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace tt {

void* allocate_object(std::size_t bytes);
void release_object(void* object, std::size_t bytes) noexcept;

class Counted;

// Called with each object that another object holds a reference to. It ignores null.
struct ReferenceVisitor {
  virtual void operator()(const Counted* object) = 0;
};

class Counted {
 public:
  Counted() = default;
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  virtual ~Counted() = default;

  static void* operator new(std::size_t bytes) { return allocate_object(bytes); }
  static void operator delete(void* object, std::size_t bytes) { release_object(object, bytes); }

  void retain() const { ++count_; }
  void release() const {
    if (--count_ == 0) destroy();
  }
  bool unique() const { return count_ == 1; }
  std::size_t use_count() const { return count_; }
  // For Python's cycle collector: at most one visit for each Ref that this object holds. A Ref
  // that is left out keeps its target from being collected.
  virtual void visit_references(ReferenceVisitor&) const {}

 protected:
  virtual void destroy() const { delete this; }
  // For the `destroy` of objects that can form long chains. One that dies while another is being
  // deleted waits in a queue, so that no chain overflows the stack.
  void destroy_without_recursion() const;

 private:
  mutable std::size_t count_ = 0;
};

template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  Ref(T* object) : object_(object) {
    if (object_) object_->retain();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  template <class Derived>
  Ref(const Ref<Derived>& other) : Ref(other.get()) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_) object_->release();
  }

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
};

template <class T, class... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return Ref<T>(new T(std::forward<Arguments>(arguments)...));
}

}  // namespace tt
