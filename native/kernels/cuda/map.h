// Writes and launches elementwise programs: for formulas, casts, fills and fused chains alike.
#pragma once

#include <string>

#include "core/scalar.h"
#include "core/tensor.h"
#include "kernels/cuda/device/map.h"
#include "kernels/cuda/runtime/api.h"

namespace tt::cuda {

// What an elementwise program computes.
struct MapCode {
  std::string definitions;
  // Statements that read the inputs `x0`, `x1`, ... and define the results `y0`, `y1`, ...
  std::string statements;
};

// Code that is written only if it has to be compiled. Programs are found again by their subject's
// address, so a subject must never be freed.
struct MapRecipe {
  const void* subject;
  MapCode (*write)(const void* subject, DType dtype);
  DType dtype;

  MapCode code() const { return write(subject, dtype); }
};

// Everything about an operand that its program depends on.
struct MapSlot {
  DType stored, seen;
  bool uniform;
};
using MapSlots = SmallVector<MapSlot, 8>;

std::string map_program(const MapCode& code, const MapSlots& slots, int results, int width);
// How many elements a thread takes where the layout allows.
int map_width(const MapSlots& slots);

class Map {
 public:
  struct Source {
    const Tensor* tensor;
    Scalar number;
  };
  // A launch that is ready to run. Preparing one may release the GIL, but calling it never does.
  struct Launch {
    void operator()();

    // Laid out as `MapParameters`. The first item is a header, whose last bytes hold `begin` and
    // `end`.
    SmallVector<MapOperand, 6> parameters;
    Device device;
    int64 numel = 0;
    int width = 1;
    Handle for_packs = nullptr, for_rest = nullptr;
  };

  // The tensors must outlive the map. Results come first and have one shape, to which the inputs
  // are broadcast. A result either has the very elements of an input or overlaps none.
  void add_result(const Tensor& result);
  void add_input(const Tensor& input, DType seen);
  // Passes a number where a tensor of dtype `stored` would go, so that both use one compiled
  // program.
  void add_number(const Scalar& number, DType stored, DType seen);
  void add_uniform(const Scalar& number, DType seen);

  const SmallVector<Source, 8>& sources() const { return sources_; }
  const MapSlots& slots() const { return slots_; }
  Launch prepare(const MapRecipe& recipe) const;

 private:
  void describe(MapOperand* operands) const;
  int choose_width(MapOperand* operands) const;

  SmallVector<Source, 8> sources_;
  MapSlots slots_;
  int results_ = 0;
};

}  // namespace tt::cuda
