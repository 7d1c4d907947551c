#include "rules/attention/attention.h"

namespace tt::rules {
namespace {

// Keys or values as they would be with each head repeated for its group of queries.
Shape with_heads_of(const Shape& query, Shape shared, const char* what) {
  require_least_rank(query, 3, "query");
  require_least_rank(shared, 3, what);
  const Dim heads = dim_at(query, -3);
  const Size fewer = dim_at(shared, -3).size;
  require(!heads.size.known() || !fewer.known() || heads.size.is(fewer.word()) ||
              (fewer.word() > 0 && heads.size.word() % fewer.word() == 0),
          ErrorKind::Shape, "the heads at axis -3 of the query ", query,
          " must be a multiple of those of the ", what, " ", shared);
  shared[position(shared, -3)] = heads;
  return shared;
}

}  // namespace

Shape attended(const Shape& query, const Shape& key, const Shape& value, const Shape* mask,
               bool enable_gqa) {
  require_least_rank(query, 2, "query");
  require_least_rank(key, 2, "key");
  require_least_rank(value, 2, "value");
  matched(query, -1, key, -1);
  const Dim keys = matched(key, -2, value, -2), queries = dim_at(query, -2);
  const Shape scores =
      broadcast_batches(query, 2, enable_gqa ? with_heads_of(query, key, "key") : key, 2) +
      Shape{queries, keys};
  if (mask) broadcast_into(scores, *mask);
  return broadcast_batches(scores, 2, enable_gqa ? with_heads_of(query, value, "value") : value,
                           2) +
         Shape{queries, dim_at(value, -1)};
}

DTypes attended_dtype(DTypes dtype, DTypes mask) {
  require(mask.may_be(kBool | DType::Float32 | dtype), ErrorKind::DType, "'attn_mask' is ", mask,
          ", but must be bool, float32 or the query's ", dtype);
  return dtype;
}

void require_dropout_rate(double dropout_p) {
  require(dropout_p >= 0 && dropout_p <= 1, ErrorKind::Value,
          "'dropout_p' must be from 0 to 1, not ", dropout_p);
}

}  // namespace tt::rules
