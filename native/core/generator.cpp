#include "core/generator.h"

#include <random>

namespace tt {

Generator& default_generator() {
  static Generator* const generator = [] {
    auto* fresh = new Generator;
    fresh->retain();
    std::random_device entropy;
    fresh->seed = uint64(entropy()) << 32 | entropy();
    return fresh;
  }();
  return *generator;
}

}  // namespace tt
