// A Python number.
#pragma once

#include "core/dtype.h"

namespace tt {

class Scalar {
 public:
  enum class Kind : uint8 { Bool, Integer, Real, Complex };

  Scalar() = default;
  Scalar(bool value) : integer_(value), kind_(Kind::Bool) {}
  Scalar(int value) : integer_(value) {}
  Scalar(int64 value) : integer_(value) {}
  Scalar(double value) : real_(value), kind_(Kind::Real) {}
  Scalar(Complex<double> value) : real_(value.real), imag_(value.imag), kind_(Kind::Complex) {}

  // In the static checker: a number of which only the kind is known.
  static Scalar some(Kind kind) {
    Scalar scalar;
    scalar.kind_ = kind;
    scalar.known_ = false;
    return scalar;
  }
  static Scalar load(DType dtype, const void* element);
  void store(DType dtype, void* element) const;

  Kind kind() const { return kind_; }
  bool known() const { return known_; }
  bool is_integral() const { return kind_ <= Kind::Integer; }
  bool is(double number) const { return known_ && as<double>() == number && imag_ == 0; }

  template <class T>
  T as() const {
    if (is_integral()) return cast<T>(integer_);
    return cast<T>(Complex<double>{real_, imag_});
  }

 private:
  union {
    int64 integer_ = 0;
    double real_;
  };
  double imag_ = 0;
  Kind kind_ = Kind::Integer;
  bool known_ = true;
};

// What `tt.tensor(scalar)` gives.
DType default_dtype(Scalar::Kind kind);

std::string text(const Scalar& scalar);

}  // namespace tt
