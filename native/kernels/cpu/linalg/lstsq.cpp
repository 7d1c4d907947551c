#include "kernels/cpu/linalg/lstsq.h"

#include <cstring>

#include "kernels/cpu/copy.h"
#include "kernels/cpu/linalg/problem.h"

namespace tt::cpu {

void compute_lstsq(const Tensor& solution, const Tensor& rank, const Tensor& singular_values,
                   const Tensor& input, const Tensor& sides, double rcond,
                   const std::string& driver) {
  for (const Tensor* result : {&solution, &rank, &singular_values}) fill(*result, 0);
  if (input.numel() == 0) return;
  const LapackProblem problem(input, rank.sizes());
  const int m = problem.m, n = problem.n, longer = m < n ? n : m, width = sides.size(-1);
  // LAPACK would not compute the rank with no right-hand side, so it always gets at least one.
  const int count = width ? width : 1;
  const Matrices given(sides, problem.batch), found(solution, problem.batch);
  const Routine routine(problem.dtype, driver.c_str());
  const bool plain = driver == "gels", pivots = driver == "gelsy", divides = driver == "gelsd";
  double cutoff[1];
  Scalar(rcond).store(singular_values.dtype(), cutoff);
  for_matrices(problem.batch, longer, int64(problem.k) + count, [&](int64 begin, int64 end) {
    const ColumnMajor a(problem.dtype, m, n), x(problem.dtype, longer, count),
        order(DType::Int32, n, 1);
    LapackWork work(problem.dtype, 5 * int64(n));
    for (int64 item = begin; item < end; ++item) {
      std::memset(x.data, 0, int64(longer) * count * x.item_size);
      std::memset(order.data, 0, int64(n) * order.item_size);
      copy_matrix(a, problem.inputs[item]);
      copy_matrix(x.corner(m, width), given[item]);
      if (!problem.admits(a, item) || !problem.admits(x, item)) continue;
      int found_rank = 0;
      const auto call = [&](auto... last) {
        routine(m, n, count, a.data, m, x.data, longer,
                pivots ? order.data : vector_of(singular_values, item), cutoff, &found_rank,
                work.items, work.count, last..., &work.info);
      };
      problem.record(item, work.run([&] {
        if (plain) {
          routine('N', m, n, count, a.data, m, x.data, longer, work.items, work.count, &work.info);
        } else if (divides) {
          problem.complex ? call(work.reals, work.integers) : call(work.integers);
        } else {
          problem.complex ? call(work.reals) : call();
        }
      }));
      rank.data<int64>()[item] = found_rank;
      copy_matrix(found[item], x.corner(n, width));
    }
  });
  require_no_failure(problem.info, plain ? "does not have full rank, which the driver 'gels' needs"
                                         : kNoConvergence);
}

}  // namespace tt::cpu
