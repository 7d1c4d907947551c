#include "kernels/cpu/reduce/rescaled_sums.h"

#include <cmath>

#include "kernels/cpu/copy.h"
#include "kernels/cpu/reduce/reduce.h"
#include "kernels/cpu/reduce/reducer.h"
#include "rules/dtypes.h"

namespace tt::cpu {
namespace {

double read(const Tensor& tensor, int64 i) {
  return Scalar::load(tensor.dtype(), tensor.data() + i * tensor.item_size()).as<double>();
}

void write(const Tensor& tensor, int64 i, const Scalar& value) {
  value.store(tensor.dtype(), tensor.data() + i * tensor.item_size());
}

// The largest or smallest magnitude among the elements of each result.
Tensor extremes_for(const Tensor& result, const Tensor& input, const Ints& dims, bool largest) {
  const DType dtype = computed_dtype(rules::real_of(input.dtype()).value());
  const Tensor extremes = Tensor::empty(result.shape(), dtype, Device::Cpu);
  vector_norm(extremes, input, dims, largest ? HUGE_VAL : -HUGE_VAL);
  return extremes;
}

// The elements that are reduced to one result, as doubles. A complex one has two parts.
class ReducedElements {
 public:
  ReducedElements(const Tensor& input, const Ints& dims, int64 result)
      : parts(kComplex.may_be(input.dtype()) ? 2 : 1) {
    Ints sizes = input.sizes();
    int64 offset = 0;
    for (int dim = input.rank() - 1; dim >= 0; --dim) {
      if (dims.contains(dim)) continue;
      offset += result % sizes[dim] * input.stride(dim);
      result /= std::exchange(sizes[dim], 1);
    }
    copy_ = packed(input.restrided(sizes, input.strides(), offset),
                   parts == 2 ? DType::Complex128 : DType::Float64);
    data_ = copy_.data<double>();
  }

  double at(int64 i, int part) const { return data_[i * parts + part]; }
  double count() const { return copy_.numel(); }

  template <class Term>
  double sum(const Term& term) const {
    return sum(term, 0, copy_.numel());
  }

  const int parts;

 private:
  template <class Term>
  static double sum(const Term& term, int64 begin, int64 end) {
    const int64 middle = begin + (end - begin) / 2;
    if (end - begin > 16) return sum(term, begin, middle) + sum(term, middle, end);
    double total = 0;
    for (int64 i = begin; i < end; ++i) total += term(i);
    return total;
  }

  Tensor copy_;
  const double* data_;
};

}  // namespace

void redo_means(const Tensor& result, const Tensor& input, const Ints& dims, double count) {
  // A power of two rounds nothing, and this one keeps any sum of `count` elements in range.
  const double scale = std::ldexp(1, -std::ilogb(count) - 1);
  const Tensor rescaled = Tensor::empty(result.shape(), result.dtype(), Device::Cpu);
  reduce(
      rescaled, input, dims,
      {.combine = Combine::Add, .term = Term::Scaled, .divisor = count * scale, .exponent = scale});
  visit<kFloating>(rules::real_of(result.dtype()).value(), [&]<class T>() {
    T* const means = result.data<T>();
    const T* const redone = rescaled.data<T>();
    for (int64 i = 0; i < result.numel() * result.item_size() / int64(sizeof(T)); ++i) {
      if (!std::isfinite(cast<double>(means[i]))) means[i] = redone[i];
    }
  });
}

void redo_norms(const Tensor& result, const Tensor& input, const Ints& dims, double order) {
  const Tensor extremes = extremes_for(result, input, dims, order > 0);
  for (int64 at = 0; at < result.numel(); ++at) {
    if (!std::isnan(read(result, at))) continue;
    double norm = read(extremes, at);
    if (norm != 0 && std::isfinite(norm)) {
      const ReducedElements x(input, dims, at);
      const double total = x.sum([&](int64 i) {
        const double share =
            (x.parts == 2 ? std::hypot(x.at(i, 0), x.at(i, 1)) : x.at(i, 0)) / norm;
        return order == 2 ? share * share : std::pow(std::abs(share), order);
      });
      norm *= std::pow(total, 1 / order);
    }
    write(result, at, norm);
  }
}

void redo_moments(const Tensor& variance, const Tensor& mean, const Tensor& input, const Ints& dims,
                  double divisor, bool root) {
  const Tensor extremes = extremes_for(variance, input, dims, true);
  for (int64 at = 0; at < variance.numel(); ++at) {
    const double largest = read(extremes, at);
    if (!std::isnan(read(variance, at)) || !std::isfinite(largest)) continue;
    // Scaling by a power of two is exact, so a large offset costs no accuracy.
    const double unit = largest == 0 ? 1 : std::ldexp(1, std::ilogb(largest));
    const ReducedElements x(input, dims, at);
    double centers[2] = {}, squares = 0;
    for (int part = 0; part < x.parts; ++part) {
      const auto offset = [&](int64 i) { return x.at(i, part) / unit - centers[part]; };
      centers[part] = offset(0);
      centers[part] += x.sum(offset) / x.count();
      squares += x.sum([&](int64 i) { return offset(i) * offset(i); });
    }
    write(mean, at, Complex<double>{centers[0] * unit, centers[1] * unit});
    write(variance, at,
          root ? std::sqrt(squares / divisor) * unit : squares / divisor * unit * unit);
  }
}

}  // namespace tt::cpu
