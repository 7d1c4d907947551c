#include "core/dtype.h"

#include <vector>

namespace tt {
namespace {

constexpr const char* kNames[kDTypeCount] = {
    "bool",    "uint8",   "int8",      "int16",      "int32", "int64",  "float16", "bfloat16",
    "float32", "float64", "complex64", "complex128", "qint8", "quint8", "qint32"};

struct Group {
  DTypes members;
  const char* name;
};
constexpr Group kGroups[] = {
    {kInteger, "an integer dtype"}, {kFloating, "a float dtype"}, {kComplex, "a complex dtype"}};

}  // namespace

std::string text(DTypes dtypes) {
  std::vector<const char*> parts;
  for (int i = 0; i < kDTypeCount; ++i) {
    if (!dtypes.may_be(DType(i))) continue;
    parts.push_back(kNames[i]);
    for (const Group& group : kGroups) {
      if (group.members.may_be(DType(i)) && group.members.must_be(dtypes)) {
        parts.back() = group.name;
        dtypes = dtypes - group.members;
      }
    }
  }
  std::string words;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    words += join(i == 0 ? "" : i + 1 == parts.size() ? " or " : ", ", parts[i]);
  }
  return words;
}

void fail_without_kernel(DType dtype) { fail(ErrorKind::DType, "does not support ", dtype); }

}  // namespace tt
