// A text or CSV connection's `null_string` and `format.` properties. Any number of threads may use them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "driver/format/conversion.hpp"
#include "scriptella/driver.hpp"

namespace scriptella {

// How one variable is read and written.
struct Format {
  // Whether `parse` gives every text back as it is.
  [[nodiscard]] bool readsPlainly() const noexcept { return !trim && !nullString && !conversion; }
  // Whether `append` writes just the text of every value that is not null.
  [[nodiscard]] bool writesPlainly() const noexcept { return !trim && width == 0 && !conversion; }

  // The result may borrow `text`. Throws Error for text that does not fit the type.
  [[nodiscard]] Value parse(std::string_view text, const TimeZone& zone) const;
  // Converts, trims and pads. A string is never converted.
  void append(Buffer& out, const Value& value, const TimeZone& zone) const;

  std::shared_ptr<const Conversion> conversion;
  std::optional<std::string> nullString;
  bool trim = false;
  std::size_t width = 0;
  bool padsLeft = false;
  std::string padding = " ";
};

class Formats {
 public:
  // Throws an Error that names a property that cannot be honoured, and warns of one that it does not know.
  explicit Formats(const ConnectionConfig& config);

  [[nodiscard]] const Format& defaults() const noexcept { return defaults_; }
  // The name's own format, in any ASCII case, or the defaults.
  [[nodiscard]] const Format& of(std::string_view name) const;
  // By name in lower case.
  [[nodiscard]] const std::map<std::string, Format>& named() const noexcept { return named_; }

 private:
  Format defaults_;
  std::map<std::string, Format> named_;
};

}  // namespace scriptella
