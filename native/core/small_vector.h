// A vector that keeps its first N items inline, so that shapes and argument lists cost no malloc.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <new>
#include <utility>

namespace tt {

template <class T, int N>
class SmallVector {
 public:
  using value_type = T;

  SmallVector() {}
  explicit SmallVector(int count, const T& item = T()) { resize(count, item); }
  SmallVector(std::initializer_list<T> items) { append(items.begin(), items.end()); }
  SmallVector(const T* first, const T* last) { append(first, last); }
  SmallVector(const SmallVector& other) { append(other.begin(), other.end()); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) {
      clear();
      append(other.begin(), other.end());
    }
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this != &other) {
      reset();
      take(other);
    }
    return *this;
  }
  ~SmallVector() {
    clear();
    if (capacity_ > N) ::operator delete(items_);
  }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return items_; }
  const T* data() const { return items_; }
  T* begin() { return items_; }
  const T* begin() const { return items_; }
  T* end() { return items_ + size_; }
  const T* end() const { return items_ + size_; }
  T& operator[](std::ptrdiff_t i) { return items_[i]; }
  const T& operator[](std::ptrdiff_t i) const { return items_[i]; }
  T& back() { return items_[size_ - 1]; }
  const T& back() const { return items_[size_ - 1]; }

  void push_back(T item) { emplace_back(std::move(item)); }
  // The arguments must not refer into this vector.
  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    if (size_ == capacity_) grow(size_ + 1);
    T* item = new (items_ + size_) T(std::forward<Arguments>(arguments)...);
    ++size_;
    return *item;
  }
  // Appends what `make()` returns, with no move.
  template <class Make>
  void construct_back(const Make& make) {
    if (size_ == capacity_) grow(size_ + 1);
    new (items_ + size_) T(make());
    ++size_;
  }
  void pop_back() { items_[--size_].~T(); }
  void append(const T* first, const T* last) {
    const int size = size_ + static_cast<int>(last - first);
    reserve(size);
    for (T* item = items_ + size_; first != last; ++first) new (item++) T(*first);
    size_ = size;
  }
  void insert(int position, T item) {
    push_back(std::move(item));
    for (int i = size_ - 1; i > position; --i) std::swap(items_[i], items_[i - 1]);
  }
  void erase(int position) {
    for (int i = position; i + 1 < size_; ++i) items_[i] = std::move(items_[i + 1]);
    pop_back();
  }
  void resize(int count, const T& item = T()) {
    reserve(count);
    while (size_ > count) pop_back();
    for (T *added = end(), *last = items_ + count; added != last; ++added) new (added) T(item);
    size_ = count;
  }
  void reserve(int count) {
    if (count > capacity_) grow(count);
  }
  void clear() {
    for (T *first = items_, *item = first + std::exchange(size_, 0); item != first;) (--item)->~T();
  }

  bool contains(const T& wanted) const {
    for (const T& item : *this) {
      if (item == wanted) return true;
    }
    return false;
  }
  bool operator==(const SmallVector& other) const {
    if (size_ != other.size_) return false;
    for (int i = 0; i < size_; ++i) {
      if (!(items_[i] == other[i])) return false;
    }
    return true;
  }

 private:
  T* inline_items() { return reinterpret_cast<T*>(inline_); }

  [[gnu::noinline]] void grow(int least) {
    const int capacity = least > 2 * capacity_ ? least : 2 * capacity_;
    T* items = static_cast<T*>(::operator new(sizeof(T) * capacity));
    const int size = size_;
    for (int i = 0; i < size; ++i) new (items + i) T(std::move(items_[i]));
    reset();
    items_ = items;
    size_ = size;
    capacity_ = capacity;
  }
  void reset() {
    clear();
    if (capacity_ > N) ::operator delete(items_);
    items_ = inline_items();
    capacity_ = N;
  }
  void take(SmallVector& other) {
    size_ = other.size_;
    if (other.capacity_ > N) {
      items_ = std::exchange(other.items_, other.inline_items());
      capacity_ = std::exchange(other.capacity_, N);
      other.size_ = 0;
    } else {
      T* item = items_;
      for (T& moved : other) new (item++) T(std::move(moved));
      other.clear();
    }
  }

  T* items_ = inline_items();
  int size_ = 0;
  int capacity_ = N;
  alignas(T) unsigned char inline_[N * sizeof(T)];
};

}  // namespace tt
