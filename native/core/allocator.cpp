#include "core/allocator.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/error.h"

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

namespace tt {
namespace {

using std::size_t;

constexpr size_t kHugePage = size_t(2) << 20;
constexpr size_t kLargestBlock = size_t(1) << 62;
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
constexpr bool kCaching = false;  // reuse and rounding would hide faults from the sanitizer
#else
constexpr bool kCaching = true;
#endif
constexpr size_t kCacheLimit = size_t(1) << 30;
constexpr size_t kCacheSlack = size_t(64) << 20;

// Four sizes to each doubling, so that a block wastes under a quarter of itself.
struct SizeClass {
  explicit SizeClass(size_t wanted) {
    const size_t last = std::max(wanted, 4 * kAlignment) - 1;
    const int shift = std::bit_width(last) - 3;
    index = 4 * shift + int(last >> shift);
    bytes = ((last >> shift) + 1) << shift;
  }
  int index;
  size_t bytes;
};

void* take_from_system(size_t bytes) {
  if (bytes < kHugePage || !kCaching) {
    void* block = nullptr;
    return posix_memalign(&block, kAlignment, bytes) == 0 ? block : nullptr;
  }
  // A huge page must be aligned, so map more and trim both ends.
  void* mapped =
      mmap(nullptr, bytes + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const size_t head = -reinterpret_cast<std::uintptr_t>(mapped) % kHugePage;
  char* block = static_cast<char*>(mapped) + head;
  if (head > 0) munmap(mapped, head);
  munmap(block + bytes, kHugePage - head);
#ifdef MADV_HUGEPAGE
  madvise(block, bytes, MADV_HUGEPAGE);
#endif
  return block;
}

void return_to_system(void* block, size_t bytes) {
  if (bytes < kHugePage || !kCaching) {
    std::free(block);
  } else {
    munmap(block, bytes);
  }
}

// Lives in the first bytes of a cached block, which is on two lists, the newest first.
struct Idle {
  struct Link {
    Idle* newer;
    Idle* older;
  };
  Link among_all;
  Link in_class;
  SizeClass size;
};

template <Idle::Link Idle::* kLink>
struct IdleList {
  void push(Idle* block) {
    block->*kLink = {nullptr, newest};
    (newest ? (newest->*kLink).newer : oldest) = block;
    newest = block;
  }
  void remove(Idle* block) {
    const auto [newer, older] = block->*kLink;
    (newer ? (newer->*kLink).older : newest) = older;
    (older ? (older->*kLink).newer : oldest) = newer;
  }

  Idle* newest = nullptr;
  Idle* oldest = nullptr;
};

class Cache {
 public:
  void* take(SizeClass size) {
    const std::lock_guard lock(mutex);
    void* block = classes_[size.index].newest;
    if (block) {
      remove(static_cast<Idle*>(block));
    } else if (!(block = take_fresh(size.bytes))) {
      return nullptr;
    }
    used_ += size.bytes;
    peak_ = std::max(peak_, used_);
    return block;
  }

  void put(void* memory, SizeClass size) {
    const std::lock_guard lock(mutex);
    used_ -= size.bytes;
    if (size.bytes > kCacheLimit) return return_to_system(memory, size.bytes);
    shrink_to(kCacheLimit - size.bytes);
    Idle* block = new (memory) Idle{{}, {}, size};
    all_.push(block);
    classes_[size.index].push(block);
    idle_ += size.bytes;
  }

  void empty() {
    const std::lock_guard lock(mutex);
    release_all();
    peak_ = used_;
  }

  std::mutex mutex;

 private:
  // The process grows to no more than one and a half times what it ever used at once.
  void* take_fresh(size_t bytes) {
    const size_t needed = used_ + bytes, peak = std::max(peak_, needed);
    shrink_to(peak + peak / 2 + kCacheSlack - needed);
    if (void* block = take_from_system(bytes)) return block;
    release_all();
    return take_from_system(bytes);
  }

  void release_all() {
    shrink_to(0);
#ifdef __GLIBC__
    malloc_trim(0);  // `free` alone leaves the smaller blocks resident.
#endif
  }

  void remove(Idle* block) {
    all_.remove(block);
    classes_[block->size.index].remove(block);
    idle_ -= block->size.bytes;
  }

  void shrink_to(size_t bytes) {
    while (idle_ > bytes) {
      Idle* block = all_.oldest;
      remove(block);
      return_to_system(block, block->size.bytes);
    }
  }

  IdleList<&Idle::among_all> all_;
  IdleList<&Idle::in_class> classes_[4 * 64];
  size_t idle_ = 0, used_ = 0, peak_ = 0;
};

constinit Cache cache;

// The lock is held across a fork, so that the child never inherits it from a thread that it lacks.
[[maybe_unused]] const int fork_handlers = pthread_atfork(
    [] { cache.mutex.lock(); }, [] { cache.mutex.unlock(); }, [] { cache.mutex.unlock(); });

}  // namespace

void* allocate_bytes(size_t bytes) {
  void* block = nullptr;
  if (bytes <= kLargestBlock) {
    block = kCaching ? cache.take(SizeClass(bytes)) : take_from_system(std::max(bytes, size_t(1)));
  }
  require(block != nullptr, ErrorKind::Memory, "cannot allocate ", bytes, " bytes");
  return block;
}

void release_bytes(void* block, size_t bytes) noexcept {
  if (!block) return;
  kCaching ? cache.put(block, SizeClass(bytes)) : return_to_system(block, bytes);
}

void empty_host_cache() noexcept { cache.empty(); }

}  // namespace tt
