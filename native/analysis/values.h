// What the interpreter knows of a value. Values never change, and are cheap to copy.
#pragma once

#include <bit>
#include <memory>

#include "analysis/array.h"
#include "analysis/names.h"
#include "core/ref.h"
#include "core/scalar.h"

namespace tt::analysis {

struct Attributes;
struct Awaitable;
struct Bound;
struct Callback;
struct Choice;
struct Class;
struct Function;
struct Instance;
struct Items;
struct Many;
struct Method;
struct Module;
struct Signature;
struct Slice;
struct Table;

using Maybe = std::optional<bool>;
inline Maybe opposite(Maybe answer) { return answer ? Maybe(!*answer) : std::nullopt; }

// The variables of shape strings.
using Bindings = NameMap<Shape>;

// Which of Python's numbers a value is.
enum class Number : uint8 { Other, Bool, Int, Float, Complex };
// For any but `Other`.
inline Scalar::Kind scalar_kind(Number number) {
  using enum Scalar::Kind;
  return std::array{Bool, Integer, Real, Complex}[int(number) - int(Number::Bool)];
}

// Frees what it holds without recursion, since values nest as deeply as a program likes.
class Shared : public Counted {
  void destroy() const override;
};

class Value {
  template <class T, class... Boxed>
  static constexpr int index_among() {
    int i = 0;
    return ((++i, std::is_same_v<T, Boxed>) || ...) ? i : 0;
  }
  template <class T>
  static constexpr int kBoxed =
      index_among<T, Array, Awaitable, Bindings, Bound, Callback, Choice, Instance, Items, Many,
                  Method, Slice, Table, std::string>();
  template <class T>
  struct Box final : Shared {
    explicit Box(T content) : content(std::move(content)) {}
    const T content;
  };
  enum class Tag : uint8 { Unknown, None, Ellipsis, Constant, Class, PropertyClass, Module, Box };

 public:
  Value() = default;  // anything at all
  static Value some(Number kind) { return {Tag::Unknown, kind}; }
  static Value none() { return {Tag::None}; }
  static Value ellipsis() { return {Tag::Ellipsis}; }
  static Value flag(Maybe holds) {
    return holds ? Value(Tag::Constant, Number::Bool, *holds) : some(Number::Bool);
  }
  static Value real(double number) {
    return {Tag::Constant, Number::Float, std::bit_cast<int64>(number)};
  }
  static Value imaginary(double number) {
    return {Tag::Constant, Number::Complex, std::bit_cast<int64>(number)};
  }
  Value(Size size)
      : Value(size.is_unknown() ? some(Number::Int)
                                : Value(Tag::Constant, Number::Int, size.word())) {}
  Value(int number) : Value(Size(number)) {}
  Value(bool) = delete;
  Value(const Class& cls);
  Value(const Module& module) : Value(Tag::Module, Number::Other, std::intptr_t(&module)) {}
  template <class T>
    requires(kBoxed<T> > 0)
  Value(T content) : tag_(Tag::Box), word_(kBoxed<T>), box_(new Box<T>(std::move(content))) {}

  bool is_anything() const { return is_unknown() && number_ == Number::Other; }
  bool is_unknown() const { return tag_ == Tag::Unknown; }
  bool is_none() const { return tag_ == Tag::None; }
  bool is_ellipsis() const { return tag_ == Tag::Ellipsis; }
  Number number() const { return number_; }
  bool is_number() const { return number_ != Number::Other; }
  // Unknown for anything but an int that is a constant or a polynomial.
  Size size() const { return is_size() ? Size(word_) : Size::unknown(); }
  bool is_size() const { return is_constant(Number::Int); }
  Maybe truth_value() const { return is_constant(Number::Bool) ? Maybe(word_ != 0) : std::nullopt; }
  // A constant bool, int or float, or the imaginary part of a complex one.
  std::optional<double> magnitude() const;
  const Class* cls() const { return pointer<Class>(Tag::Class); }
  // A class that stands for a value of a property, as `float32` does.
  const Class* property_class() const { return pointer<Class>(Tag::PropertyClass); }
  const Module* module() const { return pointer<Module>(Tag::Module); }
  // Ours, as opposed to any `Array`.
  const Array* tensor() const&;

  template <class T>
  bool is() const {
    return tag_ == Tag::Box && word_ == kBoxed<T>;
  }
  // The content lives as long as the value, so a temporary may not give it.
  template <class T>
  const T* as() const& {
    return is<T>() ? &static_cast<const Box<T>&>(*box_).content : nullptr;
  }
  template <class T>
  const T& get() const& {
    require(is<T>(), ErrorKind::Runtime, "a value is of an unexpected kind");
    return *as<T>();
  }
  template <class T>
  const T* as() const&& = delete;
  template <class T>
  const T& get() const&& = delete;
  const Array* tensor() const&& = delete;

  // As Python's `is`: two lists that are merely equal are not changed together.
  bool is_same(const Value& other) const {
    return tag_ == other.tag_ && number_ == other.number_ && word_ == other.word_ &&
           box_.get() == other.box_.get();
  }
  bool operator==(const Value& other) const;

 private:
  Value(Tag tag, Number number = Number::Other, int64 word = 0)
      : tag_(tag), number_(number), word_(word) {}
  bool is_constant(Number kind) const { return tag_ == Tag::Constant && number_ == kind; }
  template <class T>
  const T* pointer(Tag tag) const {
    return tag_ == tag ? reinterpret_cast<const T*>(word_) : nullptr;
  }

  Tag tag_ = Tag::Unknown;
  Number number_ = Number::Other;
  int64 word_ = 0;
  Ref<const Counted> box_;
};

using Values = SmallVector<Value, 4>;
using Named = NameList<Value>;

inline constexpr int kMostItems = 64;

// `x.dtype`, `x.device` or `x.layout`.
struct Choice {
  Role role;
  Bits bits;
  bool operator==(const Choice&) const = default;
};

// Any number of items in a sequence. In a shape, `run` is the `*batch` that they come from.
struct Many {
  Value element;
  Size count = Size::unknown();
  std::optional<Dim> run;
  bool operator==(const Many&) const = default;
};

// A tuple, a list or anything else that can be iterated.
struct Items {
  Values items;
  bool is_mutable = false;

  bool counted() const { return std::ranges::none_of(items, &Value::is<Many>); }
  bool operator==(const Items&) const = default;
};

// A mapping with string keys: those of `entries`, and others whose values are like `rest`.
struct Table {
  Named entries;
  Value rest;
  bool operator==(const Table&) const = default;
};

struct Slice {
  Value start, stop, step;
  bool operator==(const Slice&) const = default;
};

struct Awaitable {
  Value result;
  bool operator==(const Awaitable&) const = default;
};

// An instance's attributes. Deferred ones are worked out when one is first read.
struct Attributes final : Shared {
  using Make = std::function<NameMap<Value>()>;
  explicit Attributes(NameMap<Value> made = {}) : made_(std::move(made)) {}
  Attributes(Make make, std::vector<Value> recipes, bool general)
      : recipes(std::move(recipes)), general(general), make_(std::move(make)) {}

  const NameMap<Value>& all() const;
  bool is_deferred() const { return !recipes.empty(); }

  // These stand for the constructor calls that may have made them, and `general` says that they
  // have no opaque sizes. So a loop can join them, and settle, without reading any.
  const std::vector<Value> recipes;
  const bool general = false;

 private:
  mutable Make make_;
  mutable NameMap<Value> made_;
};

// One made elsewhere has no `attributes`; its sizes are named after `path`.
struct Instance {
  const Class* cls;
  std::string path;
  Owner owner = new_owner();
  Ref<const Attributes> attributes;
  bool fresh = false;  // made in this function, so nothing unseen has moved or frozen its tensors
  bool building = false;

  Instance with(Ref<const Attributes> other) const {
    return {cls, path, owner, std::move(other), fresh, building};
  }
  Instance with(NameMap<Value> other) const { return with(make<Attributes>(std::move(other))); }
};

// A function, with its receiver or None.
struct Bound {
  const Function* function;
  Value receiver = Value::none();
  bool operator==(const Bound&) const = default;
};

// A method of a value that is no `Instance`.
struct Method {
  Value receiver;
  Name name;
  bool operator==(const Method&) const = default;
};

// A value of a `Callable` type, with the size variables of the signature that declared it.
struct Callback {
  const Signature* signature;
  std::shared_ptr<const Bindings> sizes;
  bool operator==(const Callback& other) const {
    return signature == other.signature && *sizes == *other.sizes;
  }
};

inline const Array* Value::tensor() const& {
  const Array* array = as<Array>();
  return array && !array->library ? array : nullptr;
}

inline bool is_mutable(const Value& value) {
  return value.is<Table>() || (value.is<Items>() && value.get<Items>().is_mutable);
}

// Flags, options and gaps are often set from outside.
inline bool is_often_reset(const Value& value) {
  return value.truth_value() || value.is<std::string>() || value.is_none();
}

inline Value any_items(Value element, Size count = Size::unknown(), bool is_mutable = false) {
  return Items{{Many{std::move(element), count}}, is_mutable};
}

// The item itself, or what each of `Many` is like.
inline const Value& element_in(const Value& item) {
  return item.is<Many>() ? item.get<Many>().element : item;
}

// Whether it stands for any number of its kind.
inline bool is_plural(const Dim& dim) { return dim.run; }
inline bool is_plural(const Value& item) { return item.is<Many>(); }

// How many dims or items come before the first plural one, and after the last.
template <class List>
int leading(const List& list) {
  int count = 0;
  while (count < list.size() && !is_plural(list[count])) ++count;
  return count;
}
template <class List>
int trailing(const List& list) {
  int count = 0;
  while (count < list.size() && !is_plural(list[list.size() - 1 - count])) ++count;
  return count;
}

// Applies `change` to everything in a value that is not itself a container.
Value transformed(const Value& value, const std::function<Value(const Value&)>& change);

}  // namespace tt::analysis
