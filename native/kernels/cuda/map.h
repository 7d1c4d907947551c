// Writes and launches elementwise programs: for formulas, casts and fills alike.
#pragma once

#include <string>

#include "core/scalar.h"
#include "core/tensor.h"

namespace tt::cuda {

// What an elementwise program computes.
struct MapCode {
  std::string definitions;
  // Statements that read the inputs `x0`, `x1`, ... and define the results `y0`, `y1`, ...
  std::string statements;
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
  // The tensors must outlive the map. Results come first and have one shape, to which the inputs
  // are broadcast. A result either has the very elements of an input or overlaps none.
  void add_result(const Tensor& result);
  void add_input(const Tensor& input, DType seen);
  // A number in the place of a tensor of dtype `stored`, whose program it shares.
  void add_number(const Scalar& number, DType stored, DType seen);
  void add_uniform(const Scalar& number, DType seen);

  // `code_of(subject)` is called once for each choice of dtypes, so a subject must never be freed.
  void run(const void* subject, MapCode (*code_of)(const void* subject, DType dtype), DType dtype);

 private:
  struct Source {
    const Tensor* tensor;
    Scalar number;
  };
  SmallVector<Source, 8> sources_;
  MapSlots slots_;
  int results_ = 0;
};

}  // namespace tt::cuda
