// A stable merge sort in which each entry finds its own place by binary search, and the kernels
// that read the sorted entries.
#pragma once

#include "kernels/cuda/device/elements.h"
#include "kernels/cuda/device/teams.h"
#include "kernels/formulas/sort/ordering.h"

namespace tt::cuda {

struct SortEntry {
  uint64 key;
  int64 position;
};

struct MakeKeys {
  uint64* keys;
  Elements input;
  uint64 flip;

  template <class T>
  TT_INLINE void each(int64 i) const {
    keys[i] = math::key_of(load<T>(input[i])) ^ flip;
  }
};

// The first pass sorts runs of `kFirstRun` keys; each later one merges pairs of sorted runs.
struct SortPass {
  static constexpr int64 kFirstRun = 32;
  SortEntry* to;
  const SortEntry* from;  // null on the first pass
  const uint64* keys;     // by row, then by position, then by word
  int64 words;
  Divisor length;
  int64 run;
  int64 wanted;  // entries further than this into a run are dropped

  TT_INLINE bool precedes(SortEntry a, SortEntry b, const uint64* row) const {
    TT_NO_UNROLL
    for (int64 word = 1; word < words && a.key == b.key; ++word) {
      a.key = row[a.position * words + word];
      b.key = row[b.position * words + word];
    }
    return a.key != b.key ? a.key < b.key : a.position < b.position;
  }

  template <class>
  TT_INLINE void each(int64 index) const {
    int64 row = index;
    const int64 i = length.split(row), origin = index - i, start = i & -run;
    const uint64* row_keys = keys + origin * words;
    if (!from) {
      const auto entry_at = [&](int64 j) { return SortEntry{words ? row_keys[j * words] : 0, j}; };
      const SortEntry own = entry_at(i);
      int64 place = start;
      for (int64 j = start; j < math::at_most(start + run, length.value); ++j) {
        place += precedes(entry_at(j), own, row_keys);
      }
      to[origin + place] = own;
    } else if (i - start < wanted) {
      const SortEntry own = from[index];
      const int64 other = start ^ run;
      const int64 before = math::count_preceding(
          math::at_most(math::at_most(run, wanted), length.value - other),
          [&](int64 j) { return precedes(from[origin + other + j], own, row_keys); });
      to[origin + (i & ~run) + before] = own;
    }
  }
};

struct SortedRow {
  const SortEntry* entries;
  int64 length;

  // How many entries come before one with this key and position.
  TT_INLINE int64 count_below(uint64 key, int64 position = 0) const {
    return math::count_preceding(length, [&](int64 i) {
      return entries[i].key != key ? entries[i].key < key : entries[i].position < position;
    });
  }
};

struct TakePositions {
  Elements result;  // by row, then by rank
  const SortEntry* entries;
  int64 length, first;
  Divisor count;

  template <class>
  TT_INLINE void each(int64 i) const {
    int64 row = i;
    const int64 rank = first + count.split(row);
    store<int64>(result[i], entries[row * length + rank].position);
  }
};

template <class T>
TT_INLINE int64 count_numbers(SortedRow row) {
  if constexpr (is_floating<T>) {
    return row.count_below(math::key_of(math::not_a_number<Computed<T>>()));
  } else {
    return row.length;
  }
}

struct TakeMedian {
  int64* result;
  const SortEntry* entries;
  int64 length;
  bool skip_nan;

  template <class T>
  TT_INLINE void each(int64 i) const {
    const SortedRow row{entries + i * length, length};
    const int64 numbers = count_numbers<T>(row);
    const bool gives_nan = numbers == 0 || (numbers < length && !skip_nan);
    result[i] = row.entries[gives_nan ? numbers : (numbers - 1) / 2].position;
  }
};

struct TakeMode {
  int64* result;
  const SortEntry* entries;
  int64 length;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    struct Run {
      int64 length, last;
    };
    const auto better = [](Run a, Run b) {
      return (a.length != b.length ? a.length > b.length : a.last < b.last) ? a : b;
    };
    const SortedRow row{entries + team.index * length, length};
    Run best{1, 0};
    team.share(count_numbers<T>(row), [&](int64 i) {
      best = better(best, {i + 1 - row.count_below(row.entries[i].key), i});
    });
    best = team.total(best, better);
    if (team.leads()) result[team.index] = row.entries[best.last].position;
  }
};

struct IsIn {
  bool* result;
  Elements input;
  SortedRow candidates;
  bool invert;

  template <class T>
  TT_INLINE void each(int64 i) const {
    const auto x = load<T>(input[i]);
    const int64 place = candidates.count_below(math::key_of(x));
    const bool found =
        place < candidates.length && candidates.entries[place].key == math::key_of(x);
    result[i] = (found && x == x) != invert;
  }
};

}  // namespace tt::cuda
