#include "kernels/cpu/fused/recurrent_cells.h"

#include "kernels/cpu/simd/loop.h"
#include "kernels/formulas/pointwise/exponential.h"

namespace tt::cpu::TT_ISA {
namespace {

// Each function has one loop, which keeps its constants in registers and the code short.
template <class T>
[[gnu::noinline]] void sigmoid_of_sum(T* result, const T* a, const T* b, int64 count) {
  TT_INDEPENDENT
  for (int64 i = 0; i < count; ++i) result[i] = math::sigmoid(a[i] + b[i]);
}

template <class T>
[[gnu::noinline]] void tanh_in_place(T* x, int64 count) {
  TT_INDEPENDENT
  for (int64 i = 0; i < count; ++i) x[i] = math::tanh(x[i]);
}

}  // namespace

template <class T>
void RecurrentCells<T>::lstm(CellStep<T> step) {
  const auto [count, n, incoming, recurrent, previous, cell, output, kept] = step;
  for (int64 at = 0; at < 4 * n; at += n) {
    if (at != 2 * n) sigmoid_of_sum(kept + at, incoming + at, recurrent + at, count);
  }
  TT_INDEPENDENT
  for (int64 i = 2 * n; i < 2 * n + count; ++i) kept[i] = incoming[i] + recurrent[i];
  tanh_in_place(kept + 2 * n, count);
  TT_INDEPENDENT
  for (int64 i = 0; i < count; ++i) {
    kept[4 * n + i] = cell[i];
    kept[5 * n + i] = previous[i];
    output[i] = cell[i] = kept[n + i] * cell[i] + kept[i] * kept[2 * n + i];
  }
  tanh_in_place(output, count);
  TT_INDEPENDENT
  for (int64 i = 0; i < count; ++i) output[i] *= kept[3 * n + i];
}

template <class T>
void RecurrentCells<T>::gru(CellStep<T> step) {
  const auto [count, n, incoming, recurrent, previous, hidden, output, kept] = step;
  sigmoid_of_sum(kept, incoming, recurrent, count);
  sigmoid_of_sum(kept + n, incoming + n, recurrent + n, count);
  TT_INDEPENDENT
  for (int64 i = 0; i < count; ++i) {
    kept[2 * n + i] = incoming[2 * n + i] + kept[i] * recurrent[2 * n + i];
    kept[3 * n + i] = recurrent[2 * n + i];
    kept[4 * n + i] = previous[i];
  }
  tanh_in_place(kept + 2 * n, count);
  TT_INDEPENDENT
  for (int64 i = 0; i < count; ++i) {
    const T update = kept[n + i];
    output[i] = hidden[i] = (1 - update) * kept[2 * n + i] + update * previous[i];
  }
}

template <class T>
void RecurrentCells<T>::lstm_backward(CellStepGradient<T> step) {
  const auto [count, n, kept, of_output, through_weight, of_cell, of_gates] = step;
  T* const squashed = of_gates + 3 * n;
  TT_INDEPENDENT
  for (int64 i = 0; i < count; ++i) {
    squashed[i] = kept[n + i] * kept[4 * n + i] + kept[i] * kept[2 * n + i];
  }
  tanh_in_place(squashed, count);
  TT_INDEPENDENT
  for (int64 i = 0; i < count; ++i) {
    const T write = kept[i], forget = kept[n + i], fresh = kept[2 * n + i], read = kept[3 * n + i];
    const T of_hidden = of_output[i] + through_weight[i], tanh = squashed[i];
    const T total = of_cell[i] + of_hidden * read * (1 - tanh * tanh);
    of_gates[i] = total * fresh * write * (1 - write);
    of_gates[n + i] = total * kept[4 * n + i] * forget * (1 - forget);
    of_gates[2 * n + i] = total * write * (1 - fresh * fresh);
    of_gates[3 * n + i] = of_hidden * tanh * read * (1 - read);
    of_cell[i] = total * forget;
  }
}

template <class T>
void RecurrentCells<T>::gru_backward(CellStepGradient<T> step) {
  const auto [count, n, kept, of_output, through_weight, of_hidden, of_gates] = step;
  TT_INDEPENDENT
  for (int64 i = 0; i < count; ++i) {
    const T reset = kept[i], update = kept[n + i], fresh = kept[2 * n + i];
    const T total = of_output[i] + through_weight[i] + of_hidden[i];
    const T of_fresh = total * (1 - update) * (1 - fresh * fresh);
    of_gates[i] = of_fresh * kept[3 * n + i] * reset * (1 - reset);
    of_gates[n + i] = total * (kept[4 * n + i] - fresh) * update * (1 - update);
    of_gates[2 * n + i] = of_fresh * reset;
    of_gates[3 * n + i] = of_fresh;
    of_hidden[i] = total * update;
  }
}

template struct RecurrentCells<float>;
template struct RecurrentCells<double>;

}  // namespace tt::cpu::TT_ISA
