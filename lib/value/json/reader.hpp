// The one JSON reader: strict RFC 8259 text to values in an arena, in one pass.
//
// Values borrow from the text wherever they can. Numbers keep their spelling, and strings and containers that the
// writer would spell just as they stand are marked so (Form::Unescaped, Value::sourceJson).
// The text must be padded (tokens.hpp). The reader does not check that it is UTF-8: do that for all of it at once.
// One thread uses a reader at a time.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "scriptella/value.hpp"
#include "value/arena.hpp"
#include "value/buffer.hpp"
#include "value/json/tokens.hpp"

namespace scriptella {

struct JsonLimits {
  std::size_t maxStringSize = std::size_t{64} << 20;
  std::size_t maxRecordSize = std::size_t{256} << 20;
};

[[noreturn]] void throwRecordTooLarge(const char* record, const JsonLimits& limits);
inline void checkRecordSize(std::string_view record, const JsonLimits& limits) {
  if (record.size() > limits.maxRecordSize) throwRecordTooLarge(record.data(), limits);
}

class JsonReader {
 public:
  struct Options {
    JsonLimits limits;
    unsigned depth = 0;    // Arrays and objects that are open around the values.
    bool oneLine = false;  // A line feed is not white space.
  };

  // Sets what the following calls read. The values last as long as `text` and `arena`.
  void start(std::string_view text, Arena& arena, const Options& options) noexcept;

  // Reads the value that starts at `at`, and moves `at` behind it. Throws JsonFault.
  Value read(const char*& at);
  // Reads all the text as one value with white space around it.
  Value readAll();
  [[nodiscard]] const char* skipSpace(const char* at) noexcept {
    return static_cast<unsigned char>(*at) > ' ' ? at : skipSomeSpace(at);
  }

 private:
  const char* skipSomeSpace(const char* at) noexcept;
  const char* readValue(const char* at);
  const char* readObject(const char* at);
  const char* readArray(const char* at);
  const char* readKey(const char* at, std::size_t first, std::uint64_t& fingerprints);
  // `close` is the end of the plain text behind the quote at `at`.
  const char* finishString(const char* at, const char* close);
  const char* readUnusualString(const char* quote, const char* at);
  const char* readNumber(const char* at);
  const char* readUnusualNumber(const char* at);

  void* push();
  void growStack();
  std::size_t openContainer(const char* bracket);
  std::span<const Value> closeContainer(std::size_t first) noexcept;
  [[nodiscard]] std::string_view compactText(const char* from, const char* to) const noexcept;
  void checkLatestKey(const char* at, std::size_t first) const;
  Value largeMap(std::span<const Value> items, std::string_view json);

  Options options_;
  Arena* arena_ = nullptr;
  const char* begin_ = nullptr;
  const char* end_ = nullptr;
  const char* record_ = nullptr;     // Where the value that `read` was asked for starts.
  const char* lastLoose_ = nullptr;  // The latest white space, or escape that the writer spells otherwise.
  unsigned depth_ = 0;

  // The items of the open containers. All are borrowed, so they are overwritten without being destroyed.
  std::vector<Value> stack_;
  Value* top_ = nullptr;
  Value* stackEnd_ = nullptr;
  Buffer unescaped_;
  std::array<Value, 13> largeMaps_;  // The latest ones, by size.
};

}  // namespace scriptella
