// Byte-order marks, and conversion that keeps invalid bytes for the reader to find.
#include "io/decoding.hpp"

#include <algorithm>
#include <array>

#include "io/converter.hpp"

namespace scriptella {
namespace {

using namespace std::string_view_literals;

// An invalid byte becomes this, and then its two halves as continuation bytes.
constexpr char kInvalidByte = '\xFF';
constexpr std::size_t kInvalidByteLength = 3;

// How a file may start: with the mark of an encoding, or as something that is no text at all.
struct Signature {
  std::string_view bytes;
  std::string_view encoding;
  std::string_view otherwise{};
};

constexpr std::array<Signature, 8> kSignatures{{
    {"\xEF\xBB\xBF", "UTF-8"},
    {"\xFF\xFE\0\0"sv, "UTF-32LE"},
    {"\0\0\xFE\xFF"sv, "UTF-32BE"},
    {"\xFF\xFE", "UTF-16LE"},
    {"\xFE\xFF", "UTF-16BE"},
    {"\x1F\x8B\x08", {}, "gzip data, which is read only from a file whose name ends in .gz"},
    {"\x28\xB5\x2F\xFD", {}, "zstd data, which is read only from a file whose name ends in .zst"},
    {"PK\x03\x04", {}, "a zip archive or a workbook, which must be unpacked or saved as text first"},
}};

// Reads no further than it must, since a pipe may have no more to give for now.
std::string readStart(ByteSource& source, Waiter& waiter) {
  std::string start;
  const auto mayBecome = [&](const Signature& signature) {
    return signature.bytes.size() > start.size() && signature.bytes.starts_with(start);
  };
  for (char byte = 0; std::any_of(kSignatures.begin(), kSignatures.end(), mayBecome); start += byte) {
    if (source.read(&byte, 1, waiter) == 0) break;
  }
  return start;
}

DamagedInput mismatch(const Signature& signature, const Encoding& encoding) {
  const std::string start = "line 1, column 1: the encoding is " + encoding.name() + ", but this ";
  if (signature.encoding.empty()) return DamagedInput(start + "is " + std::string(signature.otherwise));
  return DamagedInput(start + "starts with the byte-order mark of another; set encoding=" +
                      std::string(signature.encoding.substr(0, "UTF-16"sv.size())));
}

class Transcoder final : public ByteSource {
 public:
  Transcoder(std::unique_ptr<ByteSource> source, const std::string& encoding)
      : source_(std::move(source)),
        converter_(Converter::toUtf8(encoding)),
        unitBytes_(encoding.starts_with("UTF-32")   ? 4
                   : encoding.starts_with("UTF-16") ? 2
                                                    : 1) {}

  std::size_t read(char* into, std::size_t most, Waiter& waiter) override {
    while (unread_.empty() && !ended_) convertMore(waiter);
    return takeFront(unread_, into, most);
  }
  bool isReady(int millis) override { return !unread_.empty() || source_->isReady(millis); }

 private:
  void convertMore(Waiter& waiter) {
    ended_ = source_->readInto(bytes_, kReadBytes, waiter) == 0;
    text_.clear();
    std::string_view rest = bytes_.view();
    for (;;) {
      const Converter::Stop stop = converter_.convert(rest, text_);
      if (stop == Converter::Stop::End || (stop == Converter::Stop::CutCharacter && !ended_)) break;
      const std::string_view unit = rest.substr(0, unitBytes_);
      for (const char byte : unit) appendInvalid(static_cast<unsigned char>(byte));
      rest.remove_prefix(unit.size());
    }
    if (ended_) converter_.finish(text_);
    std::memmove(bytes_.data(), rest.data(), rest.size());
    bytes_.truncate(rest.size());
    unread_ = text_.view();
  }

  void appendInvalid(unsigned byte) {
    text_.append(kInvalidByte);
    text_.append(static_cast<char>(0x80 | (byte >> 4)));
    text_.append(static_cast<char>(0x80 | (byte & 0x0F)));
  }

  const std::unique_ptr<ByteSource> source_;
  Converter converter_;
  const std::size_t unitBytes_;
  Buffer bytes_, text_;
  std::string_view unread_;
  bool ended_ = false;
};

}  // namespace

std::string withByteOrder(const Encoding& encoding) {
  const std::string& name = encoding.name();
  return name == "UTF-16" || name == "UTF-32" ? name + "BE" : name;
}

Decoding decode(std::unique_ptr<ByteSource> bytes, const Encoding& encoding, Waiter& waiter) {
  std::string start = readStart(*bytes, waiter);
  std::string name = withByteOrder(encoding);
  const auto* const found = std::find_if(kSignatures.begin(), kSignatures.end(), [&](const Signature& signature) {
    return start.starts_with(signature.bytes);
  });
  if (found != kSignatures.end()) {
    if (!found->encoding.starts_with(encoding.name())) throw mismatch(*found, encoding);
    name = found->encoding;
    start.erase(0, found->bytes.size());
  }
  std::unique_ptr<ByteSource> text = prefixed(std::move(start), std::move(bytes));
  if (!encoding.isUtf8()) text = std::make_unique<Transcoder>(std::move(text), name);
  return {std::move(text), name};
}

std::string undecode(std::string_view text, const std::string& encoding) {
  if (encoding == "UTF-8") return std::string(text);
  Converter converter = Converter::fromUtf8(encoding);
  Buffer bytes;
  while (converter.convert(text, bytes) != Converter::Stop::End && text.size() >= kInvalidByteLength) {
    bytes.append(static_cast<char>(((text[1] & 0x0F) << 4) | (text[2] & 0x0F)));
    text.remove_prefix(kInvalidByteLength);
  }
  converter.finish(bytes);
  return bytes.str();
}

}  // namespace scriptella
