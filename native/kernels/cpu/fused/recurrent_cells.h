// The pointwise part of a step of an LSTM or a GRU, for some units of one sequence.
#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

// A step keeps these vectors of the hidden size for its backward pass:
//   LSTM  the input, forget, new and output gates, the cell before it, the hidden vector before it
//   GRU   the reset, update and new gates, the new gate's recurrent share, the hidden vector before

// Each pointer is to the first of `count` units. Where it has several vectors, they are `size`
// apart.
template <class T>
struct CellStep {
  int64 count, size;
  const T *incoming, *recurrent;  // the gates' shares of the input and of the hidden vector
  const T* previous;              // the hidden vector
  T* state;                       // updated: an LSTM's cell, or a copy of a GRU's hidden vector
  T *output, *kept;
};

template <class T>
struct CellStepGradient {
  int64 count, size;
  const T *kept, *of_output;
  const T* through_weight;  // what the hidden vector gets from the next step's gates
  T* of_state;              // updated, from that of the state after the step to that before it
  // An LSTM's four gates. For a GRU, the three recurrent shares and then the new gate's incoming
  // one.
  T* of_gates;
};

// For float and double.
TT_DECLARE_PER_ISA(template <class T> struct RecurrentCells {
  static void lstm(CellStep<T> step);
  static void gru(CellStep<T> step);
  static void lstm_backward(CellStepGradient<T> step);
  static void gru_backward(CellStepGradient<T> step);
};)

}  // namespace tt::cpu
