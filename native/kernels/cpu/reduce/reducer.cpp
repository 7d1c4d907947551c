#include "kernels/cpu/reduce/reducer.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cfenv>
#include <cstdlib>
#include <limits>

#include "core/allocator.h"
#include "core/interruption.h"
#include "core/threads.h"

namespace tt::cpu {
namespace {

constexpr int64 kTileBytes = 4096;     // of totals, worked on together
constexpr int64 kBufferBytes = 16384;  // of loaded elements, and of terms
constexpr int64 kShort = 16;           // fewer neighbours than this do not fill vectors
constexpr int64 kLeafRows = 64;        // runs that are combined in sequence, not pairwise
constexpr int64 kPartElements = 131072;
constexpr int64 kEnoughTasks = 64;

int64 divide_up(int64 a, int64 b) { return (a + b - 1) / b; }

DType term_dtype(Term term, DType element, bool selects) {
  switch (term) {
    case Term::IsNonZero:
      return selects ? DType::UInt8 : DType::Int64;
    case Term::MatchPosition:
      return DType::Int64;
    case Term::Magnitude:
    case Term::Power:
    case Term::SquaredDistance:
      if (element == DType::Complex64) return DType::Float32;
      return element == DType::Complex128 ? DType::Float64 : element;
    default:
      return element;
  }
}

struct LoopAxis {
  int64 size = 1;
  int64 stride = 0;
  int64 result_stride = 0;
};
// The innermost comes first.
using LoopAxes = SmallVector<LoopAxis, 4>;

void insert_by_stride(LoopAxes& axes, const LoopAxis& axis) {
  const auto distance = [](const LoopAxis& a) {
    return uint64(std::abs(a.stride)) - 1;
  };  // 0 is last
  int position = axes.size();
  while (position > 0 && distance(axes[position - 1]) > distance(axis)) --position;
  axes.insert(position, axis);
}

void coalesce(LoopAxes& axes) {
  for (int i = axes.size() - 1; i > 0; --i) {
    LoopAxis& inner = axes[i - 1];
    if (axes[i].stride == inner.stride * inner.size &&
        axes[i].result_stride == inner.result_stride * inner.size) {
      inner.size *= axes[i].size;
      axes.erase(i);
    }
  }
  if (axes.empty()) axes.push_back({});
}

LoopAxis& longest(LoopAxes& axes) {
  return *std::max_element(axes.begin(), axes.end(),
                           [](const LoopAxis& a, const LoopAxis& b) { return a.size < b.size; });
}

// Neighbouring results along the innermost kept axis.
struct Tile {
  const char* input;
  int64 first_result;
  int64 width;
  const char* centers = nullptr;
};

class Reducer {
 public:
  Reducer(const Tensor& result, const Tensor& input, const Ints& dims, const Reduction& how)
      : how_(how),
        input_(input.data()),
        result_(result.data()),
        input_size_(input.item_size()),
        result_size_(result.item_size()) {
    choose_loops(result.dtype(), input.dtype());
    arrange_axes(input, dims);
    choose_tiles();
  }

  // A long reduction with few results is cut into parts. The cuts depend only on the sizes, so the
  // result is the same for any number of threads.
  void run(int64 results) const {
    const int64 tiles = results / kept_[0].size * tiles_per_row_;
    const int64 work = width_ * std::max<int64>(count_, 1);
    const int64 parts =
        tiles >= kEnoughTasks ? 1 : std::min(divide_up(kEnoughTasks, tiles), work / kPartElements);
    if (parts > 1) return run_in_parts(tiles, parts);
    parallel_for(tiles, grain_for(term_ ? work : work / 8), [&](int64 begin, int64 end) {
      alignas(kAlignment) char totals[kTileBytes], centers[kTileBytes];
      for (int64 i = begin; i < end; ++i) {
        const Tile tile = tile_at(i, centers);
        fold_tile(totals, tile, 0, count_);
        store(tile, totals);
      }
    });
  }

  bool stayed_in_range() const { return in_range_; }

 private:
  void choose_loops(DType result, DType input) {
    const bool selects = how_.combine == Combine::Max || how_.combine == Combine::Min;
    const bool bytes = input == DType::Bool || input == DType::UInt8;
    const bool keeps_bytes = bytes && selects && size_of(result) == 1;
    const DType loaded = keeps_bytes ? DType::UInt8 : working_dtype(input);
    const DType total = term_dtype(how_.term, loaded, selects);
    const bool truth = selects && how_.term == Term::IsNonZero;
    loaded_size_ = size_of(loaded);
    total_size_ = size_of(total);
    load_ = TT_ACTIVE(load_loop)(input, loaded);
    fold_ = TT_ACTIVE(fold_loops)(how_.combine, total);
    store_ = TT_ACTIVE(store_loop)(truth ? DType::Bool : result, total);
    if (how_.term != Term::Itself && !keeps_bytes) {
      term_ = TT_ACTIVE(term_loop)(how_.term, loaded, total);
      if (how_.combine == Combine::Add) row_sum_ = TT_ACTIVE(row_sum_loop)(how_.term, loaded);
    }
    if (how_.term == Term::Power || how_.term == Term::SquaredDistance) {
      mark_ = TT_ACTIVE(range_loop)(total);
    }
    if (how_.must_be_finite) mark_ = TT_ACTIVE(finiteness_loop)(total);
    if (how_.center) load_centers_ = TT_ACTIVE(load_loop)(loaded, loaded);
    if (how_.divisor != 1 || how_.finish != Finish::Nothing)
      finish_ = TT_ACTIVE(finish_loop)(total);
  }

  void arrange_axes(const Tensor& input, const Ints& dims) {
    int64 result_stride = 1;
    for (int dim = input.rank() - 1; dim >= 0; --dim) {
      const int64 size = input.size(dim);
      if (size == 1) continue;
      if (dims.contains(dim)) {
        insert_by_stride(reduced_, {size, input.stride(dim), 0});
        count_ *= size;
      } else {
        insert_by_stride(kept_, {size, input.stride(dim), result_stride});
        result_stride *= size;
      }
    }
    coalesce(kept_);
    coalesce(reduced_);
    if (kept_[0].size * reduced_[0].size < 2 * kShort) {
      LoopAxes& axes = longest(kept_).size > longest(reduced_).size ? kept_ : reduced_;
      std::swap(axes[0], longest(axes));
    }
  }

  void choose_tiles() {
    const LoopAxis &kept = kept_[0], &reduced = reduced_[0];
    const bool either_short = kept.size < kShort || reduced.size < kShort;
    const bool reduced_is_closer =
        kept.stride == 0 || (reduced.stride && std::abs(reduced.stride) < std::abs(kept.stride));
    along_rows_ = either_short ? reduced.size >= kept.size : reduced_is_closer;
    const int64 item = std::max(loaded_size_, total_size_);
    buffer_items_ = kBufferBytes / item;
    width_ = std::min(kept.size, kTileBytes / item);
    leaf_ = kLeafRows;
    if (kept.size > 1 && kept.size < 2 * kShort && kept.stride == 1 &&
        reduced.stride == kept.size && reduced.size >= 4 * kLeafRows && !how_.center) {
      along_rows_ = false;
      rows_side_by_side_ =
          std::min<int64>(kLeafRows, std::bit_floor(uint64(kTileBytes / item / kept.size)));
      leaf_ = kLeafRows * rows_side_by_side_;
    } else if (along_rows_) {
      leaf_ = std::min(buffer_items_, kLeafRows * std::max<int64>(reduced.size, 1));
      // Rows that share no cache lines are best read one after the other.
      if (reduced_is_closer)
        width_ = std::clamp<int64>(buffer_items_ / (reduced.size + 1), 1, width_);
    }
    tiles_per_row_ = divide_up(kept.size, width_);
  }

  Tile tile_at(int64 index, char* room_for_centers) const {
    const int64 first = index % tiles_per_row_ * width_;
    int64 offset = first * kept_[0].stride, result = first * kept_[0].result_stride;
    index /= tiles_per_row_;
    for (int i = 1; i < kept_.size(); ++i) {
      offset += index % kept_[i].size * kept_[i].stride;
      result += index % kept_[i].size * kept_[i].result_stride;
      index /= kept_[i].size;
    }
    Tile tile{input_ + offset * input_size_, result, std::min(width_, kept_[0].size - first)};
    if (how_.center) {
      load_centers_(room_for_centers, {how_.center->data() + result * loaded_size_, 1, 0,
                                       tile.width, kept_[0].result_stride});
      tile.centers = room_for_centers;
    }
    return tile;
  }

  void run_in_parts(int64 tiles, int64 parts) const {
    const int64 length = divide_up(divide_up(count_, parts), kLeafRows) * kLeafRows;
    const int64 bytes = width_ * total_size_;
    parts = divide_up(count_, length);
    const Scratch<char> partial(tiles * parts * bytes);
    parallel_for(tiles * parts, 1, [&](int64 begin, int64 end) {
      alignas(kAlignment) char totals[kTileBytes], centers[kTileBytes];
      for (int64 task = begin; task < end; ++task) {
        const Tile tile = tile_at(task % tiles, centers);
        const int64 first = task / tiles * length;
        fold_tile(totals, tile, first, std::min(first + length, count_));
        std::copy_n(totals, tile.width * total_size_, &partial[task * bytes]);
      }
    });
    alignas(kAlignment) char centers[kTileBytes];
    for (int64 i = 0; i < tiles; ++i) {
      const Tile tile = tile_at(i, centers);
      const auto totals_of = [&](int64 part) { return &partial[(part * tiles + i) * bytes]; };
      for (int64 step = 1; step < parts; step *= 2) {
        for (int64 part = 0; part + step < parts; part += 2 * step) {
          merge(totals_of(part), totals_of(part + step), tile);
        }
      }
      store(tile, totals_of(0));
    }
  }

  // `begin` and `end` count through all the reduced axes.
  void fold_tile(char* totals, const Tile& tile, int64 begin, int64 end) const {
    if (how_.term != Term::SquaredDistance) return fold_pairwise(totals, tile, begin, end);
    // The processor's underflow flag tells squares that underflowed from true zeros, at no cost to
    // the loops.
    if (std::fetestexcept(FE_UNDERFLOW)) std::feclearexcept(FE_UNDERFLOW);
    fold_pairwise(totals, tile, begin, end);
    if (!std::fetestexcept(FE_UNDERFLOW)) return;
    const auto lift_zeros = [&]<class T>(T* total) {
      std::replace(total, total + tile.width, T(0), std::numeric_limits<T>::min());
    };
    total_size_ == 4 ? lift_zeros(reinterpret_cast<float*>(totals))
                     : lift_zeros(reinterpret_cast<double*>(totals));
  }

  void fold_pairwise(char* totals, const Tile& tile, int64 begin, int64 end) const {
    if (end - begin <= leaf_) return fold_leaf(totals, tile, begin, end);
    if (end - begin > 256 * leaf_) stop_if_interrupted();
    const int64 middle = begin + divide_up(end - begin, 2 * leaf_) * leaf_;
    alignas(kAlignment) char rest[kTileBytes];
    fold_pairwise(totals, tile, begin, middle);
    fold_pairwise(rest, tile, middle, end);
    merge(totals, rest, tile);
  }

  [[gnu::noinline]] void fold_leaf(char* totals, const Tile& tile, int64 begin, int64 end) const {
    fold_.start(totals, tile.width);
    const LoopAxis &kept = kept_[0], &inner = reduced_[0];
    while (begin < end) {
      const int64 length = std::min(end - begin, inner.size - begin % inner.size);
      int64 offset = 0, index = begin;
      for (const LoopAxis& axis : reduced_) {
        offset += index % axis.size * axis.stride;
        index /= axis.size;
      }
      const char* data = tile.input + offset * input_size_;
      if (rows_side_by_side_ && length >= rows_side_by_side_) {
        begin += fold_side_by_side(totals, tile, data, length);
        continue;
      }
      fold_block(totals, tile, begin,
                 along_rows_ ? FoldBlock{data, tile.width, kept.stride, length, inner.stride}
                             : FoldBlock{data, length, inner.stride, tile.width, kept.stride});
      begin += length;
    }
  }

  // Reads several narrow, contiguous rows as one that fills vectors. Returns how many it took.
  int64 fold_side_by_side(char* totals, const Tile& tile, const char* data, int64 rows) const {
    const int64 width = rows_side_by_side_ * tile.width, wide_rows = rows / rows_side_by_side_;
    alignas(kAlignment) char wide[kTileBytes];
    fold_.start(wide, width);
    fold_block(wide, tile, 0, {data, wide_rows, width, width, 1});
    for (int64 half = width / 2; half >= tile.width; half /= 2) {
      fold_.down_columns(wide, {wide + half * total_size_, 1, 0, half, 1});
    }
    merge(totals, wide, tile);
    return wide_rows * rows_side_by_side_;
  }

  void fold_block(char* totals, const Tile& tile, int64 position, const FoldBlock& block) const {
    const auto fold = along_rows_ ? fold_.along_rows : fold_.down_columns;
    const bool loads = input_size_ != loaded_size_ || block.column_stride != 1;
    if (!loads && !term_) return fold(totals, block);
    alignas(kAlignment) char loaded[kBufferBytes], terms[kBufferBytes];
    const int64 step = buffer_items_ / block.columns;
    for (int64 row = 0; row < block.rows; row += step) {
      const int64 first_total = along_rows_ ? row : 0;
      FoldBlock piece = block;
      piece.data += row * block.row_stride * input_size_;
      piece.rows = std::min(step, block.rows - row);
      if (loads) {
        load_(loaded, piece);
        piece = {loaded, piece.rows, piece.columns, piece.columns, 1};
      }
      if (term_) {
        const char* centers = tile.centers ? tile.centers + first_total * loaded_size_ : nullptr;
        const TermContext context{centers, along_rows_, position + row - first_total,
                                  how_.exponent};
        if (along_rows_ && row_sum_) {
          row_sum_(totals + first_total * total_size_, piece, context);
          continue;
        }
        term_(terms, piece, context);
        piece = {terms, piece.rows, piece.columns, piece.columns, 1};
      }
      fold(totals + first_total * total_size_, piece);
    }
  }

  void merge(char* totals, const char* more, const Tile& tile) const {
    fold_.down_columns(totals, {more, 1, 0, tile.width, 1});
  }

  void store(const Tile& tile, char* totals) const {
    if (mark_ && mark_(totals, tile.width, count_)) in_range_ = false;
    if (finish_)
      finish_(totals, tile.width, how_.finish, tile.centers, how_.divisor, how_.exponent);
    store_(result_ + tile.first_result * result_size_, kept_[0].result_stride, totals, tile.width);
  }

  const Reduction& how_;
  const char* input_;
  char* result_;
  int64 input_size_, result_size_, loaded_size_, total_size_;
  LoadLoop load_, load_centers_ = nullptr;
  TermLoop term_ = nullptr, row_sum_ = nullptr;
  FoldLoops fold_;
  FinishLoop finish_ = nullptr;
  RangeLoop mark_ = nullptr;
  StoreLoop store_;
  mutable std::atomic<bool> in_range_ = true;

  LoopAxes kept_, reduced_;
  int64 count_ = 1;  // elements per result
  bool along_rows_;  // whether vectors run along the reduced axis or along the kept one
  int64 width_, tiles_per_row_, leaf_, buffer_items_;
  int64 rows_side_by_side_ = 0;
};

}  // namespace

bool reduce(const Tensor& result, const Tensor& input, const Ints& dims, const Reduction& how) {
  if (result.numel() == 0) return true;
  const Reducer reducer(result, input, dims, how);
  reducer.run(result.numel());
  return reducer.stayed_in_range();
}

}  // namespace tt::cpu
