#include "dispatch/partial_reads.h"

#include "dispatch/call.h"
#include "generated/index/index.h"
#include "generated/index/subscript.h"
#include "generated/pointwise/arithmetic.h"

namespace tt {
namespace ops {
extern const Operation basic_subscript_operation, index_select_operation, narrow_operation,
    pick_operation, select_operation;
}

bool reads_a_part(const Operation& operation) {
  return &operation == &ops::basic_subscript_operation || &operation == &ops::select_operation ||
         &operation == &ops::narrow_operation || &operation == &ops::pick_operation ||
         &operation == &ops::index_select_operation;
}

void add_to_part(const Operation& operation, Arguments arguments, const Tensor& sum,
                 const Tensor& gradient) {
  if (&operation == &ops::pick_operation) {
    ops::put_picked_(sum, arguments[1].unbox<Tensors>(), arguments[2].unbox<Ints>(), gradient,
                     true);
  } else if (&operation == &ops::index_select_operation) {
    ops::index_add_(sum, arguments[1].number<int64>(), arguments[2].tensor(), gradient);
  } else {
    arguments[0] = sum;
    ops::add_(call(operation, arguments)[0], gradient);
  }
}

}  // namespace tt
