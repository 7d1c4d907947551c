#include "kernels/cpu/fused/register_machine.h"

#include "kernels/cpu/simd/registers.h"

namespace tt::cpu::TT_ISA {
namespace {

using namespace registers;
using Action = Instruction::Action;
using Place = Instruction::Place;

constexpr int kVectors = 8;

template <Action kAction, class V>
TT_INLINE V combined(V held, V given) {
  if constexpr (kAction == Action::Add) return held + given;
  if constexpr (kAction == Action::Subtract) return held - given;
  if constexpr (kAction == Action::SubtractFrom) return given - held;
  if constexpr (kAction == Action::Multiply) return held * given;
  if constexpr (kAction == Action::Divide) return held / given;
  if constexpr (kAction == Action::DivideInto) return given / held;
  return given;
}

template <Action kAction, Place kPlace, class T>
TT_INLINE void obey(Vector<T> (&held)[kVectors], Vector<T> (&spare)[kVectors], T* data, int64 at) {
  TT_UNROLL for (int i = 0; i < kVectors; ++i) {
    if constexpr (kAction == Action::Store) {
      if constexpr (kPlace == Place::Register) spare[i] = held[i];
      if constexpr (kPlace == Place::Elements) store(data + at + i * kLanes<T>, held[i]);
    } else if constexpr (kPlace == Place::Elements) {
      held[i] = combined<kAction>(held[i], load(data + at + i * kLanes<T>));
    } else {
      held[i] = combined<kAction>(held[i], kPlace == Place::Number ? splat(*data) : spare[i]);
    }
  }
}

template <class T>
void run(const Instruction* first, const Instruction* last, const void* const* pointers,
         int64 begin, int64 end) {
  static_assert(kMachineTile % (kVectors * kLanes<T>) == 0);
  Vector<T> held[kVectors] = {}, spare[kVectors] = {};
  for (int64 at = begin; at < end; at += kVectors * kLanes<T>) {
    for (const Instruction* next = first; next != last; ++next) {
      T* const data = static_cast<T*>(const_cast<void*>(pointers[next->pointer]));
#define TT_CASE(action, place)                                 \
  case Instruction::code_of(Action::action, Place::place):     \
    obey<Action::action, Place::place>(held, spare, data, at); \
    break;
#define TT_CASES(action) TT_CASE(action, Elements) TT_CASE(action, Number) TT_CASE(action, Register)
      switch (next->code) {
        TT_CASES(Load)
        TT_CASES(Add)
        TT_CASES(Subtract)
        TT_CASES(SubtractFrom)
        TT_CASES(Multiply)
        TT_CASES(Divide)
        TT_CASES(DivideInto)
        TT_CASES(Store)
        default:
          __builtin_unreachable();
      }
#undef TT_CASES
#undef TT_CASE
    }
  }
}

}  // namespace

RegisterMachine register_machine(DType dtype) {
  return dtype == DType::Float32 ? run<float> : run<double>;
}

}  // namespace tt::cpu::TT_ISA
