#include "core/dtype.h"

#include <vector>

namespace tt {
namespace {

struct DTypeGroup {
  DTypes members;
  const char* name;
};
constexpr DTypeGroup kGroups[] = {
    {kInteger, "an integer dtype"}, {kFloating, "a float dtype"}, {kComplex, "a complex dtype"}};

}  // namespace

std::string text(DTypes dtypes) {
  std::vector<const char*> parts;
  for (int i = 0; i < kDTypeCount; ++i) {
    if (!dtypes.may_be(DType(i))) continue;
    parts.push_back(kDTypeNames[i]);
    for (const DTypeGroup& group : kGroups) {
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
