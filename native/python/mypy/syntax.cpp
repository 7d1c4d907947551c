#include "python/mypy/syntax.h"

namespace tt::python {
namespace {

using analysis::Form;
using analysis::Node;

// How to read one of mypy's classes: the attributes that hold a node's parts, name and flag. A part
// that starts with "*" is a list whose items are parts themselves.
struct Row {
  const char* cls;
  Form form;
  std::vector<const char*> parts;
  const char* name = nullptr;
  const char* flag = nullptr;
};

// Code that is not interpreted is listed too, for the names that it mentions.
std::vector<Row> node_rows() {
  return {
      {"TempNode", Form::Absent},
      {"Block", Form::Group, {"*body"}, nullptr, "is_unreachable"},
      {"IntExpr", Form::Literal},
      {"FloatExpr", Form::Literal},
      {"ComplexExpr", Form::Literal},
      {"StrExpr", Form::Literal},
      {"EllipsisExpr", Form::Literal},
      {"NameExpr", Form::Variable, {}, "name"},
      {"MemberExpr", Form::Member, {"expr"}, "name"},
      {"SuperExpr", Form::Super, {"call"}, "name"},
      {"CallExpr", Form::Call},
      {"Argument", Form::Argument, {"initializer"}},
      {"IndexExpr", Form::Index, {"base", "index", "analyzed"}},
      {"SliceExpr", Form::Slice, {"begin_index", "end_index", "stride"}},
      {"OpExpr", Form::Binary, {"left", "right"}, "op"},
      {"UnaryExpr", Form::Unary, {"expr"}, "op"},
      {"ComparisonExpr", Form::Comparison, {"operators", "operands"}},
      {"ConditionalExpr", Form::Conditional, {"cond", "if_expr", "else_expr"}},
      {"TupleExpr", Form::Tuple, {"*items"}},
      {"ListExpr", Form::List, {"*items"}},
      {"SetExpr", Form::Set, {"*items"}},
      {"DictExpr", Form::Dict, {"*items"}},
      {"StarExpr", Form::Star, {"expr"}},
      {"GeneratorExpr", Form::Generator, {"indices", "sequences", "condlists", "left_expr"}},
      {"DictionaryComprehension",
       Form::DictComprehension,
       {"indices", "sequences", "condlists", "key", "value"}},
      {"ListComprehension", Form::ListComprehension, {"generator"}},
      {"SetComprehension", Form::Other, {"generator"}},
      {"TemplateStrExpr", Form::Other, {"items"}},
      {"LambdaExpr", Form::Lambda, {"arguments", "body"}},
      {"AssignmentExpr", Form::Walrus, {"target", "value"}},
      {"YieldExpr", Form::Yield, {"expr"}},
      {"YieldFromExpr", Form::YieldFrom, {"expr"}},
      {"AwaitExpr", Form::Await, {"expr"}},
      {"CastExpr", Form::Cast, {"expr"}},
      {"AssertTypeExpr", Form::AssertType, {"expr"}},
      {"RevealExpr", Form::Reveal, {"expr"}},
      {"AssignmentStmt", Form::Assignment, {"lvalues", "rvalue"}, nullptr, "is_alias_def"},
      {"OperatorAssignmentStmt", Form::Augmented, {"lvalue", "rvalue"}, "op"},
      {"ExpressionStmt", Form::Expression, {"expr"}},
      {"ReturnStmt", Form::Return, {"expr"}},
      {"RaiseStmt", Form::Raise, {"expr", "from_expr"}},
      {"AssertStmt", Form::Assert, {"expr", "msg"}},
      {"IfStmt", Form::If, {"*expr", "*body", "else_body"}},
      {"WhileStmt", Form::While, {"expr", "body", "else_body"}},
      {"ForStmt", Form::For, {"expr", "body", "else_body", "index"}},
      {"BreakStmt", Form::Break},
      {"ContinueStmt", Form::Continue},
      {"WithStmt", Form::With, {"expr", "target", "body"}},
      {"TryStmt", Form::Try, {"body", "vars", "handlers", "else_body", "finally_body", "types"}},
      {"MatchStmt", Form::Match, {"subject", "patterns", "guards", "bodies"}},
      {"DelStmt", Form::Delete, {"expr"}},
      {"GlobalDecl", Form::Outer, {"*names"}},
      {"NonlocalDecl", Form::Outer, {"*names"}},
      {"FuncDef", Form::Function, {"arguments", "body"}, "name"},
      {"Decorator", Form::Decorated, {"original_decorators", "func"}, "name"},
      {"OverloadedFuncDef", Form::Overloaded, {"items", "impl"}, "name", "is_property"},
      {"ClassDef", Form::Class, {"decorators", "defs", "base_type_exprs"}, "name"},
  };
}

std::vector<Row> pattern_rows() {
  return {
      {"AsPattern", Form::Other, {"pattern", "name"}},
      {"OrPattern", Form::Other, {"patterns"}},
      {"ValuePattern", Form::Other, {"expr"}},
      {"SequencePattern", Form::Other, {"patterns"}},
      {"StarredPattern", Form::Other, {"capture"}},
      {"MappingPattern", Form::Other, {"keys", "values", "rest"}},
      {"ClassPattern", Form::Other, {"class_ref", "positionals", "keyword_values"}},
  };
}

// A row, ready for use.
struct Recipe {
  Form form = Form::Other;
  std::vector<std::pair<Object, bool>> parts;  // each with whether it is spread
  Object name, flag;
};
using Recipes = std::unordered_map<PyObject*, Recipe>;

Object interned(const char* word) {
  return word ? Object::own(PyUnicode_InternFromString(word)) : Object();
}

void prepare(Recipes& recipes, const char* module, const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    Recipe& recipe = recipes[import(module, row.cls).release()];
    recipe = {row.form, {}, interned(row.name), interned(row.flag)};
    for (const char* part : row.parts) {
      recipe.parts.emplace_back(interned(part + (*part == '*')), *part == '*');
    }
  }
}

const Recipe& recipe_for(const Object& tree) {
  static const Recipes* recipes = nullptr;
  static const Recipe* const other = new Recipe;
  if (!recipes) {
    Recipes made;
    prepare(made, "mypy.nodes", node_rows());
    prepare(made, "mypy.patterns", pattern_rows());
    recipes = new Recipes(std::move(made));
  }
  const auto found = recipes->find(reinterpret_cast<PyObject*>(Py_TYPE(tree.get())));
  return found == recipes->end() ? *other : found->second;
}

void read_keyword(Node& node) {
  if (!analysis::among(node.name, {"None", "True", "False"})) return;
  const std::string_view word = spelling(std::exchange(node.name, {}));
  node.form = Form::Literal;
  node.literal = word == "None" ? analysis::Value::none() : analysis::Value::flag(word == "True");
}

}  // namespace

const Node* SyntaxReader::read(const Object& tree) {
  if (is_none(tree)) return nullptr;
  const Node* root = reserve(tree);
  // In the order of the source, which is nearly that in which both trees lie in memory.
  while (!pending_.empty()) {
    Node& node = *pending_.back();
    pending_.pop_back();
    const std::size_t later = pending_.size();
    fill(node, object_of(node.handle));
    std::reverse(pending_.begin() + later, pending_.end());
  }
  return root;
}

const Node* SyntaxReader::reserve(const Object& tree) {
  if (is_none(tree)) return &Node::absent();
  const bool is_shared = is_node<"FuncDef">(tree) || is_node<"ClassDef">(tree);
  if (is_shared && definitions_.contains(tree.get())) return definitions_[tree.get()];
  Node* node = pending_.emplace_back(&nodes_.emplace_back(Node{.handle = tree.get()}, tree).first);
  return is_shared ? definitions_[tree.get()] = node : node;
}

void SyntaxReader::fill(Node& node, const Object& tree) {
  if (PyUnicode_Check(tree.get())) {
    node.form = Form::Word, node.name = name_of(tree);
    return;
  }
  const auto spread = [&](const Object& list) {
    for (const Object& part : items(list)) node.parts.push_back(reserve(part));
  };
  if (PyList_Check(tree.get()) || PyTuple_Check(tree.get())) {
    node.form = Form::Group;
    return spread(tree);
  }
  const Recipe& recipe = recipe_for(tree);
  const auto read = [&](const Object& name) {
    return Object::own(PyObject_GetAttr(tree.get(), name.get()));
  };
  node.form = recipe.form;
  if (recipe.name) node.name = name_of(read(recipe.name));
  if (recipe.flag) node.flag = is_true(read(recipe.flag));
  for (const auto& [part, is_spread] : recipe.parts) {
    is_spread ? spread(read(part)) : node.parts.push_back(reserve(read(part)));
  }
  if (node.form == Form::Variable) {
    read_keyword(node);
  } else if (node.form == Form::Literal) {
    node.literal = is_node<"EllipsisExpr">(tree) ? analysis::Value::ellipsis()
                                                 : literal_of(get<"value">(tree));
  } else if (node.form == Form::Argument) {
    node.name = name_of(get<"name">(get<"variable">(tree)));
    node.passing = passing_of(get<"kind">(tree));
  } else if (node.form == Form::Call) {
    fill_call(node, tree);
  }
}

void SyntaxReader::fill_call(Node& node, const Object& call) {
  const Object special = get<"analyzed">(call);
  if (!is_none(special) && !is_node<"CallExpr">(special)) return fill(node, special);
  node.parts.push_back(reserve(get<"callee">(call)));
  const Object kinds = get<"arg_kinds">(call);
  for (const Object& argument : items(get<"args">(call))) {
    const int position = node.size() - 1;
    const Object kind = item(kinds, position);
    const Node* part = reserve(argument);
    if (kind.get() != imported<"mypy.nodes", "ARG_POS">().get()) {
      const Name keyword = name_of(item(get<"arg_names">(call), position));
      const Node wrapper{Form::Argument, passing_of(kind), false, keyword, argument.get(), {},
                         {part}};
      part = &nodes_.emplace_back(wrapper, argument).first;
    }
    node.parts.push_back(part);
  }
}

}  // namespace tt::python
