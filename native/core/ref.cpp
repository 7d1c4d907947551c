#include "core/ref.h"

#include <new>

#include "core/small_vector.h"

namespace tt {
namespace {

constexpr std::size_t kGranule = 64;
#ifdef TT_SANITIZE
constexpr std::size_t kClasses = 0;  // A reused block would hide a use after free.
#else
constexpr std::size_t kClasses = 16;
#endif
constexpr int kKeptPerClass = 256;

struct FreeList {
  void* head = nullptr;
  int length = 0;
};
FreeList free_lists[kClasses + 1];

std::size_t class_of(std::size_t bytes) { return (bytes - 1) / kGranule; }

}  // namespace

void* allocate_object(std::size_t bytes) {
  const std::size_t size_class = class_of(bytes);
  if (size_class >= kClasses) return ::operator new(bytes);
  FreeList& list = free_lists[size_class];
  if (!list.head) return ::operator new((size_class + 1) * kGranule);
  --list.length;
  return std::exchange(list.head, *static_cast<void**>(list.head));
}

void release_object(void* object, std::size_t bytes) noexcept {
  const std::size_t size_class = class_of(bytes);
  if (size_class >= kClasses || free_lists[size_class].length == kKeptPerClass) {
    return ::operator delete(object);
  }
  FreeList& list = free_lists[size_class];
  ++list.length;
  *static_cast<void**>(object) = std::exchange(list.head, object);
}

[[gnu::noinline]] void Counted::destroy_without_recursion() const {
  static thread_local SmallVector<const Counted*, 16>* doomed = nullptr;
  if (doomed) return doomed->push_back(this);
  SmallVector<const Counted*, 16> queue{this};
  doomed = &queue;
  while (!queue.empty()) {
    const Counted* object = queue.back();
    queue.pop_back();
    delete object;
  }
  doomed = nullptr;
}

}  // namespace tt
