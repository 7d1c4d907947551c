#include "kernels/cpu/index/nonzero.h"

#include <algorithm>
#include <cstring>

#include "core/threads.h"
#include "kernels/strided.h"

namespace tt::cpu {
namespace {

constexpr int64 kChunk = 1 << 16;
constexpr int64 kBlock = 512;

int64 count_true(const char* bytes, int64 step, int64 count) {
  constexpr uint64 kOnes = 0x0101010101010101u, kLowBits = 0x7f * kOnes;
  int64 found = 0, i = 0;
  for (; step == 1 && i + 8 <= count; i += 8) {
    uint64 word;
    std::memcpy(&word, bytes + i, 8);
    // A 1 in each byte that is not zero; the product adds them up in the top byte.
    const uint64 flags = ((((word & kLowBits) + kLowBits) | word) >> 7) & kOnes;
    found += flags * kOnes >> 56;
  }
  for (; i < count; ++i) found += bytes[i * step] != 0;
  return found;
}

// Writes the coordinates for elements [begin, end) to rows [row, last_row).
void write_rows(const Strided& space, const char* mask, int64 begin, int64 end, int64* row,
                const int64* last_row) {
  const int rank = space.rank;
  const int64 step = space.strides[0][0];
  for (Odometer at(space, begin); begin < end;) {
    const int64 count = std::min({space.sizes[0] - at.index[0], end - begin, kBlock});
    const char* bytes = mask + at.offsets[0];
    int16 places[kBlock];
    int64 found = 0;
    for (int64 i = 0; i < count; ++i) {
      places[found] = i;
      found += bytes[i * step] != 0;
    }
    // Another thread may have changed the mask since it was counted.
    if (found * rank > last_row - row) found = (last_row - row) / rank;
    const int64 first = at.index[0];
    for (int64 i = 0; i < found; ++i) row[i * rank + rank - 1] = first + places[i];
    for (int dim = 1; dim < rank; ++dim) {
      const int64 coordinate = at.index[dim];
      for (int64 i = 0; i < found; ++i) row[i * rank + rank - 1 - dim] = coordinate;
    }
    row += found * rank;
    at.advance(count);
    begin += count;
  }
  for (; row != last_row; ++row) *row = 0;
}

}  // namespace

void nonzero(const Tensor& result, const Tensor& mask) {
  Strided space(mask.shape());
  space.add(mask);
  Strided flat = space;
  flat.coalesce();
  const int64 chunks = (mask.numel() + kChunk - 1) / kChunk;
  const auto end_of = [&](int64 chunk) { return std::min((chunk + 1) * kChunk, mask.numel()); };

  std::vector<int64> rows_before(chunks + 1);
  parallel_for(chunks, 4, [&](int64 chunk, int64 last) {
    for (; chunk < last; ++chunk) {
      flat.walk(chunk * kChunk, end_of(chunk), [&](const int64* at, int64 count) {
        rows_before[chunk + 1] += count_true(mask.data() + at[0], flat.strides[0][0], count);
      });
    }
  });
  for (int64 chunk = 0; chunk < chunks; ++chunk) rows_before[chunk + 1] += rows_before[chunk];

  result.allocate({rows_before.back(), mask.rank()});
  if (result.numel() == 0) return;
  const auto row = [&](int64 chunk) {
    return result.data<int64>() + rows_before[chunk] * mask.rank();
  };
  parallel_for(chunks, 1, [&](int64 chunk, int64 last) {
    for (; chunk < last; ++chunk) {
      if (row(chunk) == row(chunk + 1)) continue;
      write_rows(space, mask.data(), chunk * kChunk, end_of(chunk), row(chunk), row(chunk + 1));
    }
  });
}

}  // namespace tt::cpu
