#include "kernels/cpu/index/nonzero.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/threads.h"
#include "kernels/strided.h"

namespace tt::cpu {
namespace {

constexpr int64 kChunk = 1 << 16;
constexpr int64 kBlock = 256;  // so that a place in a block fits in a byte
constexpr uint64 kOnes = 0x0101010101010101u;

// A 1 in each of eight bytes that is not zero.
uint64 flags_at(const char* bytes) {
  constexpr uint64 kLowBits = 0x7f * kOnes;
  uint64 word;
  std::memcpy(&word, bytes, 8);
  return ((((word & kLowBits) + kLowBits) | word) >> 7) & kOnes;
}

// The product adds them up in the top byte.
int64 count_flags(uint64 flags) { return flags * kOnes >> 56; }

int64 count_true(const char* bytes, int64 step, int64 count) {
  int64 found = 0, i = 0;
  for (; step == 1 && i + 8 <= count; i += 8) found += count_flags(flags_at(bytes + i));
  for (; i < count; ++i) found += bytes[i * step] != 0;
  return found;
}

// For each byte, the places of its bits that are set, as the first bytes of a word.
constexpr std::array<uint64, 256> kPlacesOfBits = [] {
  std::array<uint64, 256> table{};
  for (int bits = 0; bits < 256; ++bits) {
    for (int place = 7; place >= 0; --place) {
      if (bits >> place & 1) table[bits] = table[bits] << 8 | place;
    }
  }
  return table;
}();

// Gives how many there are.
int64 list_true(uint8 (&places)[kBlock], const char* bytes, int64 step, int64 count) {
  int64 found = 0, i = 0;
  for (; step == 1 && i + 8 <= count; i += 8) {
    // The product gathers the flags in the top byte, a bit for each.
    const uint64 flags = flags_at(bytes + i);
    const uint64 word = kPlacesOfBits[flags * 0x0102040810204080u >> 56] + i * kOnes;
    std::memcpy(places + found, &word, 8);
    found += count_flags(flags);
  }
  for (; i < count; ++i) {
    places[found] = i;
    found += bytes[i * step] != 0;
  }
  return found;
}

// Writes the coordinates for elements [begin, end) to rows [row, last_row).
void write_rows(const Strided& space, const char* mask, int64 begin, int64 end, int64* row,
                const int64* last_row) {
  const int rank = space.rank;
  const int64 step = space.strides[0][0];
  for (Odometer at(space, begin); begin < end;) {
    const int64 count = std::min({space.sizes[0] - at.index[0], end - begin, kBlock});
    uint8 places[kBlock];
    int64 found = list_true(places, mask + at.offsets[0], step, count);
    // Another thread may have changed the mask since it was counted.
    if (found * rank > last_row - row) found = (last_row - row) / rank;
    const int64 first = at.index[0];
#pragma GCC unroll 4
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
