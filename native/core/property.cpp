#include "core/property.h"

namespace tt {

std::string text(Property<Layout> layout) {
  return layout.must_be(Layout::Sparse) ? "sparse" : "dense";
}

std::string text(Property<Device> device) {
  if (device.must_be(Device::Cpu)) return "cpu";
  if (device.must_be(Device::Meta)) return "meta";
  if (device.known()) return join("cuda:", cuda_index(device.value()));
  return device.must_be(kAnyCuda) ? "cuda" : "any device";
}

}  // namespace tt
