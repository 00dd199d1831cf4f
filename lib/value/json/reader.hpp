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

#include "scriptella/value.hpp"
#include "value/arena.hpp"
#include "value/buffer.hpp"
#include "value/json/key_tags.hpp"
#include "value/json/stops.hpp"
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
    // Lists and maps are read as null, take no memory, and are not searched for repeated keys.
    bool onlyChecks = false;
  };

  // Sets what the following calls read. The values last as long as `text` and `arena`.
  void start(std::string_view text, Arena& arena, const Options& options);

  // Reads the value that starts at `at`, and moves `at` behind it. Throws JsonFault.
  // It looks at the values that it has given since `start`, so change none until the last one has been read.
  Value read(const char*& at);
  // Reads all the text as one value with white space around it.
  Value readAll();
  [[nodiscard]] const char* skipSpace(const char* at) noexcept {
    if (static_cast<unsigned char>(*at) > ' ') [[likely]]
      return at;
    lastSpace_ = at;
    return *at == ' ' && static_cast<unsigned char>(at[1]) > ' ' ? at + 1 : skipSomeSpace(at);
  }

 private:
  // Room for the items of the containers at one depth. They follow each other there, since deeper ones go elsewhere,
  // so an item is constructed where it stays.
  struct Level {
    Value* first = nullptr;  // Of the open container, or of the next one.
    Value* limit = nullptr;
    Level* inner = nullptr;
    std::size_t capacity = 0;
    unsigned depth = 0;
  };

  const char* skipSomeSpace(const char* at) noexcept;
  // These construct the value at `slot`, and return its end in the text. `model` is an earlier value from the same
  // place in a record: an object that has its keys, in their order, needs them neither scanned nor checked.
  const char* readValue(const char* at, Value* slot, Level& level, const Value& model);
  const char* readObject(const char* at, Value* slot, Level& outer, const Value& model);
  const char* readArray(const char* at, Value* slot, Level& outer, const Value& model);
  const char* readMemberValue(const char* at, Value* slot, Level& level, const Value& model);
  bool passComma(const char*& at);
  const char* readOtherMembers(const char* at, Level& level, Value*& end);
  const char* readString(const char* at, Value* slot);
  const char* readUnusualString(const char* quote, const char* at, Value* slot);
  const char* readNumber(const char* at, Value* slot);
  const char* readUnusualNumber(const char* at, Value* slot);
  const char* readLiteral(const char* at, Value* slot);

  Level& innerLevel(Level& outer, const char* bracket);
  Level& addLevel(Level& outer, const char* bracket);
  Value* moveToMoreRoom(Level& level, const Value* end, std::size_t more, const char* at);
  [[nodiscard]] detail::Container bodyOf(const Value* items, std::size_t size, std::string_view text) const noexcept;
  Value newMap(Level& level, Value* end, std::string_view json);
  const std::uint32_t* indexOfLargeMap(Level& level, std::span<const Value> items, const char* brace);
  [[noreturn]] void throwRepeated(Level& level, std::size_t member, const char* brace);

  Options options_;
  Arena* arena_ = nullptr;
  const char* begin_ = nullptr;
  const char* end_ = nullptr;
  const char* record_ = nullptr;  // Where the value that `read` was asked for starts.
  const char* lastSpace_ = nullptr;
  const char* lastOddEscape_ = nullptr;  // One that the writer may spell otherwise.
  StringStops stops_;
  Level outermost_;
  SeenKeys seenKeys_;
  Value model_;                 // The latest value that `read` gave.
  std::size_t values_ = 0;      // How many it has given.
  std::size_t poorModels_ = 0;  // Objects that left their model's keys before half way.
  bool usesModels_ = true;
  Buffer unescaped_;
  std::array<Value, 13> largeMaps_;  // The latest ones, by size.
};

}  // namespace scriptella
