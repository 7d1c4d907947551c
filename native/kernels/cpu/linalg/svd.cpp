#include "kernels/cpu/linalg/svd.h"

#include <cstring>

#include "kernels/cpu/copy.h"
#include "kernels/cpu/linalg/matrices.h"
#include "kernels/cpu/linalg/tall_qr.h"
#include "rules/dtypes.h"

namespace tt::cpu {
namespace {

constexpr int kFewReflectors = 32;
constexpr char kNoConvergence[] = "is too ill-conditioned: the algorithm did not converge";

// A batch of inputs, and how each has fared.
struct Problem {
  explicit Problem(const Tensor& input) : Problem(input, batch_sizes(input)) {}
  Problem(const Tensor& input, const Ints& batch)
      : batch(batch),
        inputs(input, batch),
        info(no_failures(batch)),
        dtype(input.dtype()),
        complex(kComplex.may_be(dtype)),
        m(input.size(-2)),
        n(input.size(-1)),
        k(m < n ? m : n) {}

  // Whether LAPACK may see it.
  bool admits(const ColumnMajor& matrix, int64 item) const {
    return record(item, matrix.is_finite() ? 0 : kNotFinite);
  }
  bool record(int64 item, int outcome) const { return (info.data<int>()[item] = outcome) == 0; }

  Ints batch;
  Matrices inputs;
  Tensor info;
  DType dtype;
  bool complex;
  int m, n, k;
};

char* vector_of(const Tensor& vectors, int64 item) {
  return vectors.data() + item * vectors.size(-1) * vectors.item_size();
}

// Calls `use(numbers, count)` on the real numbers that make up elements of `dtype`.
template <class Use>
void as_reals(char* data, int64 bytes, DType dtype, const Use& use) {
  visit<kFloating - kHalf>(rules::real_of(dtype).value(), [&]<class T>() {
    use(reinterpret_cast<T*>(data), bytes / int64(sizeof(T)));
  });
}

void scale_by_power_of_two(char* data, int64 bytes, DType dtype, int exponent) {
  as_reals(data, exponent ? bytes : 0, dtype, [&](auto* numbers, int64 count) {
    for (int64 i = 0; i < count; ++i) numbers[i] = __builtin_ldexp(numbers[i], exponent);
  });
}

// Divides a finite matrix by a power of two if its largest number is far from 1; gives the
// exponent.
int moderate(const ColumnMajor& matrix, DType dtype) {
  const int64 bytes = int64(matrix.rows) * matrix.columns * matrix.item_size;
  double largest = 0;
  as_reals(matrix.data, bytes, dtype, [&]<class T>(const T* numbers, int64 count) {
    constexpr int kChains = 16;
    T largests[kChains] = {};
    const auto meet = [&](int chain, T number) {
      largests[chain] = std::max(largests[chain], std::abs(number));
    };
    int64 i = 0;
    for (; i + kChains <= count; i += kChains) {
#pragma GCC unroll 16
      for (int chain = 0; chain < kChains; ++chain) meet(chain, numbers[i + chain]);
    }
    for (; i < count; ++i) meet(0, numbers[i]);
    largest = *std::ranges::max_element(largests);
  });
  const bool extreme = largest > 0x1p30 || (largest > 0 && largest < 0x1p-30);
  const int exponent = extreme ? __builtin_ilogb(largest) : 0;
  scale_by_power_of_two(matrix.data, bytes, dtype, -exponent);
  return exponent;
}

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

void decompose_directly(const Problem& problem, const Matrices& lefts, const Tensor& values,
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
void decompose_through_qr(const Problem& problem, const Matrices& lefts, const Tensor& values,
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
      const int exponent = moderate(a, problem.dtype);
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

void factor_qr(const Tensor& q, const Tensor& r, const Tensor& input) {
  if (input.numel() == 0) return fill_with_identity(q);
  const Problem problem(input);
  const int m = problem.m, n = problem.n, kept = r.size(-2), width = n > kept ? n : kept;
  const Matrices triangles(r, problem.batch), bases(q.numel() ? q : r, problem.batch);
  // The blocked routines would pass so few reflectors on to these, but slowly.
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
  const Problem problem(input);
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

void compute_eigh(const Tensor& values, const Tensor& vectors, const Tensor& input, bool upper) {
  if (input.numel() == 0) return;
  const Problem problem(input);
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
  const Problem problem(input);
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
      // The `geev` of SciPy 1.17 does not scale the eigenvalues back, so it must never have to.
      const int exponent = moderate(a, problem.dtype);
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

void compute_svd(const Tensor& u, const Tensor& values, const Tensor& vh, const Tensor& input) {
  if (input.numel() == 0) {
    if (u) fill_with_identity(u), fill_with_identity(vh);
    return;
  }
  const Problem problem(input);
  const Matrices lefts(u ? u : input, problem.batch), rights(u ? vh : input, problem.batch);
  if (TallQr::suits(std::max(problem.m, problem.n), problem.k)) {
    decompose_through_qr(problem, lefts, values, rights, bool(u));
  } else {
    decompose_directly(problem, lefts, values, rights, bool(u));
  }
  require_no_failure(problem.info, kNoConvergence);
}

void compute_lstsq(const Tensor& solution, const Tensor& rank, const Tensor& singular_values,
                   const Tensor& input, const Tensor& sides, double rcond,
                   const std::string& driver) {
  for (const Tensor* result : {&solution, &rank, &singular_values}) fill(*result, 0);
  if (input.numel() == 0) return;
  const Problem problem(input, rank.sizes());
  const int m = problem.m, n = problem.n, longer = m < n ? n : m, width = sides.size(-1);
  // With no right side, the drivers would not find the rank.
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
