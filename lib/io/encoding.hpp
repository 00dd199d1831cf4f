// Character encodings. Inside the library all text is UTF-8; Input and Output convert at the edge.
// An Encoding is a cheap value, and any number of threads may use one at once.
#pragma once

#include <memory>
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

  // Whether it has every character, so that nothing need be checked before writing.
  [[nodiscard]] bool isUnicode() const noexcept { return repertoire_ == nullptr; }
  [[nodiscard]] bool has(char32_t codePoint) const;
  // Throws an Error that names `encoding` and the character, if `utf8` holds one that this encoding lacks.
  void checkWritable(std::string_view utf8) const {
    if (!isUnicode()) checkCharacters(utf8);
  }

  // The cause to give when what an Input delivered is not valid UTF-8. It names the `encoding` property.
  [[nodiscard]] std::string invalidBytesMessage() const;

 private:
  struct Repertoire;
  void checkCharacters(std::string_view utf8) const;

  std::string name_ = "UTF-8";
  std::shared_ptr<Repertoire> repertoire_;
};

}  // namespace scriptella
