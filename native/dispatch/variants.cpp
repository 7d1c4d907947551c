#include "dispatch/variants.h"

#include <algorithm>

#include "core/components.h"

namespace tt {
namespace {

Answer both(Answer a, Answer b) {
  if (a == Answer::No || b == Answer::No) return Answer::No;
  return a == b ? a : Answer::Unknown;
}

template <class Enum>
Answer is_among(Property<Enum> property, Property<Enum> wanted) {
  if (!property.may_be(wanted)) return Answer::No;
  return property.must_be(wanted) ? Answer::Yes : Answer::Unknown;
}

Answer fits(const TensorType& type, char letter) {
  if (letter == 'n' || letter == '0') return Answer::No;
  if (letter == 's') return is_among<Layout>(type.layout, Layout::Sparse);
  return both(is_among<Layout>(type.layout, Layout::Dense),
              is_among(type.dtype, letter == 'q' ? kQuantized : kAll));
}

// Of the others, only the shape, or the dtype and device, are read.
bool is_read(ParameterKind kind) { return kind <= ParameterKind::Tensors; }

// `takes` is null for the plain operation.
Answer fits(const Operation& operation, const Arguments& arguments, const char* takes) {
  Answer answer = Answer::Yes;
  for (int i = 0; i < arguments.size(); ++i) {
    const char letter = takes ? takes[i] : '.';
    const Value& value = arguments[i];
    for (const Tensor& tensor : tensors_in(operation.parameters[i].kind, value)) {
      answer = both(answer, fits(tensor.type(), letter));
    }
    if (letter == '.' || value.is_tensor()) continue;
    const bool as_wanted = letter == '0' ? value.is_none() : letter == 'n' && value.is_scalar();
    if (!as_wanted) answer = both(answer, value.is_unknown() ? Answer::Unknown : Answer::No);
  }
  return answer;
}

// In the order of their declarations.
std::span<const Variant* const> variants_of(const Operation& operation) {
  const auto operation_of = [](const Variant* variant) { return variant->operation; };
  static const auto& sorted = *[&] {
    auto* all = new std::vector<const Variant*>;
    for (const Variant& variant : all_variants()) all->push_back(&variant);
    std::ranges::stable_sort(*all, {}, operation_of);
    return all;
  }();
  const auto [first, last] = std::ranges::equal_range(sorted, &operation, {}, operation_of);
  return {first, last};
}

bool takes_any(const Variant& variant, const char* letters) {
  return std::string_view(variant.takes).find_first_of(letters) != std::string_view::npos;
}

const char* word_for(char letter) {
  return letter == 's' ? "sparse" : letter == 'n' ? "number" : "dense";
}

char letter_of(const Value& value) {
  return value.is_scalar() ? 'n' : value.is_tensor() && is_sparse(value.tensor()) ? 's' : 'd';
}

// "(sparse, dense)", for the tensors and operands that are given.
std::string layouts_text(const Operation& operation, const Arguments& arguments,
                         const char* takes) {
  std::vector<const char*> words;
  for (int i = 0; i < arguments.size(); ++i) {
    if (!is_read(operation.parameters[i].kind) || arguments[i].is_none()) continue;
    words.push_back(word_for(takes ? takes[i] : letter_of(arguments[i])));
  }
  return words.size() == 1 ? words[0] : tuple_text(words);
}

[[noreturn]] void refuse(const Operation& operation, const Arguments& arguments) {
  bool sparse = false;
  for (int i = 0; i < arguments.size(); ++i) {
    for (const Tensor& tensor : tensors_in(operation.parameters[i].kind, arguments[i])) {
      require(!is_quantized(tensor), ErrorKind::DType, "does not support ", tensor.type().dtype,
              "\n  use dequantize() or int_repr() first");
      sparse |= is_sparse(tensor);
    }
  }
  const std::string given = layouts_text(operation, arguments, nullptr);
  std::string taken;
  bool given_is_taken = false;
  for (const Variant* each : variants_of(operation)) {
    const Variant& variant = *each;
    require(operation.dtypes.may_be(kAll), ErrorKind::DType,
            "takes a quantized tensor\n  make one with tt.quantize_per_tensor");
    if (takes_any(variant, "q")) continue;
    const std::string layouts = layouts_text(operation, arguments, variant.takes);
    given_is_taken |= layouts == given;
    if (taken.find(layouts) == std::string::npos)
      taken += join(taken.empty() ? "" : " or ", layouts);
  }
  require(!given_is_taken, ErrorKind::Layout, "cannot give the layout that is asked for");
  const char* advice = sparse           ? "\n  convert with to_dense(), if it fits in memory"
                       : !operation.run ? "\n  convert with to_sparse()"
                                        : "";
  require(!taken.empty(), ErrorKind::Layout, "does not support the sparse layout", advice);
  fail(ErrorKind::Layout, "takes ", operation.run ? "dense tensors, or " : "", taken, ", not ",
       given, advice);
}

}  // namespace

Tensors tensors_in(ParameterKind kind, const Value& value) {
  if (!is_read(kind) || value.is_none() || value.is_unknown() || value.is_scalar()) return {};
  return value.is_tensor() ? Tensors{value.tensor()} : value.unbox<Tensors>();
}

VariantChoice choose_variant(const Operation& operation, const Arguments& arguments,
                             Property<Layout> shared, Property<Layout> asked) {
  const bool may_be_plain = operation.run && asked.may_be(Layout::Dense) &&
                            fits(operation, arguments, nullptr) != Answer::No;
  VariantChoice choice{nullptr, Property<Layout>::of_mask(0)};
  int candidates = 0;
  for (const Variant* each : variants_of(operation)) {
    const Variant& variant = *each;
    if (!asked.may_be(variant.gives)) continue;
    // One that takes only plain tensors is for `layout=`, which `shared` has accounted for.
    if (may_be_plain && !takes_any(variant, "sq")) continue;
    const Answer answer = fits(operation, arguments, variant.takes);
    if (answer == Answer::No) continue;
    choice.variant = ++candidates == 1 && !may_be_plain ? &variant : nullptr;
    choice.layout = choice.layout | variant.gives;
    choice.may_be_quantized |= takes_any(variant, "q");
    if (answer == Answer::Yes) break;
  }
  if (may_be_plain) {
    choice.layout = candidates ? choice.layout | Layout::Dense : shared;
    choice.layout.variable = shared.variable;
  } else if (candidates == 0) {
    refuse(operation, arguments);
  }
  return choice;
}

}  // namespace tt
