// The interpreter's parts, which all call one another. A section is headed by the file that has it.
#pragma once

#include "analysis/scope.h"
#include "analysis/watchdog.h"

namespace tt::analysis {

// A method's result, and its receiver afterwards.
struct Outcome {
  Value result, receiver;
};

// expressions.cpp

Value evaluate(Frame& frame, const Node& expression);
inline Value evaluate_or_none(Frame& frame, const Node& expression) {
  return expression ? evaluate(frame, expression) : Value::none();
}
// The value, or if nothing is known of it, what mypy's type for the expression says.
Value or_inferred(Frame& frame, Value value, const Node& expression);
// For a second look, which reports nothing.
inline Value peek(Frame& frame, const Node& expression) {
  const Silence silence(frame);
  return evaluate(frame, expression);
}
Value member(Frame& frame, const Value& holder, Name name, const Node& node);

// operators.cpp

Value binary(Frame& frame, std::string_view sign, const Value& left, const Value& right,
             const Node& node);
Value evaluate_binary(Frame& frame, const Node& expression);
Value evaluate_unary(Frame& frame, const Node& expression);
// `__add__` for "+", or with the prefix "i" `__iadd__`.
Name operator_method(std::string_view sign, std::string_view prefix = "");

// displays.cpp

Value evaluate_listed(Frame& frame, const Node& expression);
Value evaluate_dict(Frame& frame, const Node& expression);
Value evaluate_comprehension(Frame& frame, const Node& expression);

// conditions.cpp

// The path on which a condition holds, and that on which it does not; null if there is none.
struct Branches {
  Path holds, fails;
};
Branches branches(Frame& frame, const Node& condition);
void mark_undecided(Frame& frame, const Node& condition, const Paths& paths);
Maybe truth(const Value& value);
Value evaluate_comparison(Frame& frame, const Node& expression);
Value evaluate_conditional(Frame& frame, const Node& expression);
// That of `isinstance(x, Float[Tensor, "n"])`.
const Hint* tested_hint(Frame& frame, const Node& call);

// statements.cpp

// Each gives the paths on which the code can end.
Paths run_block(Frame& frame, const Node& block);
Paths run_from(Frame& frame, const Path& start, const Node& block);
// Whether gradients are recorded under a `with` item or a decorator.
Maybe gradient_mode(const Node& context, Maybe current);

// branching.cpp

Paths run_if(Frame& frame, const Node& statement);
Paths run_try(Frame& frame, const Node& statement);
Paths run_match(Frame& frame, const Node& statement);

// loops.cpp

inline constexpr int kMostUnrolled = 8;
Paths run_for(Frame& frame, const Node& statement);
Paths run_while(Frame& frame, const Node& statement);
Paths run_jump(Frame& frame, const Node& statement);

// places.cpp

void assign(Frame& frame, const Node& target, Value value, const Type* annotation = nullptr);
// Records the new state of the thing that `target` names, if there is one.
void update(Frame& frame, const Node* target, const Value& value);
// For a hint in a body: it shares the function's variables, and may declare more.
Scope local_scope(Frame& frame, const Node& node);
Value annotated(Frame& frame, const Value& value, const Type& annotation, const std::string& label,
                const Node& node);
// A value that `tester` has tested against a hint at run time.
Value narrowed(Frame& frame, const Value& value, const Hint& hint, const Node& node,
               std::string_view tester = "");

// forgetting.cpp

// Applies `change` to all values, since any of them may share memory with one that changed.
void forget(Frame& frame, const std::function<Value(const Value&)>& change);
// Another name for the same object must not keep the old value.
void rebind_aliases(Frame& frame, const Value& old, const Value& changed);
void forget_aliases(Frame& frame, const Value& container);
inline void forget_modules(Frame& frame) { frame.state->moved = true; }
// Of all float tensors, or of those whose gradient is `stated`.
void forget_gradients(Frame& frame, std::optional<Bits> stated = std::nullopt);
void forget_shapes(Frame& frame, const Value& array);
// Code that is not followed may change the lists, modules and flags that it is given.
void escape(Frame& frame, const Call& given, const Signature* signature);
// A value after code that was not seen has had it. `to` changes a module's tensors in place.
Value aged(const Program& program, const Value& value, bool movable = false);

// sequences.cpp

Items items_of(Frame& frame, const Value& value, const Node& node);
Size length_of(const Items& items);
Size length(Frame& frame, const Value& value);
// The values for `count` targets, of which the one at `star`, if any, takes the rest.
Values unpacked(const Items& items, int count, int star);
Value item_of(const Value& container, const Value& key);
Value concatenated(const Items& left, const Items& right);
Value repeated(const Items& items, Size count);
// A list after a call of one of its methods that change it.
Value changed_list(Frame& frame, const Items& items, Name method, const Call& call);
Value call_container_method(Frame& frame, const Value& container, Name method, const Call& call);

// builtins.cpp

using Builtin = Value (*)(Frame&, const Call&);
// Null unless it is one of Python's own functions through which sizes and tensors flow.
Builtin find_builtin(std::string_view fullname);

// calls.cpp

Value call(Frame& frame, const Value& callee, const Call& given);
Value call_function(Frame& frame, const Bound& callee, const Call& given);
// The instance after a call of one of its methods.
Value run_method(Frame& frame, const Function& method, const Value& instance, const Call& given);

// signatures.cpp

// By parameter. One that is known to be left out is absent.
Named bound_arguments(const Formals& formals, const Call& given);
// The variables that the call binds; nothing if an argument does not fit, which is reported.
std::optional<Scope> check_arguments(Frame& frame, const Signature& signature,
                                     const Named& arguments, const Node& node, Name callee,
                                     const Value& receiver = Value::none());
// What holds of every overload that may apply. It is a mistake only if none does.
Value overloaded_result(Frame& frame, const Function& function, const Value& receiver,
                        const Call& given);

// functions.cpp

// A symbol for each parameter, as general as its annotation allows.
Named parameter_values(const Function& function, Scope& scope, const Value& receiver);
// Checks the function of a new frame, for all the arguments that its signature admits.
void check_body(Frame& frame);
void check_result(Frame& frame, const Value& value, const Node& node, bool yielded = false);
// What a function returns for these arguments, and what becomes of the first of them.
Outcome follow(Frame& caller, const Function& function, const Named& arguments, const Node& node,
               bool reports = false);
// What holds of a module's variables at any time.
const NameMap<Value>& globals_of(Program& program, const Module& module);
// The variables of a finished frame, as a function that is called at any time finds them.
NameMap<Value> lasting(const Frame& frame);

// constructors.cpp

Value construct(Frame& frame, const Class& cls, const Call& call);
// Runs the constructor of an instance that was made elsewhere, with symbols as arguments.
Blueprint blueprint_of(Program& program, const Instance& instance);
// The instance that a module's constructor will make, if that can wait until it is read.
std::optional<Value> deferred(Frame& caller, const Function& constructor, const Named& arguments,
                              const Call& call);

// attributes.cpp

Ref<const Attributes> attributes_of(Frame& frame, const Instance& instance);
Instance with_attribute(Frame& frame, const Instance& instance, Name name, Value value);
// What the constructor left in an attribute, as far as that can still be relied on.
Value stored(Frame& frame, const Instance& instance, Name name);
Value attribute(Frame& frame, const Value& instance, Name name, const Node& node);
// Those of a named tuple or a container of modules; anything for other instances.
Value as_items(Frame& frame, const Value& instance, const Node& node);
// For hints that mention `{self.size}`.
Named as_self(const Value& instance);
inline std::string prefix_of(const Instance& instance) {
  return instance.path.empty() ? "" : instance.path + ".";
}

// instances.cpp

// Keeps a constructor's ints and shape variables. A subclass's win over its base's.
Instance remember_sizes(const Instance& instance, const Named& arguments, const Bindings& sizes);
// The variables of a method that its instance has bound.
Bindings sizes_for(Frame& frame, const Value& receiver, const Signature& signature);
// Whether only a method's body can tell which sizes this instance takes and gives.
bool leaves_sizes_open(const Function& function, const Value& receiver);
// Follows such a method, and reports the mistakes that are this call's and not the method's.
Value try_out(Frame& frame, const Function& function, const Named& arguments, const Call& call);

// layers.cpp

// Whether it is a method of a container of modules.
bool is_container(const Function& method);
// What a call of `Parameter`, `Buffer` or any other class of tensor gives.
Array member_tensor(const Class& cls, const Call& call);
Value held_by(Frame& frame, const Instance& instance);
Outcome call_framework_method(Frame& frame, Name name, const Value& instance, const Call& call);

// tensors.cpp

Value array_attribute(Frame& frame, const Value& array, Name name, const Node& node);
void assign_array_attribute(Frame& frame, const Value& array, Name name, const Value& value,
                            const Node& place);
Value call_array_method(Frame& frame, const Value& array, Name name, const Call& call);
Size size_of(const Dim& dim);
Items sizes_of(const Array& array);
Value rows(Frame& frame, const Value& tensor, const Node& node, const Value& dim = 0);

// data.cpp

// `tensor`, `asarray` and `from_numpy`: like `empty`, with the data's shape and dtype.
Value from_data(Frame& frame, const Call& call);
// What a `dtype=`, `device=` or `layout=` argument asks for.
Bits property_of(Role role, const Value& value);
Bits gradient_asked(const Value& requires_grad);

// operations.cpp

// The result of an operation; a mistake is reported, and gives an unchecked result.
Value apply(Frame& frame, Rule rule, const Call& call, const Function* stub = nullptr);
bool changes_in_place(std::string_view operation);
Value apply_in_place(Frame& frame, Name operation, Rule rule, const Call& call);

}  // namespace tt::analysis
