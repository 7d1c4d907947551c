#include "kernels/cpu/sort/key_sort.h"

#include "core/interruption.h"
#include "core/threads.h"

namespace tt::cpu {

template <class Key>
void sort_keys(Key* keys, Key* spare, int64 count) {
  constexpr int64 kMostParts = 32, kLeastPart = 16384;
  const Unsorted<Key> whole{keys, spare, keys, count};
  if (count < 2 * kLeastPart) return TT_ACTIVE(Quicksort<Key>::finish)(whole);
  Unsorted<Key> parts[kMostParts] = {whole};
  int64 size = 1;
  for (; size < kMostParts && 2 * size * kLeastPart <= count; size *= 2) {
    parallel_for(size, 1, [&](int64 begin, int64 end) {
      for (int64 i = begin; i < end; ++i) {
        stop_if_interrupted();
        parts[size + i] = TT_ACTIVE(Quicksort<Key>::split)(parts[i]);
      }
    });
  }
  parallel_for(size, 1, [&](int64 begin, int64 end) {
    for (int64 i = begin; i < end; ++i) {
      stop_if_interrupted();
      TT_ACTIVE(Quicksort<Key>::finish)(parts[i]);
    }
  });
}

template void sort_keys(int32*, int32*, int64);
template void sort_keys(int64*, int64*, int64);

}  // namespace tt::cpu
