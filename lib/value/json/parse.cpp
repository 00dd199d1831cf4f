// One value from text that need not be padded or checked.
#include <algorithm>

#include "value/errors.hpp"
#include "value/json/json.hpp"
#include "value/json/position.hpp"
#include "value/json/reader.hpp"
#include "value/utf8.hpp"

namespace scriptella {

Value parseJson(std::string_view text, Arena& arena) {
  char* const copy = arena.allocate<char>(text.size() + kJsonPadding);
  std::fill_n(copy + text.copy(copy, text.size()), kJsonPadding, '\0');
  try {
    if (const std::size_t valid = validUtf8Prefix(text); valid < text.size()) {
      throw JsonFault{copy + valid, "the text is not valid UTF-8"};
    }
    JsonReader reader;
    reader.start({copy, text.size()}, arena, {});
    return reader.readAll();
  } catch (const JsonFault& fault) {
    throw Error("invalid JSON at " + TextPosition::after({copy, fault.at}).text() + ": " + fault.cause);
  }
}

Value parseJson(std::string_view text) {
  Arena arena;
  return parseJson(text, arena).owned();
}

}  // namespace scriptella
