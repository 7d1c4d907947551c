// Turns a declared type into the value that it promises.
#pragma once

#include "analysis/frame.h"

namespace tt::analysis {

// The value of a type that mypy inferred. Any hint in it is an accident, and is ignored.
Value instance_of(const Class* cls);

// The variables of the shape strings of one signature, call or object.
class Scope {
 public:
  explicit Scope(Frame& frame, Bindings bound = {})
      : sizes(std::make_shared<Bindings>(std::move(bound))), frame_(&frame) {}

  // Where `{self.size}` and `{len(xs)}` are read from. They must outlive their use here.
  void read_from(const Named* arguments, const Node& node) {
    arguments_ = arguments, node_ = &node;
  }
  // One whose bindings can change apart from this one's.
  Scope fork() const;

  Size size(const Formula& formula, bool invent = false);
  Array array(const Hint& hint);
  // With a `path`, the value is one fixed thing, so its ints are symbols named after it.
  Value value(const Type& type, const std::string& path = "", Owner parent = Owner::Nobody);

  std::shared_ptr<Bindings> sizes;  // callbacks see what is bound after they are made
  std::map<uint32, Bits> properties;
  // What an unbound variable becomes.
  Origin origin = Origin::Opaque;
  Owner owner = Owner::Nobody;
  std::string prefix;

 private:
  Size argument(const Formula& formula);
  Shape shape(const std::vector<Axis>& axes);
  const Shape& dims(Name name, bool run);

  Frame* frame_;
  const Named* arguments_ = nullptr;
  const Node* node_ = nullptr;
};

}  // namespace tt::analysis
