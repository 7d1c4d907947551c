// The members of `Tensor`, and the types of the hand-written ones, which have no rule.
#include "analysis/interpreter.h"
#include "analysis/notation.h"

namespace tt::analysis {
namespace {

// Its stub, and its rule if it is a declared operation.
std::pair<const Function*, Rule> tensor_member(Program& program, Name name) {
  const Function* stub = program.tensor_class()->member(name).function;
  return {stub, stub ? stub->rule : Rule()};
}

// What a flag such as `is_cuda` asks.
std::optional<Choice> question_of(const Program& program, std::string_view name) {
  if (name == "requires_grad") return Choice{Role::Gradient, kWithGradient};
  if (name == "is_sparse") return Choice{Role::Layout, only(Layout::Sparse)};
  if (name == "is_cpu") return Choice{Role::Device, only(Device::Cpu)};
  if (name == "is_meta") return Choice{Role::Device, only(Device::Meta)};
  if (name == "is_cuda") return Choice{Role::Device, bits_of(kAnyCuda)};
  if (name == "is_floating_point") return Choice{Role::DType, program.groups.floating};
  if (name == "is_complex") return Choice{Role::DType, program.groups.complex};
  return std::nullopt;
}

Value answer_to(const Choice& question, const Array& tensor) {
  const Bits found = tensor[question.role];
  if (!found.may_be(question.bits)) return Value::flag(false);
  // A caller's `no_grad` may have switched the gradient off.
  const bool is_sure = found.must_be(question.bits) && question.role != Role::Gradient;
  return is_sure ? Value::flag(true) : Value::some(Number::Bool);
}

Size rank_of(const Array& array) {
  return count_runs(array.shape) ? Size::unknown() : array.shape.size();
}

Shape unnamed(Shape shape) {
  for (Dim& dim : shape) dim.name = {};
  return shape;
}

Value size(Frame& frame, const Array& array, const Call& call) {
  const Value dim = call.argument(0, "dim");
  if (dim.is_none()) return sizes_of(array);
  const Shape& shape = array.shape;
  const auto refuse = [&](const std::string& problem) {
    frame.report(*call.node,
                 join("size(): ", array_text(frame.program, array), " has no ", problem),
                 Code::Shape);
    return Size::unknown();
  };
  if (const std::string* wanted = dim.as<std::string>()) {
    const Name name = Name::intern(*wanted);
    const int count = std::ranges::count(shape, name, &Dim::name);
    if (count == 1) return size_of(*std::ranges::find(shape, name, &Dim::name));
    const bool is_absent = count == 0 && std::ranges::count(shape, Name(), &Dim::name) == 0;
    return is_absent ? refuse(join("dim named '", name, "'")) : Size::unknown();
  }
  if (!dim.size().known()) return Size::unknown();
  const int64 index = dim.size().word();
  for (int i = 0; i < shape.size(); ++i) {
    const Dim& passed = shape[index < 0 ? shape.size() - 1 - i : i];
    if (passed.run) return Size::unknown();
    if (i == (index < 0 ? -1 - index : index)) return size_of(passed);
  }
  return refuse(join("dim ", index));
}

Size element_count(const Array& tensor) {
  Size count = 1;
  for (const Dim& dim : tensor.shape) count = multiply(count, size_of(dim));
  return count;
}

void require_one_element(Frame& frame, const Array& tensor, const char* problem, const Call& call) {
  const auto is_not_1 = [&](const Dim& dim) {
    return !dim.run && frame.compare(size_of(dim), 1, /*promised=*/true) == false;
  };
  if (std::ranges::none_of(tensor.shape, is_not_1)) return;
  frame.report(*call.node, join(problem, ", not ", array_text(frame.program, tensor)), Code::Shape);
}

Value item(Frame& frame, const Array& tensor, const Call& call) {
  // `batch.item()` is common where the author knows that the batch has one element.
  if (std::ranges::any_of(tensor.shape,
                          [](const Dim& dim) { return dim.size.known() && dim.size != 1; })) {
    require_one_element(frame, tensor, "item(): needs a tensor of one element", call);
  }
  const DTypeGroups& groups = frame.program.groups;
  const Bits dtype{tensor.dtype.possible & kOurDTypes.possible};
  if (dtype.must_be(groups.floating)) return Value::some(Number::Float);
  if (dtype.must_be(groups.integer)) return Value::some(Number::Int);
  return dtype.must_be(groups.boolean) ? Value::some(Number::Bool) : Value();
}

Value backward(Frame& frame, const Array& tensor, const Call& call) {
  if (!tensor.gradient.may_be(kWithGradient)) {
    frame.report(
        *call.node,
        "backward(): needs a tensor with a gradient, not " + array_text(frame.program, tensor),
        Code::Gradient);
  } else if (call.argument(0, "gradient").is_none()) {
    require_one_element(frame, tensor, "backward(): without 'gradient', needs one element", call);
  }
  return Value::none();
}

Value set_requires_grad(Frame& frame, const Array& tensor, const Call& call) {
  const Bits gradient = gradient_asked(call.argument(0, "requires_grad", Value::flag(true)));
  if (gradient == kWithGradient && !tensor.dtype.may_be(frame.program.groups.inexact)) {
    frame.report(*call.node,
                 "requires_grad_(): only float and complex tensors can have a gradient, not " +
                     frame.program.property_text(Role::DType, tensor.dtype),
                 Code::Gradient);
  }
  const Value changed = tensor.with(Role::Gradient, gradient);
  const bool is_kept =
      call.target && (call.target->is_reference() || call.target->form == Form::Index);
  if (gradient != tensor.gradient && is_kept) {
    forget_gradients(frame);
    update(frame, call.target, changed);
  }
  return changed;
}

Value checked(Frame& frame, const Value& tensor, const Call& call) {
  Hint hint;
  try {
    if (const Value shape = call.argument(0, "shape"); shape.is<std::string>()) {
      hint = frame.program.shape_hint(shape.get<std::string>());
    }
  } catch (const Error& error) {
    frame.report(*call.node, error.message, Code::Hint);
  }
  for (const Role role : kRoles) {
    hint.array[role] =
        role == Role::Gradient
            ? gradient_asked(call.keywords.get(Name::intern("requires_grad")))
            : property_of(role, call.keywords.get(Name::intern(kRoleNames[int(role)])));
  }
  return narrowed(frame, tensor, hint, *call.node, "checked");
}

// Names that are not known leave the sizes as they are.
Value rename(Frame& frame, const Value& tensor, const Call& call) {
  const Value result = apply(frame, frame.program.rule("Tensor.rename"), call.on(tensor));
  const Array renamed = result.tensor() ? *result.tensor() : Array();
  return renamed.shape == Shape::unchecked() ? renamed.with(unnamed(tensor.tensor()->shape))
                                             : renamed;
}

std::optional<Value> call_hand_written(Frame& frame, const Value& value, std::string_view name,
                                       const Call& call) {
  const Array& tensor = value.get<Array>();
  if (name == "size") return size(frame, tensor, call);
  if (name == "dim" || name == "ndimension") return rank_of(tensor);
  if (name == "numel") return element_count(tensor);
  if (name == "item") return item(frame, tensor, call);
  if (name == "backward") return backward(frame, tensor, call);
  if (name == "requires_grad_") return set_requires_grad(frame, tensor, call);
  if (name == "checked") return checked(frame, value, call);
  if (name == "unchecked") return Array();
  if (name == "rename") return rename(frame, value, call);
  if (name == "numpy") {
    return Array{.dtype = {tensor.dtype.possible},
                 .shape = unnamed(tensor.shape),
                 .library = Name::intern(kNumpyArray)};
  }
  if (const auto question = question_of(frame.program, name)) return answer_to(*question, tensor);
  return std::nullopt;
}

// A rule cannot tell a set of dtypes from a set of devices by position alone.
Call with_roles_named(Frame& frame, Call call) {
  Values& args = call.args;
  if (!args.empty() && args[0].is_anything() && frame.has_types && call.node->form == Form::Call &&
      frame.program.names_a_device((*call.node)[1])) {
    args[0] = Choice{Role::Device};
  }
  if (std::ranges::none_of(args, &Value::is<Choice>)) return call;
  for (int i = 0; i < std::min(args.size(), 2); ++i) {
    const Role role = args[i].is<Choice>() ? args[i].get<Choice>().role
                      : i                  ? Role::DType
                                           : Role::Device;
    call.keywords.set(Name::intern(kRoleNames[int(role)]), args[i]);
  }
  args.clear();
  return call;
}

}  // namespace

Value array_attribute(Frame& frame, const Value& value, Name name, const Node& node) {
  const Array& array = value.get<Array>();
  if (name == "shape") return sizes_of(array);
  if (name == "ndim") return rank_of(array);
  if (array.library) {
    const bool reshapes = among(
        name, {"resize", "resize_", "squeeze_", "unsqueeze_", "transpose_", "t_", "swapaxes_"});
    return reshapes || (name == "size" && array.library != kNumpyArray) ? Method{value, name}
                                                                        : Value();
  }
  const auto [stub, rule] = tensor_member(frame.program, name);
  if (stub && !stub->is_property) return Method{value, name};
  if (rule) return apply(frame, rule, {&node, {value}}, stub);
  if (const auto question = question_of(frame.program, spelling(name))) {
    return answer_to(*question, array);
  }
  for (const Role role : {Role::Layout, Role::Device, Role::DType}) {
    if (name == kRoleNames[int(role)]) return Choice{role, array[role]};
  }
  if (name == "data") return array.with(Role::Gradient, kNoGradient);
  return name == "grad" ? array.with(Role::Gradient, {}).with(Role::Layout, {}) : Value();
}

void assign_array_attribute(Frame& frame, const Value& array, Name name, const Value& value,
                            const Node& place) {
  if (name == "requires_grad" && array.tensor()) {
    set_requires_grad(frame, *array.tensor(), {.node = &place, .args = {value}, .target = &place});
  } else if (among(name, {"data", "shape", "names", "dtype"})) {
    const Value blank = Array{.library = array.get<Array>().library};
    forget(frame, [&](const Value& other) { return other == array ? blank : other; });
    forget_modules(frame);
  }
}

Value call_array_method(Frame& frame, const Value& value, Name method, const Call& call) {
  const Array& array = value.get<Array>();
  const std::string_view name = spelling(method);
  if (array.library && name != "size") {
    forget_shapes(frame, value);
    return {};
  }
  if (array.layout.must_be(only(Layout::Sparse)) &&
      among(name, {"tolist", "numpy", "item", "stride", "storage_offset", "data_ptr"})) {
    frame.report(*call.node,
                 join(name,
                      "(): a sparse tensor has no array of elements; use to_dense(), or "
                      "indices() and values()"),
                 Code::Layout);
  }
  if (const std::optional<Value> result = call_hand_written(frame, value, name, call)) {
    return *result;
  }
  const auto [stub, rule] = tensor_member(frame.program, method);
  if (changes_in_place(name)) return apply_in_place(frame, method, rule, call.on(value));
  const Call given = name == "to" ? with_roles_named(frame, call) : call;
  if (!rule) return stub ? call_function(frame, {stub, value}, given) : Value();
  const Value result = apply(frame, rule, given.on(value), stub);
  // A rule gives no list whose length is a symbol.
  if (result.is_anything() && name == "unbind") {
    return rows(frame, value, *call.node, call.argument(0, "dim", 0));
  }
  return result;
}

Size size_of(const Dim& dim) { return dim.may_be_1 ? Size::unknown() : dim.size; }

Items sizes_of(const Array& array) {
  Items sizes;
  for (const Dim& dim : array.shape) {
    sizes.items.push_back(dim.run ? Many{Size::unknown(), Size::unknown(), dim}
                                  : Value(size_of(dim)));
  }
  return sizes;
}

Value rows(Frame& frame, const Value& tensor, const Node& node, const Value& dim) {
  const Silence silence(frame);
  const Value row =
      apply(frame, frame.program.rule("select"), {&node, {tensor, dim, Size::unknown()}});
  return any_items(row, size(frame, tensor.get<Array>(), {&node, {dim}}).size());
}

}  // namespace tt::analysis
