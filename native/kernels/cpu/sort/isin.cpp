#include "kernels/cpu/sort/isin.h"

#include <algorithm>

#include "core/interruption.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/iterator.h"

namespace tt::cpu {
namespace {

template <class T>
struct Search {
  const T* sorted;
  int64 size;
  bool invert;

  // With no branch on the data, which would be mispredicted half the time.
  bool contains(T wanted) const {
    const T* first = sorted;
    for (int64 left = size; left > 1; left -= left / 2) {
      first += first[left / 2] <= wanted ? left / 2 : 0;
    }
    return size > 0 && *first == wanted;
  }

  static void loop(void* result, const void* const* inputs, int64 count) {
    const Search search = *static_cast<const Search*>(inputs[1]);
    for (int64 i = 0; i < count; ++i) {
      static_cast<bool*>(result)[i] =
          search.contains(static_cast<const T*>(inputs[0])[i]) != search.invert;
    }
  }
};

}  // namespace

void is_in(const Tensor& result, const Tensor& elements, const Tensor& candidates, bool invert) {
  // Each of these holds every value of its kind exactly.
  const DType wide = kFloating.may_be(elements.dtype()) ? DType::Float64 : DType::Int64;
  const Tensor sorted = Tensor::empty(candidates.shape(), wide, Device::Cpu);
  copy(sorted, candidates);
  visit<DTypes(DType::Float64) | DType::Int64>(wide, [&]<class T>() {
    T* first = sorted.data<T>();
    T* last = std::remove_if(first, first + sorted.numel(), [](T x) { return x != x; });
    int64 comparisons = 0;
    const auto sort = [&] {
      std::sort(first, last, [&](T a, T b) {
        if (++comparisons % 65536 == 0) stop_if_interrupted();
        return a < b;
      });
    };
    last - first > grain_for(16) ? run_alone(sort) : sort();
    const Search<T> search{first, std::unique(first, last) - first, invert};
    const Source sources[] = {Source::of(elements, wide), Source::uniform(&search)};
    iterate(Search<T>::loop, result, DType::Bool, sources, 2, 16);
  });
}

}  // namespace tt::cpu
