#include "kernels/cpu/fused/stages.h"

namespace tt::cpu {
namespace {

using Action = Instruction::Action;
using Place = Instruction::Place;

// With the left operand in the accumulator, or the right one.
Action action_for(Arithmetic arithmetic, bool holds_left) {
  switch (arithmetic) {
    case Arithmetic::Add:
      return Action::Add;
    case Arithmetic::Multiply:
      return Action::Multiply;
    case Arithmetic::Subtract:
      return holds_left ? Action::Subtract : Action::SubtractFrom;
    default:
      return holds_left ? Action::Divide : Action::DivideInto;
  }
}

class Translator {
 public:
  Translator(const FusedPass& pass, Stages& stages)
      : pass_(pass), stages_(stages), last_reader_(pass.values.size(), -1) {
    for (int step = 0, slot = 0; step < pass.steps.size(); ++step) {
      const int end =
          step + 1 < pass.steps.size() ? pass.steps[step + 1].first : pass.operands.size();
      for (++slot; slot < end; ++slot) last_reader_[pass.operands[slot]] = step;
    }
  }

  void translate(FusedStage& stage) {
    stage.first_instruction = stages_.instructions.size();
    int held = -1;
    spare_ = -1;
    for (int step = stage.first_step; step < stage.end_step; ++step) {
      const int slot = pass_.steps[step].first;
      const bool holds_right = pass_.operands[slot + 2] == held && pass_.operands[slot + 1] != held;
      if (!holds_right && pass_.operands[slot + 1] != held) emit(stage, Action::Load, slot + 1);
      emit(stage, action_for(pass_.steps[step].arithmetic, !holds_right), slot + 2 - holds_right);
      held = pass_.operands[slot];
      const bool wanted_outside = pass_.values[held].tensor || last_reader_[held] >= stage.end_step;
      if (!wanted_outside && !outlasts_accumulator(held, step)) continue;
      if (!wanted_outside && (spare_ < 0 || last_reader_[spare_] <= step)) spare_ = held;
      emit(stage, Action::Store, slot);
    }
    stage.end_instruction = stages_.instructions.size();
  }

 private:
  // Whether a later step reads it, or the next one reads it twice.
  bool outlasts_accumulator(int value, int step) const {
    if (last_reader_[value] != step + 1) return last_reader_[value] > step;
    const int slot = pass_.steps[step + 1].first;
    return pass_.operands[slot + 1] == pass_.operands[slot + 2];
  }

  void emit(FusedStage& stage, Action action, int slot) {
    const FusedPass::Value& value = pass_.values[pass_.operands[slot]];
    const Place place = pass_.operands[slot] == spare_                   ? Place::Register
                        : value.kind == FusedPass::Value::Kind::Repeated ? Place::Number
                                                                         : Place::Elements;
    stage.needs_temporaries |= place == Place::Elements && !value.tensor;
    stages_.instructions.push_back({Instruction::code_of(action, place), uint8(slot)});
  }

  const FusedPass& pass_;
  Stages& stages_;
  SmallVector<int, 32> last_reader_;  // by value
  int spare_ = -1;                    // the value in the second register
};

}  // namespace

Stages::Stages(const FusedPass& pass) {
  Translator translator(pass, *this);
  const auto dtype_of = [&](int step) {
    return pass.values[pass.operands[pass.steps[step].first]].dtype;
  };
  const auto is_arithmetic = [&](int step, DType dtype) {
    return step < pass.steps.size() && pass.steps[step].arithmetic != Arithmetic::None &&
           dtype_of(step) == dtype && kFloating.may_be(dtype);
  };
  for (int step = 0, end; step < pass.steps.size(); step = end) {
    for (end = step; is_arithmetic(end, dtype_of(step));) ++end;
    if (end < step + 2) {
      list.push_back({step, end = step + 1});
      continue;
    }
    list.push_back({step, end, TT_ACTIVE(register_machine)(dtype_of(step))});
    translator.translate(list.back());
  }
}

}  // namespace tt::cpu
