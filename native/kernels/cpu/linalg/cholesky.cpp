#include "kernels/cpu/linalg/cholesky.h"

#include "kernels/cpu/copy.h"
#include "kernels/cpu/linalg/matrices.h"
#include "kernels/cpu/linalg/small_matrices.h"
#include "rules/linalg/linalg.h"

namespace tt::cpu {

void factor_cholesky(const Tensor& factor, const Tensor& info, const Tensor& input, bool upper,
                     bool check) {
  if (input.numel() == 0) return fill(info, 0);
  const Ints batch = info.sizes();
  const int n = input.size(-1);
  const Matrices inputs(input, batch), outputs(factor, batch);
  const Routine potrf = n > kSmallSide ? Routine(input.dtype(), "potrf") : Routine();
  for_matrices(batch, n, n, [&](int64 begin, int64 end) {
    for (int64 item = begin; item < end; ++item) {
      const UntypedMatrix a = outputs[item], lower = upper ? a.transposed() : a;
      int& failed = info.data<int>()[item];
      copy_matrix(a, inputs[item]);
      // LAPACK sees the transpose, whose factor is the transpose of the one wanted.
      if (potrf) potrf(upper ? 'L' : 'U', n, a.data, n, &failed);
      visit<rules::kLapack>(input.dtype(), [&]<class T>() {
        if (!potrf) failed = small_cholesky<T>(lower);
        // OpenBLAS lets NaN pass.
        for (int i = 0; i < n && !failed; ++i) failed = a.at<T>(i, i) == a.at<T>(i, i) ? 0 : i + 1;
      });
      clear_upper(lower);
    }
  });
  if (check) require_no_failure(info, "is not positive definite: its leading # x # block is not");
}

}  // namespace tt::cpu
