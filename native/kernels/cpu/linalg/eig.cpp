#include "kernels/cpu/linalg/eig.h"

#include "kernels/cpu/linalg/problem.h"

namespace tt::cpu {
namespace {

// For a real matrix LAPACK gives real and imaginary parts apart, and one vector per conjugate pair.
template <class T>
void join_parts(const UntypedMatrix& parts, const UntypedMatrix& packed, char* values,
                const UntypedMatrix* vectors) {
  for (int j = 0; j < parts.rows; ++j) {
    const T imag = parts.at<T>(j, 1);
    reinterpret_cast<Complex<T>*>(values)[j] = {parts.at<T>(j, 0), imag};
    if (!vectors) continue;
    const int first = imag < 0 && j > 0 ? j - 1 : j;
    const bool paired = imag != 0 && first + 1 < parts.rows;
    for (int i = 0; i < parts.rows; ++i) {
      const T part = paired ? packed.at<T>(i, first + 1) : 0;
      vectors->at<Complex<T>>(i, j) = {packed.at<T>(i, first), imag < 0 ? -part : part};
    }
  }
}

}  // namespace

void compute_eigh(const Tensor& values, const Tensor& vectors, const Tensor& input, bool upper) {
  if (input.numel() == 0) return;
  const LapackProblem problem(input);
  const int n = problem.n;
  const char job = vectors ? 'V' : 'N', part = upper ? 'U' : 'L';
  const Matrices outputs(vectors ? vectors : input, problem.batch);
  const Routine syevd(problem.dtype, "syevd", "heevd");
  for_matrices(problem.batch, n, n, [&](int64 begin, int64 end) {
    const ColumnMajor a(problem.dtype, n, n);
    LapackWork work(problem.dtype);
    for (int64 item = begin; item < end; ++item) {
      copy_matrix(a, problem.inputs[item]);
      clear_upper(upper ? a.transposed() : UntypedMatrix(a));
      if (!problem.admits(a, item)) continue;
      char* w = vector_of(values, item);
      problem.record(item, work.run([&] {
        if (problem.complex) {
          syevd(job, part, n, a.data, n, w, work.items, work.count, work.reals, work.real_count,
                work.integers, work.integer_count, &work.info);
        } else {
          syevd(job, part, n, a.data, n, w, work.items, work.count, work.integers,
                work.integer_count, &work.info);
        }
      }));
      if (vectors) copy_matrix(outputs[item], a);
    }
  });
  require_no_failure(problem.info, kNoConvergence);
}

void compute_eig(const Tensor& values, const Tensor& vectors, const Tensor& input) {
  if (input.numel() == 0) return;
  const LapackProblem problem(input);
  const int n = problem.n;
  const char job = vectors ? 'V' : 'N';
  const Matrices outputs(vectors ? vectors : input, problem.batch);
  const Routine geev(problem.dtype, "geev");
  const bool single = values.dtype() == DType::Complex64;
  for_matrices(problem.batch, n, n, [&](int64 begin, int64 end) {
    const ColumnMajor a(problem.dtype, n, n), v(problem.dtype, n, vectors ? n : 0),
        parts(problem.dtype, n, 2);
    LapackWork work(problem.dtype, 2 * n);
    for (int64 item = begin; item < end; ++item) {
      copy_matrix(a, problem.inputs[item]);
      if (!problem.admits(a, item)) continue;
      char* w = vector_of(values, item);
      // The `geev` of SciPy 1.17 scales an extreme matrix and does not scale its eigenvalues back,
      // so the matrix is brought into range first.
      const int exponent = scale_into_range(a, problem.dtype);
      const int outcome = work.run([&] {
        if (problem.complex) {
          geev('N', job, n, a.data, n, w, v.data, 1, v.data, n, work.items, work.count, work.reals,
               &work.info);
        } else {
          geev('N', job, n, a.data, n, parts.data, parts.data + n * parts.item_size, v.data, 1,
               v.data, n, work.items, work.count, &work.info);
        }
      });
      if (!problem.record(item, outcome)) continue;
      const UntypedMatrix output = outputs[item];
      if (!problem.complex) {
        const auto join = single ? join_parts<float> : join_parts<double>;
        join(parts, v, w, vectors ? &output : nullptr);
      } else if (vectors) {
        copy_matrix(output, v);
      }
      scale_by_power_of_two(w, n * values.item_size(), problem.dtype, exponent);
    }
  });
  require_no_failure(problem.info, kNoConvergence);
}

}  // namespace tt::cpu
