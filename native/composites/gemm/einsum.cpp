#include "composites/gemm/einsum.h"

#include "composites/operators.h"
#include "generated/gemm/matmul.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/diagonals.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "rules/gemm/einsum.h"

namespace tt::ops {

std::vector<Ints> (*contraction_order)(const std::vector<Ints>&, const Ints&) = nullptr;

namespace {

using rules::Labels;

int index_in(const Labels& labels, int64 label) {
  for (int i = 0; i < labels.size(); ++i) {
    if (labels[i] == label) return i;
  }
  return -1;
}

Labels operator+(Labels front, const Labels& back) {
  front.append(back.begin(), back.end());
  return front;
}

Labels those_in(const Labels& labels, const Labels& others, bool wanted = true) {
  Labels chosen;
  for (int64 label : labels) {
    if (others.contains(label) == wanted) chosen.push_back(label);
  }
  return chosen;
}

Labels those_not_in(const Labels& labels, const Labels& others) {
  return those_in(labels, others, false);
}

// A tensor with a label on each dim.
struct Labelled {
  Tensor tensor;
  Labels labels;

  Ints dims_of(const Labels& some) const {
    Ints dims;
    for (int64 label : some) dims.push_back(index_in(labels, label));
    return dims;
  }
  Ints sizes_of(const Labels& some) const {
    Ints sizes;
    for (int64 dim : dims_of(some)) sizes.push_back(dim < 0 ? 1 : tensor.size(dim));
    return sizes;
  }
  int64 count_of(const Labels& some) const {
    int64 count = 1;
    for (int64 size : sizes_of(some)) count *= size;
    return count;
  }
  Tensor arranged(const Labels& order) const {
    return order == labels ? tensor : permute(tensor, dims_of(order));
  }

  void take_diagonals() {
    for (int i = 1; i < labels.size(); ++i) {
      const int64 label = labels[i];
      const int first = index_in(labels, label);
      if (first == i) continue;
      tensor = diagonal(tensor, 0, first, i);
      labels.erase(i);
      labels.erase(first);
      labels.push_back(label);
      i = 0;
    }
  }
  void sum_all_but(const Labels& needed) {
    const Labels unwanted = those_not_in(labels, needed);
    if (unwanted.empty()) return;
    tensor = sum(tensor, dims_of(unwanted), false, tensor.dtype());
    labels = those_in(labels, needed);
  }
  // A dim of size 1 that broadcasts says nothing about its label.
  void drop_broadcast_dims(const Ints& sizes) {
    for (int i = labels.size() - 1; i >= 0; --i) {
      if (tensor.size(i) == sizes[labels[i]]) continue;
      tensor = squeeze(tensor, Ints{i});
      labels.erase(i);
    }
  }
};

Tensor with_sizes(const Tensor& tensor, const Ints& sizes) {
  return tensor.sizes() == sizes ? tensor : reshape(tensor, sizes);
}

// Sums over the labels that are not `needed`, which come in the order that the caller prefers.
Labelled multiplied(Labelled a, Labelled b, const Labels& needed) {
  a.sum_all_but(needed + b.labels);
  b.sum_all_but(needed + a.labels);
  const Labels summed = those_not_in(a.labels, needed);
  if (summed.empty()) {
    const Labels labels = those_in(needed, a.labels + b.labels);
    const auto spread = [&](const Labelled& term) {
      return with_sizes(term.arranged(those_in(labels, term.labels)), term.sizes_of(labels));
    };
    return {ops::operator*(spread(a), spread(b)), labels};
  }
  const Labels batch = those_in(those_in(needed, a.labels), b.labels);
  Labels rows = those_not_in(a.labels, b.labels), columns = those_not_in(b.labels, a.labels);
  if (!rows.empty() && !columns.empty() &&
      index_in(needed, rows[0]) > index_in(needed, columns[0])) {
    std::swap(a, b);
    std::swap(rows, columns);
  }
  const auto matrices = [&](const Labelled& term, const Labels& down, const Labels& across) {
    return with_sizes(term.arranged(batch + down + across),
                      term.sizes_of(batch) + Ints{term.count_of(down), term.count_of(across)});
  };
  const Tensor product = matmul(matrices(a, rows, summed), matrices(b, summed, columns));
  return {with_sizes(product, a.sizes_of(batch + rows) + b.sizes_of(columns)),
          batch + rows + columns};
}

// The dims that "..." stands for are labelled by their distance from the last of them.
Labels without_ellipsis(const Labels& labels, int64 ellipsis_rank) {
  Labels plain;
  for (int64 label : labels) {
    if (label != rules::kEllipsisLabel) plain.push_back(label);
    for (int64 i = ellipsis_rank; label == rules::kEllipsisLabel && i > 0; --i)
      plain.push_back(label + i);
  }
  return plain;
}

// Numbers the labels from 0, and finds their sizes.
Ints renumber(std::vector<Labelled>& terms, Labels& output) {
  Labels seen;
  Ints sizes;
  for (Labelled& term : terms) {
    for (int dim = 0; dim < term.labels.size(); ++dim) {
      int64& label = term.labels[dim];
      if (!seen.contains(label)) {
        seen.push_back(label);
        sizes.push_back(1);
      }
      label = index_in(seen, label);
      if (term.tensor.size(dim) != 1) sizes[label] = term.tensor.size(dim);
    }
  }
  for (int64& label : output) label = index_in(seen, label);
  return sizes;
}

void contract_in_order(std::vector<Labelled>& terms, const Labels& output, const Ints& sizes) {
  std::vector<Ints> labels;
  for (const Labelled& term : terms) labels.push_back(term.labels);
  labels.push_back(output);
  for (const Ints& step :
       terms.size() > 2 ? contraction_order(labels, sizes) : std::vector<Ints>{{0, 1}}) {
    std::vector<Labelled> taken, left;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      (step.contains(i) ? taken : left).push_back(std::move(terms[i]));
    }
    Labelled product = std::move(taken.back());
    for (taken.pop_back(); !taken.empty();) {
      Labelled next = std::move(taken.back());
      taken.pop_back();
      Labels needed = output;
      for (const std::vector<Labelled>* others : {&taken, &left}) {
        for (const Labelled& term : *others) needed = needed + those_not_in(term.labels, needed);
      }
      product = multiplied(std::move(next), std::move(product), needed);
    }
    terms = std::move(left);
    terms.push_back(std::move(product));
  }
}

}  // namespace

Tensor einsum_of(const std::string& equation, const Tensors& operands) {
  const rules::Equation parsed = rules::parsed_equation(equation, operands.size());
  std::vector<Labelled> terms;
  int64 ellipsis_rank = 0;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Labels& labels = parsed.operands[i];
    const int64 hidden =
        labels.contains(rules::kEllipsisLabel) ? operands[i].rank() + 1 - labels.size() : 0;
    if (hidden > ellipsis_rank) ellipsis_rank = hidden;
    terms.push_back({operands[i], without_ellipsis(labels, hidden)});
  }
  Labels output = without_ellipsis(parsed.output, ellipsis_rank);
  const Ints sizes = renumber(terms, output);
  for (Labelled& term : terms) {
    term.take_diagonals();
    term.drop_broadcast_dims(sizes);
  }
  if (terms.size() > 1) contract_in_order(terms, output, sizes);
  terms[0].sum_all_but(output);
  return permute(terms[0].tensor, terms[0].dims_of(output));
}

Tensor contracted(const Tensor& input, const Tensor& other, const Ints& pairs) {
  Labelled a{input, {}}, b{other, {}};
  for (int dim = 0; dim < input.rank(); ++dim) a.labels.push_back(dim);
  for (int dim = 0; dim < other.rank(); ++dim) b.labels.push_back(input.rank() + dim);
  Ints sizes = input.sizes() + other.sizes();
  Labels summed;
  for (int i = 0, count = pairs.size() / 2; i < count; ++i) {
    const int64 label = rules::position(input.shape(), pairs[i]), partner = pairs[count + i];
    summed.push_back(b.labels[rules::position(other.shape(), partner)] = label);
    if (sizes[label] == 1) sizes[label] = other.size(partner);
  }
  const Labels output = those_not_in(a.labels + b.labels, summed);
  a.drop_broadcast_dims(sizes);
  b.drop_broadcast_dims(sizes);
  return multiplied(std::move(a), std::move(b), output).arranged(output);
}

}  // namespace tt::ops
