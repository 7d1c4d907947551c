// Runs statements along every path that can be told apart.
#include "analysis/interpreter.h"
#include "analysis/notation.h"

namespace tt::analysis {
namespace {

Path rejoined(const Paths& paths) {
  const Path whole = merged(paths);
  whole->conditions = paths[0]->before_split.value_or(whole->conditions);
  whole->before_split.reset();
  return whole;
}

bool is_straight(const Node& statement) {
  const auto forks = [](const Node& part) {
    return part.form == Form::Conditional || part.form == Form::Generator;
  };
  return statement.form >= Form::Assignment && statement.form <= Form::Return &&
         !any_within(statement, forks);
}

void run_assignment(Frame& frame, const Node& statement) {
  if (statement.flag) return;
  const Node& targets = statement[0];
  const Type* annotation = frame.is_followed() ? nullptr : frame.program.annotation(statement);
  if (statement[1]) {
    const Value value = evaluate(frame, statement[1]);
    for (const Node* target : targets.parts) assign(frame, *target, value, annotation);
  } else if (annotation && targets[0].form == Form::Variable) {
    frame.declared.set(targets[0].name, annotation);
  }
}

void run_augmented(Frame& frame, const Node& statement) {
  const Value left = evaluate(frame, statement[0]), right = evaluate(frame, statement[1]);
  const std::string_view sign = spelling(statement.name);
  const bool in_place = left.tensor() && sign != "@";
  if (in_place || left.is<Instance>() || is_mutable(left)) {
    const Value method = member(frame, left, operator_method(sign, "i"), statement);
    call(frame, method, {.node = &statement, .args = {right}, .target = &statement[0]});
    if (in_place || sign == "+") return;
  }
  const Value result = binary(frame, sign, left, right, statement);
  const Silence silence(frame);
  assign(frame, statement[0], result);
}

void run_return(Frame& frame, const Node& statement) {
  const Value value = evaluate_or_none(frame, statement[0]);
  check_result(frame, value, statement);
  frame.results.push_back(value);
  frame.exits.push_back(frame.state);
  ++frame.jumps;
}

// Where one of our layers refuses its arguments, that is the caller's mistake.
void run_raise(Frame& frame, const Node& statement) {
  static constexpr std::pair<std::string_view, Code> kErrors[] = {
      {"GradientError", Code::Gradient}, {"LayoutError", Code::Layout},
      {"DeviceError", Code::Device},     {"DTypeError", Code::DType},
      {"ShapeError", Code::Shape},       {"AxisError", Code::Shape}};
  if (!frame.is_in_library() || statement[0].form != Form::Call) return;
  for (const auto& [error, code] : kErrors) {
    if (statement[0][0].name != error) continue;
    const Function& callee = *frame.callers.back();
    const std::string shown = arrays_text(frame.program, Call{.keywords = frame.arguments}.all());
    frame.report(statement,
                 join(callee.owner_name(), "(): raises ", error, " for ",
                      shown.empty() ? "these arguments" : shown),
                 code);
  }
}

Paths run_assert(Frame& frame, const Node& statement) {
  const Path before = frame.state->copy();
  frame.asserting = true;
  const Path holds = branches(frame, statement[0]).holds;
  frame.asserting = false;
  if (holds) return {holds};
  const bool is_meant_to_fail =
      statement[0].form == Form::Variable || statement[0].form == Form::Literal;
  return is_meant_to_fail ? Paths() : Paths{before};
}

Paths run_with(Frame& frame, const Node& statement) {
  const auto before = std::pair(frame.records_gradients, frame.default_device);
  for (int i = 0; i < statement[0].size(); ++i) {
    const Value manager = evaluate(frame, statement[0][i]);
    if (manager.is<Instance>() && manager.get<Instance>().cls->name == "device") {
      frame.default_device = Bits();
    }
    if (const Choice* choice = manager.as<Choice>()) frame.default_device = choice->bits;
    frame.records_gradients = gradient_mode(statement[0][i], frame.records_gradients);
    if (statement[1][i]) assign(frame, statement[1][i], {});
  }
  const Paths ends = run_block(frame, statement[2]);
  std::tie(frame.records_gradients, frame.default_device) = before;
  return ends;
}

void run_definition(Frame& frame, const Node& statement) {
  frame.state->variables.erase(statement.name);
  frame.capture(mentioned_names(statement), rebound_outer_names(statement));
  frame.nested.push_back(&statement);
}

Paths run(Frame& frame, const Node& statement) {
  switch (statement.form) {
    case Form::Assignment:
      run_assignment(frame, statement);
      break;
    case Form::Augmented:
      run_augmented(frame, statement);
      break;
    case Form::Expression:
      evaluate(frame, statement[0]);
      if (frame.has_types && frame.program.never_returns(statement[0])) return {};
      break;
    case Form::Return:
      run_return(frame, statement);
      return {};
    case Form::Raise:
      run_raise(frame, statement);
      return {};
    case Form::Assert:
      return run_assert(frame, statement);
    case Form::If:
      return run_if(frame, statement);
    case Form::While:
      return run_while(frame, statement);
    case Form::For:
      return run_for(frame, statement);
    case Form::Break:
    case Form::Continue:
      return run_jump(frame, statement);
    case Form::With:
      return run_with(frame, statement);
    case Form::Try:
      return run_try(frame, statement);
    case Form::Match:
      return run_match(frame, statement);
    case Form::Delete:
      walk(statement, [&](const Node& target) {
        if (target.form == Form::Index) update(frame, &target[0], {});
        return true;
      });
      break;
    case Form::Outer:
      for (const Node* word : statement.parts) frame.shared.insert(word->name);
      break;
    default:
      if (statement.is_definition()) run_definition(frame, statement);
  }
  return {frame.state};
}

}  // namespace

// Paths stay apart only while the code is straight.
Paths run_block(Frame& frame, const Node& block) {
  Watchdog::check();
  Paths paths{frame.state};
  if (block.flag) return {};
  for (const Node* statement : block.parts) {
    if (!frame.is_followed()) Watchdog::start_statement();
    if (paths.size() > 1 && !is_straight(*statement)) paths = {rejoined(paths)};
    for (const Path& path : std::exchange(paths, {})) {
      frame.state = path;
      paths = std::move(paths) + run(frame, *statement);
    }
    if (paths.empty()) break;
  }
  return paths;
}

Paths run_from(Frame& frame, const Path& start, const Node& block) {
  if (!start || block.flag) return {};
  frame.state = start;
  return run_block(frame, block);
}

Maybe gradient_mode(const Node& context, Maybe current) {
  const bool is_called = context.form == Form::Call;
  const Node& callee = is_called ? context[0] : context;
  const bool enables = callee.name == "enable_grad";
  if (!enables && !among(callee.name, {"no_grad", "inference_mode", "set_grad_enabled"})) {
    return current;
  }
  if (callee.name == "set_grad_enabled" || (is_called && context[1])) return std::nullopt;
  return enables;
}

}  // namespace tt::analysis
