// The names of encodings, and which characters each has.
#include "io/encoding.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>

#include "io/converter.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

constexpr std::array<std::string_view, 7> kUnicodeNames{"UTF-8",  "UTF-16",   "UTF-16LE", "UTF-16BE",
                                                        "UTF-32", "UTF-32LE", "UTF-32BE"};

std::string withoutDashes(std::string_view name) {
  std::string bare(name);
  std::erase_if(bare, [](char c) { return c == '-' || c == '_'; });
  return bare;
}

// iconv gives other characters, and an empty name, meanings of its own.
bool isPlainName(std::string_view name) {
  return !name.empty() && std::all_of(name.begin(), name.end(), [](char c) { return isNameChar(c) || c == '-'; });
}

// Some encodings write a look-alike for a character that they lack, so only reading it back tells.
bool survives(char32_t codePoint, const std::string& encoding) {
  const auto converted = [](Converter converter, std::string_view in) {
    Buffer out;
    converter.convert(in, out);
    converter.finish(out);
    return out;
  };
  Buffer character;
  appendCodePoint(character, codePoint);
  const Buffer encoded = converted(Converter::fromUtf8(encoding), character.view());
  return converted(Converter::toUtf8(encoding), encoded.view()).view() == character.view();
}

}  // namespace

// What is known so far of the Basic Multilingual Plane.
struct Encoding::Repertoire {
  enum class Answer : std::uint8_t { Unknown, Has, Lacks };
  std::array<std::atomic<Answer>, 0x10000> answers{};
};

Encoding Encoding::named(std::string_view name) {
  Encoding encoding;
  encoding.name_ = trimmed(name);
  for (const std::string_view unicode : kUnicodeNames) {
    if (equalsIgnoringCase(withoutDashes(encoding.name_), withoutDashes(unicode))) {
      encoding.name_ = unicode;
      return encoding;
    }
  }
  if (!Converter::knows(encoding.name_)) std::replace(encoding.name_.begin(), encoding.name_.end(), '_', '-');
  if (!isPlainName(encoding.name_) || !Converter::knows(encoding.name_)) {
    throw Error("unknown encoding " + inQuotes(name));
  }
  encoding.repertoire_ = std::make_shared<Repertoire>();
  return encoding;
}

bool Encoding::has(char32_t codePoint) const {
  using Answer = Repertoire::Answer;
  if (isUnicode()) return true;
  if (codePoint >= repertoire_->answers.size()) return survives(codePoint, name_);
  std::atomic<Answer>& known = repertoire_->answers[codePoint];
  if (known.load(std::memory_order_relaxed) == Answer::Unknown) {
    known.store(survives(codePoint, name_) ? Answer::Has : Answer::Lacks, std::memory_order_relaxed);
  }
  return known.load(std::memory_order_relaxed) == Answer::Has;
}

void Encoding::checkCharacters(std::string_view utf8) const {
  while (!utf8.empty()) {
    if (static_cast<unsigned char>(utf8.front()) < 0x80) {
      utf8.remove_prefix(1);
      continue;
    }
    utf8proc_int32_t codePoint = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(utf8.data()),
                                                     static_cast<utf8proc_ssize_t>(utf8.size()), &codePoint);
    if (length <= 0) throw Error(Encoding().invalidBytesMessage());
    if (!has(static_cast<char32_t>(codePoint))) {
      std::array<char, 16> number{};
      std::snprintf(number.data(), number.size(), "U+%04X", static_cast<unsigned>(codePoint));
      throw Error("the encoding " + name_ + " has no " + inQuotes(utf8.substr(0, static_cast<std::size_t>(length))) +
                  " (" + number.data() + "); set the property 'encoding' to one that has, such as UTF-8");
    }
    utf8.remove_prefix(static_cast<std::size_t>(length));
  }
}

std::string Encoding::invalidBytesMessage() const {
  return "bytes that are not valid " + name_ + "; set 'encoding' to the file's own, such as " +
         (isUtf8() ? "windows-1252" : "UTF-8");
}

}  // namespace scriptella
