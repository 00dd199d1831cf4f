// Character encodings.
#pragma once

#include <string>
#include <string_view>

namespace scriptella {

class Encoding {
 public:
  // UTF-8.
  Encoding() = default;
  // Throws an Error that quotes an unknown name.
  static Encoding named(std::string_view name);

  [[nodiscard]] bool isUtf8() const noexcept { return name_ == "UTF-8"; }
  [[nodiscard]] const std::string& name() const noexcept { return name_; }

 private:
  std::string name_ = "UTF-8";
};

}  // namespace scriptella
