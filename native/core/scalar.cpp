#include "core/scalar.h"

#include <cstring>

#include "core/settings.h"

namespace tt {

Scalar Scalar::load(DType dtype, const void* element) {
  // Foreign memory may hold any byte where a bool is expected.
  if (dtype == DType::Bool) return *static_cast<const uint8*>(element) != 0;
  return visit<kNumeric>(dtype, [&]<class T>() -> Scalar {
    T value;
    std::memcpy(&value, element, sizeof value);
    if constexpr (is_integer<T>) {
      return int64(value);
    } else if constexpr (is_floating<T>) {
      return cast<double>(value);
    } else {
      return cast<Complex<double>>(value);
    }
  });
}

void Scalar::store(DType dtype, void* element) const {
  visit(dtype, [&]<class T>() {
    const T value = as<T>();
    std::memcpy(element, &value, sizeof value);
  });
}

DType default_dtype(Scalar::Kind kind) {
  const DType complex = default_float == DType::Float64 ? DType::Complex128 : DType::Complex64;
  const DType dtypes[] = {DType::Bool, DType::Int64, default_float, complex};
  return dtypes[int(kind)];
}

std::string text(const Scalar& scalar) {
  constexpr const char* kinds[] = {"a bool", "an int", "a float", "a complex number"};
  if (!scalar.known()) return kinds[int(scalar.kind())];
  if (scalar.kind() == Scalar::Kind::Bool) return scalar.as<bool>() ? "True" : "False";
  if (scalar.kind() == Scalar::Kind::Integer) return text(scalar.as<int64>());
  if (scalar.kind() == Scalar::Kind::Real) return text(scalar.as<double>());
  const auto [real, imag] = scalar.as<Complex<double>>();
  return join("(", real, imag < 0 ? "" : "+", imag, "j)");
}

}  // namespace tt
