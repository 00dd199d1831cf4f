// Converts between UTF-8 and another encoding, through iconv. One thread uses a converter at a time.
#pragma once

#include <iconv.h>

#include <memory>
#include <string>
#include <string_view>

#include "value/buffer.hpp"

namespace scriptella {

class Converter {
 public:
  enum class Stop { End, CutCharacter, InvalidCharacter };

  static bool knows(const std::string& encoding);
  // These throw std::system_error for an encoding that it does not know.
  static Converter toUtf8(const std::string& encoding) { return {"UTF-8", encoding.c_str()}; }
  static Converter fromUtf8(const std::string& encoding) { return {encoding.c_str(), "UTF-8"}; }

  // Appends as much of `in` as it can, and removes that from `in`.
  Stop convert(std::string_view& in, Buffer& out);
  // Appends what an encoding with a state still owes, and starts afresh.
  void finish(Buffer& out);

 private:
  struct Close {
    void operator()(iconv_t handle) const noexcept { ::iconv_close(handle); }
  };

  Converter(const char* to, const char* from);

  std::unique_ptr<std::remove_pointer_t<iconv_t>, Close> handle_;
};

}  // namespace scriptella
