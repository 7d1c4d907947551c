#include "rules/loss/ctc.h"

namespace tt::rules {
namespace {

void require_lengths(const Shape& lengths, const Dim& batch, const char* what) {
  require(!differ(numel_of(lengths), numel_of({batch})), ErrorKind::Shape, "'", what,
          "' must hold a length for each of the ", batch.size, " sequences, but holds ",
          numel_of(lengths));
}

}  // namespace

Shape ctc_samples(const Shape& log_probs, const Shape& targets, const Shape& input_lengths,
                  const Shape& target_lengths) {
  const int rank = rank_of(log_probs);
  require(rank == 2 || rank == 3, ErrorKind::Shape,
          "'log_probs' must be (time, batch, classes) or (time, classes), but has shape ",
          log_probs);
  Dim batch = rank == 3 ? log_probs[1] : Dim(1);
  if (!has_variadic(targets)) {
    require(targets.size() == 1 || targets.size() == 2, ErrorKind::Shape,
            "'targets' must be (batch, longest) or all targets in a row, but has shape ", targets);
    if (targets.size() == 2) {
      batch = rank == 3 ? matched(log_probs, 1, targets, 0) : matched({batch}, 0, targets, 0);
    }
  }
  require_lengths(input_lengths, batch, "input_lengths");
  require_lengths(target_lengths, batch, "target_lengths");
  return rank == 3 ? Shape{batch} : Shape();
}

void require_blank(const Shape& log_probs, Size blank) {
  const Size classes = dim_at(log_probs, -1).size;
  require(!below(blank, 0) && !below(classes - 1, blank), ErrorKind::Shape, "'blank' is ", blank,
          ", but there are ", classes, " classes");
}

}  // namespace tt::rules
