#include "composites/values.h"

#include "composites/creation/convert.h"
#include "generated/reduce/reduce.h"

namespace tt::ops {

Scalar value_of(const Tensor& tensor) {
  require(tensor.device() != Device::Meta, ErrorKind::Device,
          "the result depends on the data, and the meta device has none");
  return Scalar::load(tensor.dtype(), converted(tensor, {.dtype = tensor.dtype()}).data());
}

void require_within(const Tensor& tensor, int64 least, std::optional<int64> most,
                    const char* what) {
  if (tensor.numel() == 0 || tensor.device() == Device::Meta) return;
  const Tensor data = tensor.without_history();
  for (const Scalar& found : {value_of(amin(data)), value_of(amax(data))}) {
    if (found.as<double>() >= least && (!most || found.as<double>() <= *most)) continue;
    const std::string upper = most ? join("to ", *most) : "up";
    fail(ErrorKind::Value, "'", what, "' must hold values from ", least, " ", upper, ", not ",
         found);
  }
}

}  // namespace tt::ops
