#include "rules/shape/rearrange.h"

namespace tt::rules {
namespace {

using Label = std::string_view;
constexpr Label kEllipsis = "...";

// The axes of one dim; none for "1" and "()".
struct Group {
  SmallVector<Label, 3> labels;
  bool bracketed = false;
  bool is_ellipsis() const { return !bracketed && labels.contains(kEllipsis); }
};

struct Side {
  std::vector<Group> groups;
  SmallVector<Label, 8> labels;
};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_part(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c & 0x80;
}

// Undoes the typographic characters that word processors and web pages put in place of plain ones.
std::string in_plain_characters(std::string pattern) {
  constexpr std::pair<Label, Label> kSubstitutes[] = {
      {"\u2026", "..."}, {"\u00a0", " "}, {"\u2192", "->"}};
  for (const auto& [fancy, plain] : kSubstitutes) {
    for (std::size_t at; (at = pattern.find(fancy)) != Label::npos;) {
      pattern.replace(at, fancy.size(), plain);
    }
  }
  return pattern;
}

class RearrangePattern {
 public:
  explicit RearrangePattern(const std::string& written) {
    require(written.size() <= kLongestPattern, ErrorKind::Value, "a pattern has at most ",
            kLongestPattern, " characters");
    text_ = in_plain_characters(written);
    const std::size_t arrow = text_.find("->");
    expect(arrow != Label::npos, "has no '->'");
    left = parse(Label(text_).substr(0, arrow));
    right = parse(Label(text_).substr(arrow + 2));
    for (Label label : left.labels) {
      expect(right.labels.contains(label), "has '", label, "' on the left only");
    }
    for (Label label : right.labels) {
      expect(left.labels.contains(label), "has '", label, "' on the right only");
    }
    for (const Group& group : left.groups) {
      expect(!group.bracketed || !group.labels.contains(kEllipsis),
             "cannot split a dim into '...'");
    }
  }
  RearrangePattern(const RearrangePattern&) = delete;

  template <class... Parts>
  void expect(bool condition, const Parts&... parts) const {
    require(condition, ErrorKind::Value, "the pattern \"", text_, "\" ", parts...);
  }

  Side left, right;

 private:
  Side parse(Label rest) const {
    Side side;
    bool open = false;
    while (!rest.empty()) {
      const char first = rest[0];
      std::size_t length = 1;
      if (first == '(' || first == ')') {
        expect(open == (first == ')'), "has nested or unbalanced brackets");
        open = !open;
        if (open) side.groups.push_back({.bracketed = true});
      } else if (rest.starts_with(kEllipsis) || is_word_part(first)) {
        if (first == '.') length = kEllipsis.size();
        while (first != '.' && length < rest.size() && is_word_part(rest[length])) ++length;
        if (!open) side.groups.emplace_back();
        add(side, rest.substr(0, length));
      } else {
        expect(Label(" \t\r\n").find(first) != Label::npos, "has a stray '", rest.substr(0, 1),
               "'");
      }
      rest.remove_prefix(length);
    }
    expect(!open, "has nested or unbalanced brackets");
    return side;
  }

  void add(Side& side, Label label) const {
    if (label == "1") return;
    expect(!is_digit(label[0]) && label != "_", "has '", label,
           "' for an axis; name it, and give its size as a keyword");
    expect(!side.labels.contains(label), "has '", label, "' twice on one side");
    side.labels.push_back(label);
    side.groups.back().labels.push_back(label);
  }

  std::string text_;
};

std::optional<Size> length_of(Label label, const Shape& lengths) {
  for (const Dim& length : lengths) {
    if (text(length.name) == label) return length.size;
  }
  return std::nullopt;
}

// The axes that `group` makes of `dim`.
Shape split(const RearrangePattern& pattern, const Group& group, const Dim& dim,
            const Shape& lengths, const Shape& input) {
  Shape axes;
  Size given = 1;
  int gap = -1;
  for (Label label : group.labels) {
    const std::optional<Size> length = length_of(label, lengths);
    if (!length) {
      pattern.expect(gap < 0, "needs the size of '", label, "' or '",
                     group.labels[gap < 0 ? 0 : gap], "' as a keyword");
      gap = axes.size();
    }
    axes.emplace_back(length.value_or(1));
    given = given * axes.back().size;
  }
  if (group.labels.size() == 1 && gap == 0) return {dim};
  const Size size = numel_of({dim});
  if (gap >= 0) axes[gap].size = size / given;
  const bool decided = gap < 0 || (size.known() && given.known());
  if (decided && differ(numel_of(axes), size)) {
    std::string labels;
    for (Label label : group.labels) labels += join(labels.empty() ? "" : " ", label);
    fail(ErrorKind::Shape, "in shape ", input, ", '(", labels, ")' stands for a size of ", size,
         gap < 0 ? ", which is not " : ", which is no multiple of ", given);
  }
  if (group.labels.size() == 1) axes[0].name = dim.name;
  return axes;
}

}  // namespace

Rearrangement rearrangement(const Shape& given, const std::string& written, const Shape& lengths) {
  const RearrangePattern pattern(written);
  for (const Dim& length : lengths) {
    pattern.expect(pattern.left.labels.contains(text(length.name)), "has no axis '", length.name,
                   "'");
    require(!below(length.size, 0), ErrorKind::Shape, "the size of '", length.name,
            "' is negative");
  }
  const bool has_ellipsis = pattern.left.labels.contains(kEllipsis);
  const int fixed = pattern.left.groups.size() - has_ellipsis;
  require(has_variadic(given) || (has_ellipsis ? given.size() >= fixed : given.size() == fixed),
          ErrorKind::Shape, "the pattern \"", written, "\" takes ", has_ellipsis ? "at least " : "",
          fixed, " dims, but the shape is ", given);
  const Shape input = has_ellipsis ? given : with_rank(given, fixed, "tensor");
  if (input.size() < fixed) throw Undecidable();

  Rearrangement plan;
  SmallVector<Label, 8> labels;  // of each axis
  int next = 0;
  for (const Group& group : pattern.left.groups) {
    if (group.is_ellipsis()) {
      for (int i = fixed; i < input.size(); ++i) plan.axes.push_back(input[next++]);
      labels.resize(plan.axes.size(), kEllipsis);
      continue;
    }
    if (input[next].variadic) throw Undecidable();
    plan.axes = plan.axes + split(pattern, group, input[next++], lengths, input);
    labels.append(group.labels.begin(), group.labels.end());
  }
  for (const Group& group : pattern.right.groups) {
    Shape merged;
    for (Label label : group.labels) {
      for (int i = 0; i < labels.size(); ++i) {
        if (labels[i] != label) continue;
        plan.order.push_back(i);
        merged.push_back(plan.axes[i]);
      }
    }
    const bool as_they_are = group.is_ellipsis() || (merged.size() == 1 && !merged[0].variadic);
    plan.result = plan.result + (as_they_are ? merged : Shape{Dim(numel_of(merged))});
  }
  return plan;
}

}  // namespace tt::rules
