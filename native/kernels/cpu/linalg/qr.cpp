#include "kernels/cpu/linalg/qr.h"

#include "kernels/cpu/linalg/problem.h"

namespace tt::cpu {
namespace {

constexpr int kFewReflectors = 32;

}  // namespace

void factor_qr(const Tensor& q, const Tensor& r, const Tensor& input) {
  if (input.numel() == 0) return fill_with_identity(q);
  const LapackProblem problem(input);
  const int m = problem.m, n = problem.n, kept = r.size(-2), width = n > kept ? n : kept;
  const Matrices triangles(r, problem.batch), bases(q.numel() ? q : r, problem.batch);
  // With few reflectors the blocked routines only call the unblocked ones, at extra cost, so those
  // are called directly.
  const bool few = problem.k <= kFewReflectors;
  const Routine geqrf(problem.dtype, few ? "geqr2" : "geqrf"),
      orgqr(problem.dtype, few ? "org2r" : "orgqr", few ? "ung2r" : "ungqr");
  for_matrices(problem.batch, m, width, [&](int64 begin, int64 end) {
    const ColumnMajor a(problem.dtype, m, width), tau(problem.dtype, problem.k, 1),
        row(problem.dtype, width, 1);
    LapackWork factoring(problem.dtype), forming(problem.dtype);
    const auto call = [&](const Routine& routine, LapackWork& work, auto... sizes) {
      if (few) return routine(sizes..., a.data, m, tau.data, row.data, &work.info);
      work.run([&] { routine(sizes..., a.data, m, tau.data, work.items, work.count, &work.info); });
    };
    for (int64 item = begin; item < end; ++item) {
      copy_matrix(a.corner(m, n), problem.inputs[item]);
      call(geqrf, factoring, m, n);
      copy_matrix(triangles[item], a.corner(kept, n));
      clear_upper(triangles[item].transposed());
      if (q.numel() == 0) continue;
      call(orgqr, forming, m, kept, problem.k);
      copy_matrix(bases[item], a.corner(m, kept));
    }
  });
}

void factor_householder(const Tensor& reflectors, const Tensor& tau, const Tensor& input) {
  if (input.numel() == 0) return;
  const LapackProblem problem(input);
  const int m = problem.m, n = problem.n;
  const Matrices outputs(reflectors, problem.batch);
  const Routine geqrf(problem.dtype, "geqrf");
  for_matrices(problem.batch, m, n, [&](int64 begin, int64 end) {
    const ColumnMajor a(problem.dtype, m, n);
    LapackWork work(problem.dtype);
    for (int64 item = begin; item < end; ++item) {
      copy_matrix(a, problem.inputs[item]);
      char* scales = vector_of(tau, item);
      work.run([&] { geqrf(m, n, a.data, m, scales, work.items, work.count, &work.info); });
      copy_matrix(outputs[item], a);
    }
  });
}

}  // namespace tt::cpu
