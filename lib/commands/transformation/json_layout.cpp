#include "commands/transformation/json_layout.hpp"

#include <algorithm>
#include <map>

#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/json/json.hpp"

namespace scriptella::transformation {
namespace {

constexpr std::ptrdiff_t kDeepestLayout = 1000;

[[noreturn]] void refuse(std::string_view name, const std::string& reason) {
  throw Error("a JSON target cannot have the field " + inQuotes(name) + ": " + reason);
}

std::string keyOf(std::string_view part) {
  Buffer key;
  appendJsonString(key, part);
  key.append(':');
  return key.str();
}

}  // namespace

JsonLayout::JsonLayout(const std::vector<std::string>& names) : members_(1) {
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> byParentAndPart;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::string_view name = names[column];
    if (std::count(name.begin(), name.end(), '.') >= kDeepestLayout) refuse(name, "its depth is over 1000");
    std::size_t parent = 0;
    for (std::size_t start = 0; start <= name.size();) {
      const std::string_view part = name.substr(start, name.find('.', start) - start);
      start += part.size() + 1;
      if (std::all_of(part.begin(), part.end(), isDigit)) refuse(name, "a part of its name is empty or all digits");
      const auto [entry, isNew] = byParentAndPart.try_emplace({parent, part}, members_.size());
      if (isNew) {
        members_[parent].members.push_back(members_.size());
        members_.push_back({keyOf(part), column});
      } else if (const Member& known = members_[entry->second]; start > name.size() || known.members.empty()) {
        const std::string& other = names[known.column];
        refuse(name, other == name ? "it occurs twice" : "it collides with " + inQuotes(other));
      }
      parent = entry->second;
    }
  }
}

void JsonLayout::append(Buffer& out, std::span<const Value> cells) const {
  appendMembers(out, members_.front(), cells);
}

// False if the object is empty.
bool JsonLayout::appendMembers(Buffer& out, const Member& object, std::span<const Value> cells) const {
  bool any = false;
  out.append('{');
  for (const std::size_t index : object.members) {
    const Member& member = members_[index];
    const bool isString = member.members.empty();
    if (isString && cells[member.column].chars().empty()) continue;
    const std::size_t start = out.size();
    if (any) out.append(',');
    out.append(member.key);
    if (isString) appendJsonString(out, cells[member.column].chars());
    if (isString || appendMembers(out, member, cells)) {
      any = true;
    } else {
      out.truncate(start);
    }
  }
  out.append('}');
  return any;
}

}  // namespace scriptella::transformation
