#include "expr/members.hpp"

#include <algorithm>
#include <limits>

#include "expr/operators.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/json/json.hpp"
#include "value/storage.hpp"

namespace scriptella::expr {
namespace {

std::int64_t positionNamed(std::string_view name) {
  if (name.empty() || !isDigit(name.front())) return -1;
  constexpr std::uint64_t kLargest = std::numeric_limits<std::int64_t>::max();
  const std::optional<std::uint64_t> number = parseCount(name);
  return number && *number <= kLargest ? static_cast<std::int64_t>(*number) : -1;
}

const Builtin* dateGetterOf(std::string_view member) {
  for (const Builtin& method : methodsOf(Receiver::Date)) {
    if (method.name.size() == member.size() + 3 && memberOfGetter(method.name) == member) return &method;
  }
  return nullptr;
}

const Value* elementAt(const Value& list, std::int64_t position) {
  const auto index = static_cast<std::uint64_t>(position);
  return index < list.size() ? &list.elements()[index] : nullptr;
}

Value copyOrNull(const Value* value) { return value != nullptr ? *value : Value(); }

std::int64_t requireIndex(const Value& index) {
  const std::optional<std::int64_t> position = integerIn(index);
  if (!position) throw Error(describe(index) + " is not a position in a list");
  return *position;
}

}  // namespace

Member::Member(std::string_view name)
    : name_(Value::text(name)), key_(name_.chars()), position_(positionNamed(name)), dateGetter_(dateGetterOf(name)) {}

const Value* Member::numbered(const Value& container) const {
  return container.isList() ? elementAt(container, position_) : container.findKey(Value::integer(position_));
}

Value Member::of(const Value& owner, const TimeZone& zone) const {
  if ((owner.isList() || owner.isText()) && key_.text == "length") return Value::integer(sizeOf(owner));
  if (owner.isContainer()) return copyOrNull(in(owner));
  if (owner.isDate() && dateGetter_ != nullptr) return dateGetter_->call({owner, {}, zone});
  return owner.form() == Form::ErrorText ? errorMember(owner, key_.text) : Value();
}

void Member::assign(const Value& owner, const Value& value) const {
  const bool byNumber = position_ >= 0 && owner.isContainer() && (owner.isList() || numbered(owner) != nullptr);
  assignElement(owner, byNumber ? Value::integer(position_) : name_.borrowed(), value);
}

Value elementOf(const Value& owner, const Value& index, const TimeZone& zone) {
  if (owner.isMap()) return copyOrNull(owner.findKey(index));
  if (owner.isNull() || index.isNull()) return {};
  if (index.isText() && !numberIn(index)) return Member(index.chars()).of(owner, zone);
  if (!owner.isList() || index.kind() == Kind::BigInteger) return {};
  return copyOrNull(elementAt(owner, requireIndex(index)));
}

void assignElement(const Value& owner, const Value& index, const Value& value) {
  detail::Storage::share(value);
  if (owner.isMap()) {
    owner.put(index, value);
  } else if (owner.isList()) {
    owner.set(positionIn(owner, requireIndex(index)), value);
  } else {
    throw Error("only a member of a map or list can be assigned, not one of " + describe(owner));
  }
}

std::size_t positionIn(const Value& list, std::int64_t index, bool orEnd) {
  const auto position = static_cast<std::uint64_t>(index);
  if (position < list.size() || (orEnd && position == list.size())) return position;
  throw Error("position " + std::to_string(index) + " is out of range in a list of " + std::to_string(list.size()));
}

Value errorMember(const Value& error, std::string_view name) {
  if (name == "cause") return error;
  const Value members = parseJson(error.jsonTwin());
  return copyOrNull(members.find(name == "sQLState" ? "sqlState" : name));
}

std::string memberOfGetter(std::string_view method) {
  constexpr std::string_view kPrefix = "get";
  if (!method.starts_with(kPrefix) || method == kPrefix) return {};
  std::string member(method.substr(kPrefix.size()));
  member.front() = lowerAscii(member.front());
  return member;
}

}  // namespace scriptella::expr
