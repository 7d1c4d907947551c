#include "kernels/cpu/linalg/ldl.h"

#include "kernels/cpu/copy.h"
#include "kernels/cpu/linalg/pivots.h"

namespace tt::cpu {

void factor_ldl(const Tensor& factors, const Tensor& pivots, const Tensor& info,
                const Tensor& input, bool hermitian, bool check) {
  if (input.numel() == 0) return fill(info, 0);
  const Ints batch = info.sizes();
  const int n = input.size(-1);
  const Matrices inputs(input, batch), outputs(factors, batch);
  const Routine sytrf(input.dtype(), "sytrf", hermitian ? "hetrf" : "sytrf");
  for_matrices(batch, n, n, [&](int64 begin, int64 end) {
    const ColumnMajor a(input.dtype(), n, n);
    LapackWork work(input.dtype());
    for (int64 item = begin; item < end; ++item) {
      int* swaps = pivots.data<int>() + item * n;
      copy_matrix(a, inputs[item]);
      clear_upper(a);
      // With NaN, the search for a pivot may leave the matrix.
      if (a.is_finite()) {
        info.data<int>()[item] =
            work.run([&] { sytrf('L', n, a.data, n, swaps, work.items, work.count, &work.info); });
      } else {
        info.data<int>()[item] = kNotFinite;
        for (int i = 0; i < n; ++i) swaps[i] = i + 1;
      }
      copy_matrix(outputs[item], a);
    }
  });
  if (check) require_no_failure(info, kSingular);
}

void substitute_ldl(const Tensor& result, const Tensor& factors, const Tensor& pivots,
                    const Tensor& sides, bool hermitian) {
  if (result.numel() == 0) return;
  const Ints batch = batch_sizes(result);
  const int n = result.size(-2), width = result.size(-1);
  const Matrices packs(factors, batch), given(sides, batch), found(result, batch),
      swaps(pivots, batch, 1);
  const Routine sytrs(result.dtype(), "sytrs", hermitian ? "hetrs" : "sytrs");
  for_matrices(batch, n, int64(n) + width, [&](int64 begin, int64 end) {
    const ColumnMajor a(result.dtype(), n, n), x(result.dtype(), n, width);
    const Scratch<int> checked(n);
    for (int64 item = begin; item < end; ++item) {
      bool in_block = false;
      for (int i = 0; i < n; ++i) {
        const int64 pivot = pivot_at(swaps[item], i);
        pivot_row(pivot < 0 ? -pivot : pivot, n);
        require(in_block ? pivot < 0 : pivot > 0 || i + 1 < n, ErrorKind::Value,
                "negative pivots must come in pairs, as ldl_factor gives them");
        in_block = !in_block && pivot < 0;
        checked[i] = pivot;
      }
      copy_matrix(a, packs[item]);
      copy_matrix(x, given[item]);
      int info = 0;
      sytrs('L', n, width, a.data, n, checked.data(), x.data, n, &info);
      copy_matrix(found[item], x);
    }
  });
}

}  // namespace tt::cpu
