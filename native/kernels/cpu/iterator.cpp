#include "kernels/cpu/iterator.h"

#include <algorithm>
#include <cstdlib>

#include "kernels/cpu/blocks.h"
#include "kernels/cpu/streaming.h"
#include "kernels/strided.h"

namespace tt::cpu {
namespace {

constexpr int64 kBufferBytes = 32768;  // for all the buffers of a tile
constexpr int64 kCacheLine = 64;
constexpr int64 kStraightTile = 1024;  // elements; small, so that loads and arithmetic overlap
constexpr int64 kTransposedTile = 4096;
constexpr int64 kTransposedRows = 32;
constexpr int64 kShortRow = 32;  // a shorter row is not worth a call of the loop

// The result (stream 0), or a source that is not uniform.
struct Stream {
  char* data;
  int source;
  int64 stored_size, loop_size;  // of an element, in memory and as the loop sees it
  Loop convert;                  // null if those dtypes are one
  MoveBlock move;
  bool dense;    // whether a whole tile is one run of memory
  int64 buffer;  // its place among the buffers; negative if the loop works on the memory itself
};

// A tile's columns span the first `column_dims_` dims, and its rows lie along the next.
class Traversal {
 public:
  Traversal(Loop loop, const Tensor& result, DType loop_dtype, const Source* sources,
            int source_count, bool into_result);

  int64 tile_count() const { return tiles_.numel(); }
  int64 tile_size() const { return columns_ * rows_; }
  void run(int64 begin, int64 end) const;

 private:
  struct Tile {
    int64 columns, rows;
  };

  void add_stream(const void* data, int source, DType stored, DType in_loop);
  bool follow_transposed_sources();
  bool bring_transposed_dim_inwards();
  void choose_buffers(bool transposed);
  void cut_tiles();

  Block in_memory(int k, char* data) const { return {data, column_strides_[k], row_strides_[k]}; }
  Block in_buffer(char* data, int64 item_size) const {
    return {data, item_size, columns_ * item_size};
  }
  bool has_rows_in_memory(int k) const {
    return streams_[k].dense || (column_dims_ == 1 && row_length_ >= kShortRow &&
                                 column_strides_[k] == streams_[k].stored_size);
  }
  // Whether a source's buffer needs only one row, which every call of the loop then reads.
  bool repeats_a_row(int k) const { return k > 0 && !one_call_ && row_strides_[k] == 0; }
  void move(MoveBlock mover, int to_stream, Block to, int from_stream, Block from, Tile tile) const;
  void convert(Loop cast, Block to, Block from, Tile tile) const;
  void gather(int k, char* data, char* buffers, Tile tile) const;
  void scatter(char* data, char* buffers, Tile tile) const;

  static constexpr int kBuffer = -1;  // in place of a stream, for `move`

  Loop loop_;
  const Source* sources_;
  int source_count_;
  Stream streams_[kMaxSources + 1];
  int stream_count_ = 0;
  Strided space_;
  Strided tiles_{Ints()};
  int column_dims_ = 1;
  int64 row_length_, row_count_, columns_, rows_;
  const int64 *column_strides_, *row_strides_;
  int64 staging_ = 0;     // the buffer for elements on their way to or from a conversion
  bool one_call_ = true;  // whether a full tile is contiguous in every stream
};

Traversal::Traversal(Loop loop, const Tensor& result, DType loop_dtype, const Source* sources,
                     int source_count, bool into_result)
    : loop_(loop), sources_(sources), source_count_(source_count), space_(result.shape()) {
  space_.add(result);
  add_stream(result.data(), -1, result.dtype(), loop_dtype);
  for (int i = 0; i < source_count; ++i) {
    const Source& source = sources[i];
    if (source.is_uniform) continue;
    source.tensor ? space_.add(*source.tensor) : space_.add(Ints(), 0);
    add_stream(source.elements(), i, source.tensor ? source.tensor->dtype() : source.dtype,
               source.dtype);
  }
  if (!result.is_contiguous()) space_.sort_by(0);
  space_.coalesce();
  if (space_.rank == 1) {
    space_.sizes[space_.rank++] = 1;
    std::fill_n(space_.strides[1], stream_count_, 0);
  }

  // Following the sources sends the result through a buffer.
  const bool transposed =
      (!into_result && follow_transposed_sources()) || bring_transposed_dim_inwards();
  row_length_ = space_.sizes[0];
  while (!transposed && column_dims_ + 1 < space_.rank &&
         row_length_ * space_.sizes[column_dims_] < kShortRow) {
    row_length_ *= space_.sizes[column_dims_++];
  }
  row_count_ = space_.sizes[column_dims_];
  column_strides_ = space_.strides[0];
  row_strides_ = space_.strides[column_dims_];
  choose_buffers(transposed);
  cut_tiles();
}

void Traversal::add_stream(const void* data, int source, DType stored, DType in_loop) {
  Loop cast = nullptr;
  if (stored != in_loop)
    cast = source < 0 ? cast_loop(stored, in_loop) : cast_loop(in_loop, stored);
  streams_[stream_count_++] = {static_cast<char*>(const_cast<void*>(data)),
                               source,
                               size_of(stored),
                               size_of(in_loop),
                               cast,
                               block_mover(size_of(stored))};
}

// If most streams are packed along another dim than the result is, the loop runs along that dim, so
// that only the result is transposed. One that is broadcast along the result's rows, as a value for
// each channel is, does not count, since repeating it costs far less than a transposition.
bool Traversal::follow_transposed_sources() {
  if (!loop_ || space_.sizes[0] < kShortRow) return false;
  const auto packed_along = [&](int dim) {
    int count = 0;
    for (int k = 0; k < stream_count_; ++k)
      count += space_.strides[dim][k] == streams_[k].stored_size && space_.strides[0][k] != 0;
    return count;
  };
  for (int dim = 1; dim < space_.rank; ++dim) {
    if (space_.sizes[dim] < kShortRow || packed_along(dim) <= packed_along(0)) continue;
    if (packed_along(dim) < 2) continue;
    for (; dim > 0; --dim) space_.swap_dims(dim, dim - 1);
    return true;
  }
  return false;
}

// If a source jumps along dim 0 and is packed along another, the tile's rows go along that one, so
// that every cache line that it fetches is used whole.
bool Traversal::bring_transposed_dim_inwards() {
  for (int k = 1; k < stream_count_; ++k) {
    const int64 jump = std::abs(space_.strides[0][k]);
    if (jump <= streams_[k].stored_size) continue;
    int closest = 0;
    for (int dim = 1; dim < space_.rank; ++dim) {
      const int64 step = std::abs(space_.strides[dim][k]);
      if (step != 0 && step < std::abs(space_.strides[closest][k])) closest = dim;
    }
    if (closest == 0 || space_.sizes[0] * space_.sizes[closest] < 2 * kShortRow) continue;
    // Short rows that are not adjacent would force the result through a buffer.
    if (loop_ && closest > 1 && space_.sizes[0] < kShortRow) continue;
    for (; closest > 1; --closest) space_.swap_dims(closest, closest - 1);
    return true;
  }
  return false;
}

void Traversal::choose_buffers(bool transposed) {
  int64 element_bytes = 0, staged_bytes = 0;
  for (int k = 0; k < stream_count_; ++k) {
    Stream& stream = streams_[k];
    stream.dense = true;
    int64 packed = stream.stored_size;
    for (int dim = 0; dim <= column_dims_; packed *= space_.sizes[dim++]) {
      stream.dense &= space_.sizes[dim] == 1 || space_.strides[dim][k] == packed;
    }
    const bool buffered = loop_ && (stream.convert || !has_rows_in_memory(k));
    stream.buffer = buffered ? element_bytes : -1;
    if (buffered) element_bytes += stream.loop_size;
    if (stream.convert && !has_rows_in_memory(k)) {
      staged_bytes = std::max(staged_bytes, stream.stored_size);
    }
    one_call_ &= buffered || stream.dense;
  }

  int64 capacity = transposed || element_bytes == 0 ? kTransposedTile : kStraightTile;
  // A tile of a single, shortish row would spend as long on being set up as on its elements.
  if (!transposed && capacity == kStraightTile && row_length_ > capacity / 4 &&
      row_length_ < capacity) {
    capacity *= 2;
  }
  // A transposed tile must leave room in the first-level cache for the lines that it comes from.
  if (transposed && loop_ && streams_[0].loop_size >= 8) capacity /= 2;
  while (capacity * (element_bytes + staged_bytes) > kBufferBytes) capacity /= 2;
  for (int k = 0; k < stream_count_; ++k) streams_[k].buffer *= capacity;
  staging_ = element_bytes * capacity;

  const bool may_cut_rows = transposed && row_length_ >= kShortRow;
  const int64 least_rows = may_cut_rows ? std::min(row_count_, kTransposedRows) : 1;
  columns_ = std::min(row_length_, capacity / least_rows);
  rows_ = std::min(row_count_, capacity / columns_);
  // Whole vectors leave the loop no scalar tail.
  if (rows_ < row_count_ && rows_ > 16) rows_ -= rows_ % 16;
  one_call_ &= columns_ == row_length_;
}

void Traversal::cut_tiles() {
  tiles_.rank = space_.rank - column_dims_ + 1;
  tiles_.operands = stream_count_;
  for (int dim = 0; dim < tiles_.rank; ++dim) {
    const int64 step = dim == 0 ? columns_ : dim == 1 ? rows_ : 1;
    const int from = dim == 0 ? 0 : column_dims_ + dim - 1;
    const int64 size = dim == 0 ? row_length_ : space_.sizes[from];
    tiles_.sizes[dim] = size <= step ? 1 : (size - 1) / step + 1;
    for (int k = 0; k < stream_count_; ++k) tiles_.strides[dim][k] = step * space_.strides[from][k];
  }
}

void Traversal::move(MoveBlock mover, int to_stream, Block to, int from_stream, Block from,
                     Tile tile) const {
  if (column_dims_ == 1) return mover(to, from, tile.columns, tile.rows);
  // The columns span several short dims: one move for each run along the first.
  const int64 run = space_.sizes[0];
  const auto shifted = [&](int stream, Block block, int64 column) {
    if (stream == kBuffer) block.data += column * block.column_stride;
    for (int dim = 0; stream != kBuffer && dim < column_dims_; column /= space_.sizes[dim++]) {
      block.data += column % space_.sizes[dim] * space_.strides[dim][stream];
    }
    return block;
  };
  for (int64 column = 0; column < tile.columns; column += run) {
    mover(shifted(to_stream, to, column), shifted(from_stream, from, column), run, tile.rows);
  }
}

void Traversal::convert(Loop cast, Block to, Block from, Tile tile) const {
  if (to.row_stride == tile.columns * to.column_stride &&
      from.row_stride == tile.columns * from.column_stride) {
    tile = {tile.columns * tile.rows, 1};
  }
  for (int64 row = 0; row < tile.rows; ++row) {
    const void* elements = from.data + row * from.row_stride;
    cast(to.data + row * to.row_stride, &elements, tile.columns);
  }
}

void Traversal::gather(int k, char* data, char* buffers, Tile tile) const {
  const Stream& stream = streams_[k];
  const Block buffer = in_buffer(buffers + stream.buffer, stream.loop_size);
  Block from = in_memory(k, data);
  if (!stream.convert) return move(stream.move, kBuffer, buffer, k, from, tile);
  if (!has_rows_in_memory(k)) {
    from = in_buffer(buffers + staging_, stream.stored_size);
    move(stream.move, kBuffer, from, k, in_memory(k, data), tile);
  }
  convert(stream.convert, buffer, from, tile);
}

void Traversal::scatter(char* data, char* buffers, Tile tile) const {
  const Stream& stream = streams_[0];
  Block from = in_buffer(buffers + stream.buffer, stream.loop_size);
  if (stream.convert) {
    if (has_rows_in_memory(0)) return convert(stream.convert, in_memory(0, data), from, tile);
    const Block staged = in_buffer(buffers + staging_, stream.stored_size);
    convert(stream.convert, staged, from, tile);
    from = staged;
  }
  move(stream.move, 0, in_memory(0, data), kBuffer, from, tile);
}

void Traversal::run(int64 begin, int64 end) const {
  alignas(kCacheLine) char buffers[kBufferBytes];
  // What each buffer holds, so that a broadcast source is gathered once.
  struct Held {
    const char* data;
    Tile tile;
  } held[kMaxSources + 1];
  for (int k = 0; k < stream_count_; ++k) held[k].data = nullptr;
  const void* inputs[kMaxSources];
  for (int i = 0; i < source_count_; ++i) inputs[i] = sources_[i].data;

  for (Odometer at(tiles_, begin); begin < end; ++begin, at.advance()) {
    const Tile tile{std::min(columns_, row_length_ - at.index[0] * columns_),
                    std::min(rows_, row_count_ - at.index[1] * rows_)};
    const auto start = [&](int k) { return streams_[k].data + at.offsets[k]; };
    if (!loop_) {
      move(streams_[0].move, 0, in_memory(0, start(0)), 1, in_memory(1, start(1)), tile);
      continue;
    }

    Block blocks[kMaxSources + 1];
    for (int k = 0; k < stream_count_; ++k) {
      const Stream& stream = streams_[k];
      blocks[k] = stream.buffer < 0 ? in_memory(k, start(k))
                                    : in_buffer(buffers + stream.buffer, stream.loop_size);
      if (k == 0 || stream.buffer < 0) continue;
      const Tile needed = repeats_a_row(k) ? Tile{tile.columns, 1} : tile;
      if (repeats_a_row(k)) blocks[k].row_stride = 0;
      if (held[k].data == start(k) && held[k].tile.columns >= needed.columns &&
          held[k].tile.rows >= needed.rows) {
        continue;
      }
      gather(k, start(k), buffers, needed);
      held[k] = {start(k), needed};
    }
    const Tile calls = one_call_ ? Tile{tile.columns * tile.rows, 1} : tile;
    for (int64 row = 0; row < calls.rows; ++row) {
      for (int k = 1; k < stream_count_; ++k) {
        inputs[streams_[k].source] = blocks[k].data + row * blocks[k].row_stride;
      }
      loop_(blocks[0].data + row * blocks[0].row_stride, inputs, calls.columns);
    }
    if (streams_[0].buffer >= 0) scatter(start(0), buffers, tile);
  }
}

bool is_direct(const Source& source, int64 numel) {
  return source.is_uniform ||
         (source.tensor && source.tensor->is_contiguous() && source.tensor->numel() == numel &&
          source.tensor->dtype() == source.dtype);
}

void point_at(int64 position, const Source* sources, int source_count, const void** inputs) {
  for (int i = 0; i < source_count; ++i) {
    const int64 shift = sources[i].is_uniform ? 0 : position * size_of(sources[i].dtype);
    inputs[i] = static_cast<const char*>(sources[i].elements()) + shift;
  }
}

void iterate_directly(Loop loop, const Tensor& result, const Source* sources, int source_count,
                      int64 work) {
  share_out(result.numel(), grain_for(work), [&](int64 begin, int64 end) {
    char* elements = result.data() + begin * result.item_size();
    const void* inputs[kMaxSources];
    point_at(begin, sources, source_count, inputs);
    if (loop) return loop(elements, inputs, end - begin);
    const char* from = static_cast<const char*>(inputs[0]);
    if (from != elements) copy_bytes(elements, from, (end - begin) * result.item_size());
  });
}

// Whether to use non-temporal stores, which spare fetching the result's memory. They gain nothing
// if arithmetic hides that fetch, or if the loop is in place and so reads the memory anyway.
bool should_stream(Loop loop, const Tensor& result, const Source* sources, int source_count,
                   int64 work) {
  if (!loop || work > 1 || !is_worth_streaming(result.numel() * result.item_size())) return false;
  return std::none_of(sources, sources + source_count,
                      [&](const Source& source) { return source.elements() == result.data(); });
}

void iterate_streaming(Loop loop, const Tensor& result, const Source* sources, int source_count) {
  constexpr int64 kBlockBytes = 1024;
  const int64 item_size = result.item_size(), block = kBlockBytes / item_size;
  parallel_for(result.numel(), grain_for(1), [&](int64 begin, int64 end) {
    alignas(kCacheLine) char buffer[kBlockBytes];
    const void* inputs[kMaxSources];
    for (; begin < end; begin += block) {
      const int64 count = std::min(block, end - begin);
      point_at(begin, sources, source_count, inputs);
      loop(buffer, inputs, count);
      stream_bytes(result.data() + begin * item_size, buffer, count * item_size);
    }
    finish_streaming();
  });
}

[[gnu::noinline]] void iterate_by_tiles(Loop loop, const Tensor& result, DType loop_dtype,
                                        const Source* sources, int source_count, int64 work,
                                        bool into_result) {
  const Traversal plan(loop, result, loop_dtype, sources, source_count, into_result);
  const int64 tiles = plan.tile_count();
  share_out(tiles, tiles == 1 ? 1 : grain_for(plan.tile_size() * work),
            [&](int64 begin, int64 end) { plan.run(begin, end); });
}

}  // namespace

void iterate(Loop loop, const Tensor& result, DType loop_dtype, const Source* sources,
             int source_count, int64 work, bool into_result) {
  if (result.numel() == 0) return;
  bool direct = result.is_contiguous() && result.dtype() == loop_dtype;
  for (int i = 0; i < source_count; ++i) direct = direct && is_direct(sources[i], result.numel());
  if (direct && !into_result && should_stream(loop, result, sources, source_count, work)) {
    return iterate_streaming(loop, result, sources, source_count);
  }
  if (direct) return iterate_directly(loop, result, sources, source_count, work);
  iterate_by_tiles(loop, result, loop_dtype, sources, source_count, work, into_result);
}

}  // namespace tt::cpu
