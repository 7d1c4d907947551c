#include "kernels/cpu/conv/padding.h"

#include <algorithm>
#include <cstring>

#include "core/threads.h"
#include "kernels/cpu/blocks.h"
#include "kernels/cpu/copy.h"

namespace tt::cpu {
namespace {

enum class PadMode { Constant, Replicate, Reflect, Circular };

struct PaddedAxis {
  int64 size, before, after, stride;

  int64 padded() const { return before + size + after; }
  // The input position that a position in the result holds, or -1 for the constant.
  int64 source(int64 position, PadMode mode) const {
    const int64 at = position - before;
    if (at >= 0 && at < size) return at;
    if (mode == PadMode::Replicate) return at < 0 ? 0 : size - 1;
    if (mode == PadMode::Reflect) return at < 0 ? -at : 2 * (size - 1) - at;
    return mode == PadMode::Constant ? -1 : at < 0 ? at + size : at - size;
  }
};

// Writes the rows from `begin` to `end` of the result. The last of `axes` lies along a row.
template <int kBytes>
void pad_some_rows(char* to, const char* input, const std::vector<PaddedAxis>& axes, PadMode mode,
                   const char* value, int64 begin, int64 end) {
  const PaddedAxis along = axes.back(), down = axes[axes.size() - 2];
  const int64 width = along.padded(), height = down.padded();
  const auto put = [&](int64 i, const char* from) { std::memcpy(to + i * kBytes, from, kBytes); };
  for (to += begin * width * kBytes; begin < end;) {
    const char* plane = input;
    for (int64 dim = int64(axes.size()) - 3, rest = begin / height; dim >= 0 && plane; --dim) {
      const int64 at = axes[dim].source(rest % axes[dim].padded(), mode);
      plane = at < 0 ? nullptr : plane + at * axes[dim].stride;
      rest /= axes[dim].padded();
    }
    for (int64 y = begin % height; y < height && begin < end; ++y, ++begin, to += width * kBytes) {
      const int64 at = down.source(y, mode);
      if (!plane || at < 0) {
        for (int64 i = 0; i < width; ++i) put(i, value);
        continue;
      }
      const char* const row = plane + at * down.stride;
      const auto put_border = [&](int64 i) {
        put(i, mode == PadMode::Constant ? value : row + along.source(i, mode) * kBytes);
      };
      for (int64 i = 0; i < along.before; ++i) put_border(i);
      copy_bytes(to + along.before * kBytes, row, along.size * kBytes);
      for (int64 i = width - along.after; i < width; ++i) put_border(i);
    }
  }
}

}  // namespace

void pad_rows(const Tensor& result, const Tensor& input, const Ints& pad, const std::string& mode,
              const Scalar& value) {
  const Tensor rows = input.stride(-1) == 1 ? input : packed(input);
  std::vector<PaddedAxis> axes{{1, 0, 0, 0}};
  for (int dim = 0; dim < rows.rank(); ++dim) {
    const int pair = 2 * (rows.rank() - 1 - dim);
    const bool given = pair < pad.size();
    axes.push_back({rows.size(dim), given ? pad[pair] : 0, given ? pad[pair + 1] : 0,
                    rows.stride(dim) * rows.item_size()});
  }
  const PadMode how = mode == "constant"    ? PadMode::Constant
                      : mode == "replicate" ? PadMode::Replicate
                      : mode == "reflect"   ? PadMode::Reflect
                                            : PadMode::Circular;
  alignas(16) char element[16];
  value.store(result.dtype(), element);
  constexpr decltype(&pad_some_rows<1>) kLoops[] = {
      pad_some_rows<1>, pad_some_rows<2>, pad_some_rows<4>, pad_some_rows<8>, pad_some_rows<16>};
  const auto loop = kLoops[__builtin_ctzll(result.item_size())];
  const int64 width = result.size(-1);
  parallel_for(result.numel() / width, grain_for(width), [&](int64 begin, int64 end) {
    loop(result.data(), rows.data(), axes, how, element, begin, end);
  });
}

}  // namespace tt::cpu
