// Finds where a run of JSON values can be cut into blocks, 64 bytes at a time and without parsing them.
// The answer is right up to the first fault in the text, which the reader then finds in the block that holds it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace scriptella {

class BoundaryScanner {
 public:
  struct Cut {
    std::size_t size = 0;    // Of the text before the cut; 0 if there is none.
    bool endsArray = false;  // That text ends with a closing bracket that it has not opened.
  };

  // The last place in `text` that lies between values, with no more than about `mostValues` before it. The text starts
  // between values and is padded. After finding no cut, the scanner goes on where it was if it is given a longer text.
  Cut scan(std::string_view text, std::size_t mostValues) noexcept;

 private:
  struct State {
    std::uint64_t inString = 0;  // All bits or none.
    std::uint64_t escaped = 0;   // 1 if the next byte follows a backslash.
    std::int64_t depth = 0;
  };
  struct Marks {
    std::uint64_t cuts;      // The bytes after which no value is open.
    std::uint64_t arrayEnd;  // The bracket that closes the enclosing array.
  };

  static std::uint64_t stringBytes(std::uint64_t& quotes, std::uint64_t backslashes, State& state) noexcept;
  // Passes quickly to the last chunk in which an array or object of the run ends, if there is one. Only for x86-64.
  void skipToLastValue(std::string_view text) noexcept;
  static Marks scanChunk(const char* chunk, State& state) noexcept;

  State state_;
  std::size_t scanned_ = 0;
};

}  // namespace scriptella
