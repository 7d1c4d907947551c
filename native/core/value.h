// One argument of an operation. Boxing every argument lets one dispatcher, one graph node and one
// parser serve all operations.
#pragma once

#include <optional>

#include "core/scalar.h"
#include "core/tensor.h"

namespace tt {

template <class T>
struct Box final : Counted {
  explicit Box(T content) : content(std::move(content)) {}
  T content;
};

class Value {
 public:
  enum class Tag : uint8 {
    None,
    Unknown,  // in the static checker: an argument that is not a literal
    Tensor,
    Scalar,  // also flags, sizes, dims, dtypes, devices and choices, as integers
    Name,    // the name to give a dim
    Object,  // lists, text and generators
  };

  Value() {}
  Value(std::nullopt_t) {}
  Value(Tensor tensor) : tensor_(std::move(tensor)), tag_(tensor_ ? Tag::Tensor : Tag::None) {}
  Value(Scalar scalar) : scalar_(scalar), tag_(Tag::Scalar) {}
  Value(bool flag) : Value(Scalar(flag)) {}
  Value(int number) : Value(Scalar(number)) {}
  Value(int64 number) : Value(Scalar(number)) {}
  Value(double number) : Value(Scalar(number)) {}
  Value(const char*) = delete;  // would turn into a bool
  Value(Name name) : scalar_(int64(name.id)), tag_(Tag::Name) {}
  template <class Enum>
    requires std::is_enum_v<Enum>
  Value(Enum choice) : Value(int64(choice)) {}
  template <class T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}
  template <class T>
  Value(const Ref<T>& object) : object_(object), tag_(object ? Tag::Object : Tag::None) {}
  Value(Ints numbers) : Value(box(std::move(numbers))) {}
  Value(Names names) : Value(box(std::move(names))) {}
  Value(Tensors tensors) : Value(box(std::move(tensors))) {}
  Value(std::string words) : Value(box(std::move(words))) {}

  template <class T>
  static Value box(T content) {
    return make<Box<T>>(std::move(content));
  }
  static Value unknown() {
    Value value;
    value.tag_ = Tag::Unknown;
    return value;
  }

  Tag tag() const { return tag_; }
  bool is_none() const { return tag_ == Tag::None; }
  bool is_unknown() const { return tag_ == Tag::Unknown; }
  bool is_tensor() const { return tag_ == Tag::Tensor; }
  bool is_scalar() const { return tag_ == Tag::Scalar; }

  // The parameter's kind says which of these applies. Reading an unknown throws Undecidable.
  const Tensor& tensor() const { return tensor_; }
  const Scalar& scalar() const {
    if (is_unknown()) throw Undecidable();
    return scalar_;
  }
  Size size() const { return is_unknown() ? Size::unknown() : Size(scalar_.as<int64>()); }
  Name name() const { return {scalar().as<uint32>()}; }
  template <class T>
  T number() const {
    if (!scalar().known()) throw Undecidable();
    if constexpr (std::is_same_v<T, double>) {
      return scalar_.as<double>();
    } else {
      return T(size().value());
    }
  }
  template <class T>
  T* object() const {
    if (is_unknown()) throw Undecidable();
    return static_cast<T*>(object_.get());
  }
  template <class T>
  const T& unbox() const {
    return object<Box<T>>()->content;
  }

 private:
  Tensor tensor_;
  Ref<Counted> object_;
  Scalar scalar_;
  Tag tag_ = Tag::None;
};

// A tensor or a Python number.
using Operand = Value;
// In the order of the operation's parameters, defaults filled in.
using Arguments = SmallVector<Value, 6>;
using Results = SmallVector<Tensor, 3>;

}  // namespace tt
