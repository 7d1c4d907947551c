// Groups the steps of a fused pass, so that consecutive arithmetic stays in registers.
#pragma once

#include "kernels/cpu/fused/pass.h"
#include "kernels/cpu/fused/register_machine.h"

namespace tt::cpu {

// Some steps, and where `machine` is set, the instructions that do the same.
struct FusedStage {
  int first_step, end_step;
  RegisterMachine machine = nullptr;
  int first_instruction = 0, end_instruction = 0;
  bool needs_temporaries = false;
};

struct Stages {
  explicit Stages(const FusedPass& pass);

  SmallVector<FusedStage, 8> list;
  SmallVector<Instruction, 64> instructions;  // each points as one of the pass's operands does
};

}  // namespace tt::cpu
