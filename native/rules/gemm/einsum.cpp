#include "rules/gemm/einsum.h"

#include <algorithm>

namespace tt::rules {
namespace {

std::string spelling(const Labels& labels) {
  std::string letters;
  for (int64 label : labels)
    letters += label == kEllipsisLabel ? "..." : std::string(1, char(label));
  return letters;
}

[[noreturn]] void fail_at(const std::string& equation, std::size_t at) {
  std::size_t end = at + 1;
  while (end < equation.size() && (equation[end] & 0xc0) == 0x80)
    ++end;  // the rest of a UTF-8 character
  fail(ErrorKind::Value, "unexpected '", equation.substr(at, end - at), "' in the equation '",
       equation,
       "'\n  it takes the letters a-z and A-Z, one '...' to a term, commas, and then one '->'");
}

void check_output(const Labels& output, const int (&uses)[kEllipsisLabel + 1],
                  const std::string& equation) {
  Labels seen;
  for (int64 label : output) {
    require(!seen.contains(label), ErrorKind::Value, "'", spelling({label}),
            "' appears twice in the output of '", equation, "'");
    require(uses[label] > 0 || label == kEllipsisLabel, ErrorKind::Value, "'", spelling({label}),
            "' is in the output of '", equation, "', but in no operand");
    seen.push_back(label);
  }
}

// What the operands say about each label.
class LabelSizes {
 public:
  explicit LabelSizes(const std::vector<Shape>& operands) : operands_(operands) {}

  void add(int operand, const Labels& labels) {
    const Shape& shape = operands_[operand];
    int front = 0;
    while (front < labels.size() && labels[front] != kEllipsisLabel) ++front;
    const bool has_ellipsis = front < labels.size();
    const int letters = labels.size() - has_ellipsis;
    require(
        has_variadic(shape) || (has_ellipsis ? shape.size() >= letters : shape.size() == letters),
        ErrorKind::Shape, "'", spelling(labels), "' stands for ", has_ellipsis ? "at least " : "",
        letters, letters == 1 ? " dim" : " dims", ", but operand ", operand, " has shape ", shape);

    // In the static checker the dims before and after the variadic ones are known, and the others
    // are not.
    int before = 0, after = 0;
    while (before < shape.size() && !shape[before].variadic) ++before;
    while (after < shape.size() && !shape[shape.size() - 1 - after].variadic) ++after;
    for (int i = 0; i < labels.size(); ++i) {
      if (i == front) continue;
      const int from_end = labels.size() - i;
      if (i < front && i < before) {
        bind(labels[i], operand, shape[i]);
      } else if ((i > front || !has_ellipsis) && from_end <= after) {
        bind(labels[i], operand, shape[shape.size() - from_end]);
      } else {
        bind(labels[i], operand, Dim(Size::unknown()));
      }
    }
    if (!has_ellipsis) return;
    const int back = letters - front;
    ellipsis_ = broadcast(ellipsis_, front <= before && back <= after
                                         ? Shape(shape.begin() + front, shape.end() - back)
                                         : Shape::unchecked());
  }

  Shape shape_for(const Labels& labels) const {
    Shape shape;
    for (int64 label : labels) {
      shape = std::move(shape) + (label == kEllipsisLabel ? ellipsis_ : Shape{find(label)->dim});
    }
    return shape;
  }

 private:
  struct LabelSize {
    int64 label;
    Dim dim;      // what all operands agree on
    int operand;  // the last to use the label,
    Size size;    // and with what size
  };

  const LabelSize* find(int64 label) const {
    for (const LabelSize& binding : bindings_) {
      if (binding.label == label) return &binding;
    }
    return nullptr;
  }

  void bind(int64 label, int operand, Dim dim) {
    const LabelSize* found = find(label);
    if (!found) return bindings_.push_back({label, dim, operand, dim.size});
    LabelSize& bound = bindings_[found - bindings_.begin()];
    if (bound.operand == operand) {
      // A diagonal ties only sizes.
      require(!differ(bound.size, dim.size), ErrorKind::Shape, "'", spelling({label}),
              "' is repeated for operand ", operand, " of shape ", operands_[operand],
              ", but sizes ", bound.size, " and ", dim.size, " differ");
      if (dim.name != bound.dim.name) bound.dim.name = {};
      return;
    }
    Dim earlier = bound.dim, later = dim;
    if (earlier.size.is(1)) earlier = Dim(later.size, earlier.name);
    if (later.size.is(1)) later = Dim(earlier.size, later.name);
    const std::optional<Dim> both = unified(earlier, later);
    if (!both) {
      fail(ErrorKind::Shape, "'", spelling({label}), "' is ", bound.dim, " after operand ",
           bound.operand, " of shape ", operands_[bound.operand], ", but ", dim, " in operand ",
           operand, " of shape ", operands_[operand], "\n  ", conflict(earlier, later));
    }
    bound = {label, *both, operand, dim.size};
  }

  const std::vector<Shape>& operands_;
  SmallVector<LabelSize, 8> bindings_;
  Shape ellipsis_;
};

}  // namespace

Equation parsed_equation(const std::string& equation, std::size_t operand_count) {
  require(equation.size() <= kLongestEquation, ErrorKind::Value, "an equation has at most ",
          kLongestEquation, " characters, not ", equation.size());
  Equation parsed{{Labels()}, {}};
  int uses[kEllipsisLabel + 1] = {};
  bool has_arrow = false;
  for (std::size_t at = 0; at < equation.size(); ++at) {
    const char c = equation[at];
    Labels& term = has_arrow ? parsed.output : parsed.operands.back();
    if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')) {
      term.push_back(c);
      uses[int(c)] += !has_arrow;
    } else if (equation.compare(at, 3, "...") == 0 && !term.contains(kEllipsisLabel)) {
      term.push_back(kEllipsisLabel);
      at += 2;
    } else if (c == ',' && !has_arrow) {
      parsed.operands.emplace_back();
    } else if (equation.compare(at, 2, "->") == 0 && !has_arrow) {
      has_arrow = true;
      ++at;
    } else if (c != ' ' && (c < '\t' || c > '\r')) {
      fail_at(equation, at);
    }
  }
  require(parsed.operands.size() == operand_count, ErrorKind::Value, "the equation '", equation,
          "' has ", parsed.operands.size(), parsed.operands.size() == 1 ? " operand" : " operands",
          ", but ", operand_count, operand_count == 1 ? " was given" : " were given");
  if (has_arrow) {
    check_output(parsed.output, uses, equation);
    return parsed;
  }
  parsed.output.push_back(kEllipsisLabel);
  for (int64 label = 'A'; label <= 'z'; ++label) {
    if (uses[label] == 1) parsed.output.push_back(label);
  }
  return parsed;
}

Shape einsum_shape(const std::string& equation, const std::vector<Shape>& operands) {
  const Equation parsed = parsed_equation(equation, operands.size());
  LabelSizes bindings(operands);
  for (std::size_t i = 0; i < operands.size(); ++i) bindings.add(int(i), parsed.operands[i]);
  return bindings.shape_for(parsed.output);
}

void require_no_sum_of_bools(const std::string& equation, const Tensors& operands) {
  const auto is_bool = [](const Tensor& operand) { return operand.type().dtype.must_be(kBool); };
  if (std::ranges::none_of(operands, is_bool)) return;
  const Equation parsed = parsed_equation(equation, std::ranges::count(equation, ',') + 1);
  for (const Labels& labels : parsed.operands) {
    for (int64 label : labels) {
      require(parsed.output.contains(label), ErrorKind::DType, "cannot sum bools over '",
              spelling({label}), "'\n  cast them with .to(tt.int64)");
    }
  }
}

}  // namespace tt::rules
