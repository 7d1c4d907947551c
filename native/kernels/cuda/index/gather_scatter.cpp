#include "kernels/cuda/index/gather_scatter.h"

#include <array>
#include <optional>

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/index/device/gather_scatter.h"
#include "kernels/cuda/reduce/scan.h"
#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/runtime/memory.h"
#include "kernels/cuda/sort/sort.h"

namespace tt::cuda {
namespace {

// Checks the indices, and gives the offset in bytes that they add at each position. The result has
// size 1 on the dims where no index varies.
Tensor checked_offsets(const Tensor& indexed, const IndexMap& index_map) {
  Ints sizes(index_map.sizes.size(), 1);
  for (const IndexMap::IndexedAxis& term : index_map.terms) {
    for (int i = 1; i <= term.index.rank(); ++i) {
      if (term.index.size(-i) != 1) sizes[sizes.size() - i] = term.index.size(-i);
    }
  }
  const Tensor offsets = Tensor::empty(sizes, DType::Int64, indexed.device());
  std::vector<Bounds> wanted;
  bool known = true;
  for (const IndexMap::IndexedAxis& term : index_map.terms) {
    wanted.emplace_back(term.index, index_map.from_end ? -term.size : 0, term.size - 1);
    known &= is_known(term.index, wanted.back());
  }
  if (offsets.numel() == 0) return offsets;
  std::optional<Mailbox<std::array<BadIndex, kMaxRank>>> bad;
  if (!known) bad.emplace(indexed.device());
  for (size_t k = 0; k < index_map.terms.size(); ++k) {
    const IndexMap::IndexedAxis& term = index_map.terms[k];
    for_each<DTypes(DType::Int32) | DType::Int64>(
        offsets.numel(), term.index,
        AddOffsets{offsets.data<int64>(), k == 0, broadcast_to(term.index, offsets.shape()),
                   term.size, index_map.from_end ? term.size : 0, term.stride * indexed.item_size(),
                   bad ? &(*bad->address())[k] : nullptr});
  }
  if (known) return offsets;
  const auto& reports = bad->wait();
  for (size_t k = 0; k < index_map.terms.size(); ++k) {
    const IndexMap::IndexedAxis& term = index_map.terms[k];
    if (reports[k].found) fail_out_of_range(reports[k].value, term.axis, term.size);
    remember(term.index, std::move(wanted[k]));
  }
  return offsets;
}

}  // namespace

void gather_at(const Tensor& result, const Tensor& indexed, const IndexMap& index_map) {
  const Tensor offsets = checked_offsets(indexed, index_map);
  for_each<kAll>(result.numel(), result,
                 ReadAt{result.data(), elements_as(indexed, index_map.sizes, index_map.strides),
                        broadcast_to(offsets, shape_of(index_map.sizes))});
}

void scatter_at(const Tensor& indexed, const IndexMap& index_map, const Operand& given,
                Merge merge) {
  const Tensor offsets = checked_offsets(indexed, index_map);
  if (index_map.sizes.contains(0)) return;
  const int rank = index_map.sizes.size();
  Ints rows, copies, slots;
  bool copies_innermost = true;
  for (int dim = 0; dim < rank; ++dim) {
    if (index_map.sizes[dim] == 1) continue;
    copies_innermost = index_map.strides[dim] != 0 && offsets.size(dim) == 1;
    (index_map.strides[dim] == 0 ? slots : copies_innermost ? copies : rows).push_back(dim);
  }
  const auto everywhere = [&](const Tensor& tensor) {
    return tensor.restrided(index_map.sizes, broadcast_strides(tensor, rank));
  };
  const Tensor origins = indexed.restrided(index_map.sizes, index_map.strides);
  const Tensor values =
      everywhere(given.is_tensor() ? given.tensor()
                                   : filled({}, indexed.dtype(), indexed.device(), given.scalar()));

  Ints by_row = rows;
  by_row.append(slots.begin(), slots.end());
  const Tensor keys = packed(only_dims(everywhere(offsets), by_row));
  const int64 slot_count = only_dims(origins, slots).numel();
  const Tensor entries = sorted_entries(keys, keys.numel() / slot_count, slot_count, slot_count);
  static_assert(int(Merge::Smallest) == WriteAt::kSmallest);
  for_each<kAll>(
      origins.numel(), indexed,
      WriteAt{elements_of(only_dims(origins, rows)), elements_of(only_dims(origins, copies)),
              elements_of(only_dims(values, rows)), elements_of(only_dims(values, copies)),
              elements_of(only_dims(values, slots)), entries.data<SortEntry>(),
              divisor_of(slot_count), divisor_of(origins.numel() / keys.numel()), copies_innermost,
              WriteAt::How(merge)});
}

void nonzero(const Tensor& result, const Tensor& mask) {
  const int64 numel = mask.numel();
  const Tensor counts = Tensor::empty(Ints{numel}, DType::Int64, mask.device());
  running_sum(counts, packed(mask).restrided({numel}, {1}), 0, false);
  int64 found = 0;
  if (numel) copy_to_host(mask.device(), &found, counts.data<int64>() + numel - 1, sizeof found);
  result.allocate({found, mask.rank()});
  WriteCoordinates job{result.data<int64>(), counts.data<int64>(), mask.rank()};
  for (int dim = 0; dim < mask.rank(); ++dim) job.sizes[dim] = divisor_of(mask.size(dim));
  for_each<kUntyped>(numel, counts, job);
  if (mask.rank() == 1) remember_positions(result, numel);
}

}  // namespace tt::cuda
