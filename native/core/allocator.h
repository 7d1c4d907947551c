// The caching allocator for host memory. Safe on any thread.
#pragma once

#include <cstddef>

namespace tt {

inline constexpr std::size_t kAlignment = 64;

// Raises a MemoryError when the system has no more.
void* allocate_bytes(std::size_t bytes);
void release_bytes(void* block, std::size_t bytes) noexcept;
// Gives every cached block back to the system.
void empty_host_cache() noexcept;

// Uninitialised working memory for a kernel.
template <class T>
class Scratch {
 public:
  explicit Scratch(std::size_t count)
      : bytes_(count * sizeof(T)), items_(static_cast<T*>(allocate_bytes(bytes_))) {}
  Scratch(const Scratch&) = delete;
  ~Scratch() { release_bytes(items_, bytes_); }

  T* data() const { return items_; }
  T& operator[](std::ptrdiff_t i) const { return items_[i]; }

 private:
  std::size_t bytes_;
  T* items_;
};

}  // namespace tt
