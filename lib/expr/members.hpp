// The members and elements of values: `x.name` and `x[i]`.
#pragma once

#include <cstdint>
#include <string>

#include "expr/builtins.hpp"
#include "scriptella/value.hpp"
#include "value/json/key_tags.hpp"

namespace scriptella::expr {

// What follows a dot, prepared for being read many times.
class Member {
 public:
  explicit Member(std::string_view name);

  // Null if `owner` has no such member. The result never borrows from a container that is counted by reference.
  [[nodiscard]] Value of(const Value& owner, const TimeZone& zone) const;
  // The member where it lies, or null. For maps and lists only; a list's `length` lies nowhere.
  [[nodiscard, gnu::always_inline]] const Value* in(const Value& container) const {
    const Value* const found = container.isMap() ? findInline(container, key_) : nullptr;
    return found != nullptr || position_ < 0 ? found : numbered(container);
  }
  // Throws Error unless `owner` is a map, or a list that has this element.
  void assign(const Value& owner, const Value& value) const;

 private:
  [[nodiscard]] const Value* numbered(const Value& container) const;

  Value name_;  // Its characters stay in place when a Member moves.
  Key key_;
  std::int64_t position_;  // -1 unless the name is a number.
  const Builtin* dateGetter_;
};

// `owner[index]`.
Value elementOf(const Value& owner, const Value& index, const TimeZone& zone);
void assignElement(const Value& owner, const Value& index, const Value& value);

// `index` as a position in `list`. Throws Error unless it is less than the size, or with `orEnd` equal to it.
std::size_t positionIn(const Value& list, std::int64_t index, bool orEnd = false);

// The member of a handler's `error`.
Value errorMember(const Value& error, std::string_view name);
// `message` for `getMessage`; nothing for a name that is no getter's.
std::string memberOfGetter(std::string_view method);

}  // namespace scriptella::expr
