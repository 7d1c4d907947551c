// Casts that are put before an operation, for dtype promotion and for autocast. Python decides
// which, once for each operation and mix of dtypes, and the dispatcher remembers the answer.
#pragma once

#include <unordered_map>

#include "core/dispatch_mode.h"
#include "dispatch/operation.h"

namespace tt {

// All that a policy may know of one argument.
struct ArgumentSummary {
  bool operator==(const ArgumentSummary&) const = default;

  uint32 with_dims = 0;  // the dtypes of its tensors that have dims, as a mask
  uint32 zero_dim = 0;   // and of the others
  uint32 devices = 0;
  std::size_t text = 0;  // its hash, if it is a string
  int8 number = -1;      // its `Scalar::Kind`, if it is a number among the operands
  int8 dtype = -1;       // its value, if it is a dtype
  bool given = false;
};
using CallSummary = SmallVector<ArgumentSummary, 6>;

struct Cast {
  int parameter;
  DTypes from;  // which of the argument's tensors; a number is always cast
  DType to;
};

struct CastPlan {
  bool empty() const { return casts.empty() && !moves_scalars; }
  DType result_dtype(DType computed) const {
    return of_results && of_results->from.may_be(computed) ? of_results->to : computed;
  }

  SmallVector<Cast, 3> casts;
  std::optional<Cast> of_results;
  bool moves_scalars = false;  // whether 0-d CPU tensors go to the device of the others
};

class CastPolicy : public Counted {
 public:
  // The plan lives as long as the policy.
  const CastPlan& plan_for(const Operation& operation, const Arguments& arguments);

 private:
  virtual CastPlan decide(const Operation& operation, const Arguments& arguments,
                          const CallSummary& summary) const = 0;

  struct Key {
    bool operator==(const Key&) const = default;
    const Operation* operation;
    DType default_float;
    CallSummary summary;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const;
  };
  std::unordered_map<Key, CastPlan, Hash> plans_;
};

// PyTorch's dtype promotion. The Python layer sets it.
extern CastPolicy* promotion_policy;

void cast_arguments(const CastPlan& plan, const Operation& operation, Arguments& arguments);
void cast_results(const CastPlan& plan, Results& results);

// Casts the arguments of the user's calls by `policy`. It keeps the casts of leaves that require a
// gradient, and uses each again for as long as its leaf is unchanged, if `caches_weights`.
Ref<DispatchMode> autocast_mode(Ref<CastPolicy> policy, bool caches_weights);

}  // namespace tt
