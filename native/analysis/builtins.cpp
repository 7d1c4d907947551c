// The functions of Python's own library through which sizes and tensors flow.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

Items first_items(Frame& frame, const Call& call) {
  return items_of(frame, call.argument(0, "", Items()), *call.node);
}

Value range(Frame&, const Call& call) {
  const Values& args = call.args;
  const auto is_known = [](const Value& bound) { return bound.size().known(); };
  if (!args.empty() && args.size() <= 3 && std::ranges::all_of(args, is_known)) {
    const int64 stop = args[args.size() > 1].size().word();
    const int64 step = args.size() > 2 ? args[2].size().word() : 1;
    Items numbers;
    for (int64 i = args.size() > 1 ? args[0].size().word() : 0;
         step && numbers.items.size() <= kMostUnrolled; i += step) {
      if (step > 0 ? i >= stop : i <= stop) return numbers;
      numbers.items.push_back(Size(i));
    }
  }
  return any_items(Size::unknown(), args.size() == 1 ? args[0].size() : Size::unknown());
}

Value enumerate(Frame& frame, const Call& call) {
  const Items items = first_items(frame, call);
  const Size start = call.argument(1, "start", 0).size();
  if (!items.counted() || !start.known()) {
    return any_items(Items{{Size::unknown(), element_of(items.items)}}, length_of(items));
  }
  Items pairs;
  for (const Value& item : items.items) {
    pairs.items.push_back(Items{{add(start, pairs.items.size()), item}});
  }
  return pairs;
}

Value zip(Frame& frame, const Call& call) {
  if (!Items{call.args}.counted()) return {};
  std::vector<Items> columns;
  for (const Value& arg : call.args) columns.push_back(items_of(frame, arg, *call.node));
  const auto row = [&](const auto& cell) {
    Items cells;
    for (const Items& column : columns) cells.items.push_back(cell(column.items));
    return cells;
  };
  if (!std::ranges::all_of(columns, &Items::counted)) return any_items(row(any_element));
  Items rows;
  for (int i = 0; !columns.empty(); ++i) {
    if (std::ranges::any_of(columns, [&](auto& column) { return column.items.size() == i; })) break;
    rows.items.push_back(row([&](const Values& items) { return items[i]; }));
  }
  return rows;
}

Value pairwise(Frame& frame, const Call& call) {
  const Value items = first_items(frame, call), none = Value::none();
  return zip(
      frame,
      {call.node, {item_of(items, Slice{none, -1, none}), item_of(items, Slice{1, none, none})}});
}

Value reversed(Frame& frame, const Call& call) {
  Values items = first_items(frame, call).items;
  std::ranges::reverse(items);
  for (Value& item : items) {
    if (const Many* many = item.as<Many>()) item = Many{many->element, many->count};
  }
  return Items{items};
}

Value fold(Frame& frame, const Call& call, std::string_view sign, int start) {
  Value total = call.argument(1, "start", start);
  for (const Value& item : first_items(frame, call).items) {
    Value operand = item;
    if (const Many* many = item.as<Many>()) {
      operand = many->element.tensor()     ? generalised(many->element)
                : many->run && sign == "*" ? many->run->size
                                           : Value();
    }
    total = binary(frame, sign, total, operand, *call.node);
  }
  return total;
}

Value extreme(const Call& call, std::string_view function) {
  if (call.args.size() < 2 || !call.keywords.empty()) return {};
  Size best = call.args[0].size();
  for (const Value& arg : call.args) {
    if (arg.number() != Number::Int) return {};
    best = calculate(function, best, arg.size());
  }
  return best;
}

Value divmod(Frame& frame, const Call& call) {
  const Value a = call.argument(0), b = call.argument(1);
  return Items{{binary(frame, "//", a, b, *call.node), binary(frame, "%", a, b, *call.node)}};
}

Value absolute(Frame& frame, const Call& call) {
  const Value value = call.argument(0);
  return value.tensor() ? call_array_method(frame, value, Name::intern("__abs__"), {call.node})
                        : Value();
}

Maybe is_instance(Program& program, const Value& value, const Class& cls) {
  const Maybe unsure;
  if (value.is<Instance>()) return value.get<Instance>().cls->derives_from(cls) ? true : unsure;
  if (value.tensor()) {
    if (&cls == program.tensor_class()) return true;
    return cls.module == "builtins" && cls.name != "object" ? false : unsure;
  }
  if (among(cls.fullname,
            {"typing.Sequence", "typing.Iterable", "builtins.tuple", "builtins.list"})) {
    if (value.is<Items>()) return cls.module == "typing" ? true : unsure;
    return value.is_number() || value.is_none() ? false : unsure;
  }
  if (value.is_unknown()) return unsure;
  if (cls.fullname == "builtins.str") return value.is<std::string>();
  return cls.fullname == "builtins.int" ? value.is_size() || value.truth_value() : unsure;
}

Value isinstance(Frame& frame, const Call& call) {
  const Value value = call.argument(0), classes = call.argument(1);
  Maybe found = false;
  for (const Value& option : classes.is<Items>() ? classes.get<Items>().items : Values{classes}) {
    const Maybe answer =
        option.cls() ? is_instance(frame.program, value, *option.cls()) : std::nullopt;
    if (found != true && answer != false) found = answer;
  }
  return Value::flag(found);
}

Value setattr(Frame& frame, const Call& call) {
  const Value holder = call.argument(0), name = call.argument(1);
  if (const Instance* instance = holder.as<Instance>()) {
    const std::string* known = name.as<std::string>();
    rebind_aliases(frame, holder,
                   known ? with_attribute(frame, *instance, Name::intern(*known), call.argument(2))
                         : instance->with(NameMap<Value>()));
  }
  forget_modules(frame);
  return Value::none();
}

Value next(Frame& frame, const Call& call) {
  return call.args.size() == 1 ? any_element(first_items(frame, call).items) : Value();
}

Value dict(Frame&, const Call& call) {
  return call.args.empty() && !call.more_keywords ? Table{call.keywords} : Value();
}

Value deepcopy(Frame&, const Call& call) {
  return transformed(call.argument(0, "x"), std::identity());
}
Value len(Frame& frame, const Call& call) { return length(frame, call.argument(0)); }
Value tuple(Frame& frame, const Call& call) { return Items{first_items(frame, call).items}; }
Value list(Frame& frame, const Call& call) { return Items{first_items(frame, call).items, true}; }
Value sum(Frame& frame, const Call& call) { return fold(frame, call, "+", 0); }
Value product(Frame& frame, const Call& call) { return fold(frame, call, "*", 1); }
Value least(Frame&, const Call& call) { return extreme(call, "min"); }
Value greatest(Frame&, const Call& call) { return extreme(call, "max"); }
Value integer(Frame&, const Call& call) { return call.argument(0).size(); }

}  // namespace

Builtin find_builtin(std::string_view fullname) {
  static const std::unordered_map<std::string_view, Builtin> kBuiltins = {
      {"builtins.abs", absolute},
      {"builtins.dict", dict},
      {"builtins.divmod", divmod},
      {"builtins.enumerate", enumerate},
      {"builtins.int", integer},
      {"builtins.isinstance", isinstance},
      {"builtins.len", len},
      {"builtins.list", list},
      {"builtins.max", greatest},
      {"builtins.min", least},
      {"builtins.next", next},
      {"builtins.range", range},
      {"builtins.reversed", reversed},
      {"builtins.setattr", setattr},
      {"builtins.sum", sum},
      {"builtins.tuple", tuple},
      {"builtins.zip", zip},
      {"copy.deepcopy", deepcopy},
      {"itertools.pairwise", pairwise},
      {"math.prod", product},
      {"operator.index", integer},
      {"_operator.index", integer},
  };
  const auto found = kBuiltins.find(fullname);
  return found == kBuiltins.end() ? nullptr : found->second;
}

}  // namespace tt::analysis
