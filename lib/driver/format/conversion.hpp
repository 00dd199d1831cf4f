// The `type` of a format, with its pattern and locale: how a value becomes text, and text a value.
// Any number of threads may use one.
#pragma once

#include <memory>
#include <string_view>

#include "driver/format/locale.hpp"
#include "scriptella/value.hpp"
#include "value/buffer.hpp"
#include "value/datetime.hpp"

namespace scriptella {

class Conversion {
 public:
  // An empty `pattern` is the type's default. Throws Error for an unknown type, and for a pattern that is invalid or
  // that the locale cannot serve.
  static std::unique_ptr<const Conversion> make(std::string_view type, std::string_view pattern, const Locale& locale);
  virtual ~Conversion() = default;

  // Throws Error for a value of the wrong kind.
  virtual void format(Buffer& out, const Value& value, const TimeZone& zone) const = 0;
  // The result borrows nothing. Throws an Error that quotes text that does not fit as a whole.
  [[nodiscard]] virtual Value parse(std::string_view text, const TimeZone& zone) const = 0;
};

}  // namespace scriptella
