#include "core/name.h"

#include <deque>
#include <unordered_map>

#include "core/size.h"

namespace tt {
namespace {

struct NameTable {
  std::deque<std::string> spellings{"None", "..."};
  std::unordered_map<std::string_view, std::uint32_t> ids{{"...", kEllipsisName.id}};
};

NameTable& table() {
  static NameTable& names = *new NameTable;
  return names;
}

}  // namespace

Name Name::intern(std::string_view spelling) {
  NameTable& names = table();
  if (auto found = names.ids.find(spelling); found != names.ids.end()) return {found->second};
  const auto id = static_cast<std::uint32_t>(names.spellings.size());
  names.ids.emplace(names.spellings.emplace_back(spelling), id);
  return {id};
}

std::string_view spelling(Name name) { return table().spellings[name.id]; }
std::string text(Name name) { return std::string(spelling(name)); }
std::string text(const Names& names) { return tuple_text(names); }

}  // namespace tt
