// Hands an Input to a reader of lines or records in pieces, carrying over what a piece leaves unfinished.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "io/input.hpp"
#include "scriptella/errors.hpp"
#include "value/buffer.hpp"

namespace scriptella {

// The default of `max_record_size`, in bytes.
constexpr std::uint64_t kDefaultMostRecordBytes = std::uint64_t{256} << 20;
// A piece ends after this many records, so that short ones do not swell a block's memory.
constexpr std::size_t kMostRecordsPerPiece = 8192;

// `FILE line N`.
std::string placeIn(const Input& input, std::uint64_t line);

class RecordWindow {
 public:
  // Takes whole records from the start of the text, and gives the count of their bytes: 0 to be given more text.
  using Cut = std::function<std::size_t(std::string_view text, bool endsInput)>;
  enum class Result : std::uint8_t { Piece, End, RecordTooLong };

  RecordWindow(Input& input, std::uint64_t mostRecordBytes) : input_(input), mostRecordBytes_(mostRecordBytes) {}

  // Fills `text`, reading only for as long as `cut` takes nothing. What `cut` last saw stays valid in it.
  Result next(Buffer& text, Waiter& waiter, const Cut& cut);
  // For Block::inputPaused.
  [[nodiscard]] bool paused() const noexcept { return input_.paused(); }

 private:
  void readMore(Buffer& text, Waiter& waiter);

  Input& input_;
  const std::uint64_t mostRecordBytes_;
  Buffer rest_;
  bool started_ = false;
  bool ended_ = false;
};

}  // namespace scriptella
