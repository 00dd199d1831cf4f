// The methods and functions of the expression language, as tables.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "scriptella/value.hpp"
#include "value/datetime.hpp"

namespace scriptella {
class DatePattern;
class Regex;
}  // namespace scriptella

namespace scriptella::expr {

// One call, whose arguments have been checked against the signature and converted.
struct Invocation {
  [[nodiscard]] bool has(std::size_t index) const noexcept { return index < arguments.size(); }
  [[nodiscard]] const Value& operator[](std::size_t index) const noexcept { return arguments[index]; }
  [[nodiscard]] std::string_view text(std::size_t index) const noexcept { return arguments[index].chars(); }
  [[nodiscard]] std::int64_t integer(std::size_t index, std::int64_t ifAbsent = 0) const noexcept {
    return has(index) ? arguments[index].asInteger() : ifAbsent;
  }

  const Value& self;  // Null for a function.
  std::span<const Value> arguments;
  const TimeZone& zone;
  const Regex* regex = nullptr;
  const DatePattern* datePattern = nullptr;
};

struct Builtin {
  enum class Effect : std::uint8_t { None, ChangesReceiver, CollectsItems, ReadsClock };

  std::string_view name;
  // A letter for each argument; those after `|` may be left out.
  //   v any value       x any but null     s string       i integer      n number
  //   r regex           p date pattern     d date         l list         m map
  //   S string or null
  std::string_view signature;
  // The result may borrow from whatever the receiver and the arguments borrow from. Throws Error with just the cause.
  Value (*call)(const Invocation&);
  Effect effect = Effect::None;
};

constexpr std::size_t kMostArguments = 3;

enum class Receiver : std::uint8_t { String, Number, Boolean, List, Map, Date, Any };
constexpr std::size_t kReceiverCount = static_cast<std::size_t>(Receiver::Any) + 1;

// A name may occur more than once, with different numbers of arguments. Those of Receiver::Any hold for all.
std::span<const Builtin> methodsOf(Receiver receiver);
std::span<const Builtin> stringMethods();
std::span<const Builtin> listMethods();
std::span<const Builtin> mapMethods();

// Named `ns:f`.
std::span<const Builtin> builtInFunctions();
// What `new` makes, named by class.
std::span<const Builtin> constructors();

template <typename Number>
Value integerValue(Number number) {
  return Value::integer(static_cast<std::int64_t>(number));
}

}  // namespace scriptella::expr
