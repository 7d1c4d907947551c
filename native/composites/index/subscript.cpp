#include "composites/index/subscript.h"

#include "autograd/views.h"
#include "composites/creation/convert.h"
#include "composites/shape/view.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/index/subscript.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/choose.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "kernels/pieces.h"
#include "kernels/strides.h"
#include "rules/index/subscript.h"

namespace tt::ops {
namespace {

using Kind = Selector::Kind;

// A subscript with its ints and slices applied: `tensors[i]` indexes `view` from `dims[i]` on.
struct Remainder {
  Tensor view;
  Tensors tensors;
  Ints dims;
};

Remainder apply_basic(const Tensor& input, const Subscript& key) {
  int untaken = input.rank();
  for (const Selector& selector : key) untaken -= rules::dims_taken(selector);
  Remainder rest;
  Subscript basic;
  int dim = 0;
  bool changes = false;
  for (const Selector& selector : key) {
    const Tensor& tensor = selector.tensor;
    if (!tensor) {
      basic.push_back(selector);
      dim += selector.kind == Kind::Ellipsis ? untaken : selector.kind != Kind::Integer;
      changes |=
          selector.kind != Kind::Ellipsis &&
          (selector.kind != Kind::Slice || selector.start || selector.stop || !selector.step.is(1));
    } else if (tensor.rank() == 0 && !rules::is_mask(tensor)) {
      const int64 index = tensor.device() == Device::Meta ? 0 : item(tensor).as<int64>();
      require(index >= Size::kLowest, ErrorKind::Index, "index ", index, " is out of range");
      basic.push_back({Kind::Integer, index});
      changes = true;
    } else {
      // A bool is a mask on a new dim.
      const bool is_flag = tensor.rank() == 0;
      const int taken = is_flag ? 1 : rules::dims_taken(selector);
      basic.insert(basic.end(), taken, {is_flag ? Kind::NewDim : Kind::Slice});
      rest.tensors.push_back(is_flag ? unsqueeze(tensor, 0) : tensor);
      rest.dims.push_back(dim);
      dim += taken;
      changes |= is_flag;
    }
  }
  rest.view = changes || rest.tensors.empty() ? basic_subscript(input, basic) : input;
  return rest;
}

// Flattens the dims under a lone mask, so that each selected element needs one coordinate and not
// one for each dim.
void merge_masked_dims(Remainder& rest) {
  const Tensor& mask = rest.tensors[0];
  if (rest.tensors.size() > 1 || mask.rank() < 2 || !rules::is_mask(mask)) return;
  Shape merged = rest.view.shape();
  for (int i = 1; i < mask.rank(); ++i) merged.erase(rest.dims[0]);
  merged[rest.dims[0]] = Dim(mask.numel());
  if (!mask.is_contiguous() || !strides_for_shape(rest.view, merged)) return;
  rest.view = view(rest.view, sizes_of(merged));
  rest.tensors[0] = view(mask, {mask.numel()});
}

// Leaves one tensor of positions for each indexed dim, on the view's device.
Remainder with_positions(Remainder rest) {
  merge_masked_dims(rest);
  Remainder positions{rest.view};
  for (int i = 0; i < rest.dims.size(); ++i) {
    const Tensor& tensor = rest.tensors[i];
    const Tensor coordinates = rules::is_mask(tensor) ? true_positions(tensor) : Tensor();
    for (int j = 0; j < (coordinates ? tensor.rank() : 1); ++j) {
      const Tensor index = coordinates ? select(coordinates, 1, j) : tensor;
      positions.tensors.push_back(
          converted(index, {.device = rest.view.device(), .dtype = index.dtype()}));
      positions.dims.push_back(rest.dims[i] + j);
    }
  }
  return positions;
}

bool has_mask(const Remainder& rest) {
  for (const Tensor& tensor : rest.tensors) {
    if (rules::is_mask(tensor)) return true;
  }
  return false;
}

// Whether the only index is a mask over all dims.
bool masks_elements(const Remainder& rest) {
  return rest.tensors.size() == 1 && has_mask(rest) && rest.tensors[0].rank() == rest.view.rank();
}

Tensor trimmed(const Tensor& value, int rank) {
  if (value.rank() <= rank) return value;
  return reshape_like(value, rules::trimmed_to(Shape(rank), value.shape()));
}

}  // namespace

Tensor unrecorded_view(const Tensor& input, const Subscript& key) {
  const TensorType& type = input.type();
  Tensor view(new TensorImpl([&] {
    return TensorType{type.gradient, type.layout, type.device, type.dtype,
                      rules::subscripted(type, key)};
  }));
  Placement place = subscripted_place(input, key);
  view.attach(input->storage, place.strides, input->offset);
  if (view.numel() > 0) view->offset += place.byte_shift;
  autograd::link_view(view, input);
  return view;
}

Tensor read_subscript(const Tensor& input, const Subscript& key) {
  Remainder rest = apply_basic(input, key);
  if (rest.tensors.empty()) return std::move(rest.view);
  rest = with_positions(std::move(rest));
  return pick(rest.view, rest.tensors, rest.dims);
}

Tensor write_subscript(const Tensor& input, const Subscript& key, const Operand& value,
                       bool accumulate) {
  Remainder rest = apply_basic(input, key);
  const bool one_value = !accumulate && (!value.is_tensor() || value.tensor().rank() == 0);
  if (one_value && masks_elements(rest)) {
    const TensorType beside_input{.device = input.device(), .dtype = DType::Bool};
    masked_fill_(rest.view, converted(rest.tensors[0], beside_input), value);
  } else if (!rest.tensors.empty()) {
    if (input.device() == Device::Meta && has_mask(rest)) return input;
    rest = with_positions(std::move(rest));
    int widest = 0;
    for (const Tensor& index : rest.tensors) widest = index.rank() > widest ? index.rank() : widest;
    const int rank = rest.view.rank() - rest.dims.size() + widest;
    put_picked_(rest.view, rest.tensors, rest.dims, trimmed(as_tensor_like(value, input), rank),
                accumulate);
  } else if (!value.is_tensor()) {
    fill_(rest.view, value.scalar());
  } else if (accumulate) {
    add_(rest.view, trimmed(value.tensor(), rest.view.rank()));
  } else {
    copy_(rest.view, trimmed(value.tensor(), rest.view.rank()));
  }
  return input;
}

}  // namespace tt::ops
