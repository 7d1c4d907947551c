#include "kernels/cpu/linalg/svd.h"

#include "kernels/cpu/linalg/problem.h"
#include "kernels/cpu/linalg/tall_qr.h"

namespace tt::cpu {
namespace {

// The arrays of `gesdd`. A `width` of 0 asks for the values alone.
struct SingularWork {
  SingularWork(DType dtype, int m, int n, int width, int height)
      : matrix(dtype, m, n),
        left(dtype, m, width),
        right(dtype, height, n),
        work(dtype, reals_for(std::min(m, n), std::max(m, n), width), 8 * int64(std::min(m, n))),
        complex(kComplex.may_be(dtype)) {}

  static int64 reals_for(int64 k, int64 longer, bool vectors) {
    return vectors ? k * (2 * longer > 3 * k ? 2 * longer + 2 * k + 7 : 5 * k + 7) : 7 * k;
  }

  int run(const Routine& gesdd, char* values) {
    const int m = matrix.rows;
    const char job = left.columns == 0 ? 'N' : left.columns == right.rows ? 'S' : 'A';
    const auto call = [&](auto... last) {
      gesdd(job, m, matrix.columns, matrix.data, m, values, left.data, m, right.data, right.rows,
            work.items, work.count, last..., work.integers, &work.info);
    };
    return work.run([&] { complex ? call(work.reals) : call(); });
  }

  ColumnMajor matrix, left, right;
  LapackWork work;
  bool complex;
};

void decompose_directly(const LapackProblem& problem, const Matrices& lefts, const Tensor& values,
                        const Matrices& rights, bool vectors) {
  const Routine gesdd(problem.dtype, "gesdd");
  for_matrices(problem.batch, problem.m, problem.n, [&](int64 begin, int64 end) {
    SingularWork svd(problem.dtype, problem.m, problem.n, vectors ? lefts[begin].columns : 0,
                     vectors ? rights[begin].rows : 1);
    for (int64 item = begin; item < end; ++item) {
      copy_matrix(svd.matrix, problem.inputs[item]);
      if (!problem.admits(svd.matrix, item)) continue;
      problem.record(item, svd.run(gesdd, vector_of(values, item)));
      if (!vectors) continue;
      copy_matrix(lefts[item], svd.left);
      copy_matrix(rights[item], svd.right);
    }
  });
}

// A wide matrix is decomposed as its transpose.
void decompose_through_qr(const LapackProblem& problem, const Matrices& lefts, const Tensor& values,
                          const Matrices& rights, bool vectors) {
  const Routine gesdd(problem.dtype, "gesdd");
  const TallQr::Routines qr(problem.dtype);
  const int k = problem.k;
  const bool wide = problem.m < problem.n;
  const auto upright = [&](const UntypedMatrix& matrix) {
    return wide ? matrix.transposed() : matrix;
  };
  for_matrices(problem.batch, problem.m, problem.n, [&](int64 begin, int64 end) {
    SingularWork svd(problem.dtype, k, k, vectors ? k : 0, vectors ? k : 1);
    for (int64 item = begin; item < end; ++item) {
      const UntypedMatrix given = upright(problem.inputs[item]);
      const ColumnMajor a(problem.dtype, given.rows, k);
      copy_matrix(a, given);
      if (!problem.admits(a, item)) continue;
      // `gesdd` guards against overflow by itself, but `geqrt` does not.
      const int exponent = scale_into_range(a, problem.dtype);
      const TallQr factors(qr, a);
      factors.copy_triangle(svd.matrix);
      char* const found = vector_of(values, item);
      problem.record(item, svd.run(gesdd, found));
      scale_by_power_of_two(found, k * values.item_size(), problem.dtype, exponent);
      if (!vectors) continue;
      const UntypedMatrix longer = upright((wide ? rights : lefts)[item]);
      const ColumnMajor product(problem.dtype, longer.rows, longer.columns);
      factors.expand(product, svd.left);
      copy_matrix(longer, product);
      copy_matrix(upright((wide ? lefts : rights)[item]), svd.right);
    }
  });
}

}  // namespace

void compute_svd(const Tensor& u, const Tensor& values, const Tensor& vh, const Tensor& input) {
  if (input.numel() == 0) {
    if (u) fill_with_identity(u), fill_with_identity(vh);
    return;
  }
  const LapackProblem problem(input);
  const Matrices lefts(u ? u : input, problem.batch), rights(u ? vh : input, problem.batch);
  if (TallQr::suits(std::max(problem.m, problem.n), problem.k)) {
    decompose_through_qr(problem, lefts, values, rights, bool(u));
  } else {
    decompose_directly(problem, lefts, values, rights, bool(u));
  }
  require_no_failure(problem.info, kNoConvergence);
}

}  // namespace tt::cpu
