#include "analysis/checking.h"

#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

void gather(const Node& statement, const Node* overloaded, std::vector<Definition>& found) {
  Watchdog::check();
  if (statement.form == Form::Function) found.push_back({&statement, &Node::absent(), overloaded});
  if (statement.form == Form::Decorated && statement[1].form == Form::Function) {
    found.push_back({&statement[1], &statement[0], overloaded});
  }
  if (statement.form == Form::Class) {
    for (const Node* inner : definitions_in(statement[1])) gather(*inner, nullptr, found);
  }
  if (statement.form == Form::Overloaded && !statement.flag) {
    gather(statement[1], &statement, found);
  }
  if (statement.form == Form::Overloaded && statement.flag) {
    for (const Node* accessor : statement[0].parts) gather(*accessor, nullptr, found);
  }
}

// A loop meets the same one again.
std::vector<const Node*> each_once(const std::vector<const Node*>& nodes) {
  std::vector<const Node*> unique;
  std::unordered_set<const Node*> seen;
  std::ranges::copy_if(nodes, std::back_inserter(unique),
                       [&](auto* node) { return seen.insert(node).second; });
  return unique;
}

void check_nested(Frame& outer, const std::vector<Definition>& functions) {
  const auto is_lambda = [](const Node* node) { return node->form == Form::Lambda; };
  if (functions.empty() && std::ranges::none_of(outer.nested, is_lambda)) return;
  NameMap<Value> enclosing = outer.enclosing;
  for (const auto& [name, value] : lasting(outer)) enclosing.set(name, value);
  const auto inner = [&] {
    Frame frame = new_frame(outer.program, *outer.findings);
    frame.evidence = outer.evidence, frame.enclosing = enclosing;
    frame.state->sizes = outer.state->sizes, frame.state->known = outer.state->known;
    // It may be defined, or called, only under some condition on the sizes.
    frame.state->conditions.guarded = true;
    return frame;
  };
  for (const Definition& definition : functions) {
    Frame frame = inner();
    check_function(frame, definition);
  }
  for (const Node* node : each_once(outer.nested)) {
    if (!is_lambda(node)) continue;
    Frame frame = inner();
    for (const Node* parameter : (*node)[0].parts) frame.state->variables.set(parameter->name, {});
    evaluate(frame, (*node)[1][0][0]);
  }
}

bool switches_checks_off(Frame& frame, const Node& decorator) {
  const Value value = decorator.is_reference() ? peek(frame, decorator) : Value();
  return value.is<Bound>() && value.get<Bound>().function->fullname == "typing.no_type_check";
}

}  // namespace

std::vector<Definition> functions_among(const std::vector<const Node*>& statements) {
  std::vector<Definition> found;
  for (const Node* statement : each_once(statements)) gather(*statement, nullptr, found);
  return found;
}

Frame new_frame(Program& program, Findings& findings) {
  Frame frame({program, std::make_shared<Evidence>(program.rigid_sizes), &findings},
              *program.module);
  frame.has_types = true;
  return frame;
}

void check_top_level(Frame& frame) {
  run_block(frame, *frame.module.body());
  check_nested(frame, {});
}

void check_function(Frame& frame, const Definition& definition) {
  Program& program = frame.program;
  const Function& function = *program.function(*definition.function);
  if (!program.checks_unannotated && function.is_unannotated()) return;
  for (const Node* decorator : definition.decorators->parts) {
    if (switches_checks_off(frame, *decorator)) return;
    frame.records_gradients = gradient_mode(*decorator, frame.records_gradients);
  }
  const Function* whole =
      definition.overloaded ? program.function(*definition.overloaded) : nullptr;
  if (whole && whole->has_hinted_overloads()) {
    for (const Function* each : whole->overloads()) {
      frame.findings->overloads.push_back(each->handle);
    }
  }
  frame.function = &function;
  check_body(frame);
  check_nested(frame, functions_among(frame.nested));
}

}  // namespace tt::analysis
