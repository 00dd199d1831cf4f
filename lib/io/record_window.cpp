#include "io/record_window.hpp"

#include <algorithm>

namespace scriptella {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{256} << 10;

// UTF-16 without a byte-order mark passes for UTF-8, in which every other byte of Latin text is then zero.
bool looksLikeUtf16(std::string_view text) {
  constexpr std::size_t kSample = 16;
  if (text.size() < kSample) return false;
  for (std::size_t i = 1; i < kSample; ++i) {
    if ((text[i] == '\0') == (text[i - 1] == '\0')) return false;
  }
  return true;
}

bool hasLineBreak(std::string_view text) {
  return text.find('\n') != std::string_view::npos || text.find('\r') != std::string_view::npos;
}

}  // namespace

std::string placeIn(const Input& input, std::uint64_t line) {
  return input.file().label() + " line " + std::to_string(line);
}

RecordWindow::Result RecordWindow::next(Buffer& text, Waiter& waiter, const Cut& cut) {
  text.clear();
  text.append(rest_.view());
  for (std::size_t seen = 0;;) {
    // Cutting makes a value of each field, so it waits for a line end that may finish the record.
    const bool mayCut = !text.empty() && (seen == 0 || ended_ || hasLineBreak(text.view().substr(seen - 1)));
    seen = text.size();
    if (const std::size_t taken = mayCut ? cut(text.view(), ended_) : 0; taken > 0) {
      rest_.clear();
      rest_.append(text.view().substr(taken));
      return Result::Piece;
    }
    if (ended_) return Result::End;
    if (text.size() > mostRecordBytes_ + 1) return Result::RecordTooLong;
    readMore(text, waiter);
  }
}

void RecordWindow::readMore(Buffer& text, Waiter& waiter) {
  waiter.checkpoint();
  // Doubling keeps the time for a long record linear, although it is cut anew after each read.
  const std::size_t allowed = mostRecordBytes_ + 2 - text.size();
  const std::size_t wanted = std::min(std::max(kPieceBytes, text.size()), allowed);
  const std::size_t count = input_.read(text, wanted, waiter);
  ended_ = count == 0;
  if (!std::exchange(started_, true) && looksLikeUtf16(text.view())) {
    throw Error(placeIn(input_, 1) + ": this looks like UTF-16; set encoding=UTF-16" +
                (text.view().front() == '\0' ? "BE" : "LE"));
  }
  if (ended_ || count == wanted || input_.mayStall()) return;
  try {
    // Finding the end now lets a small file be a single piece.
    ended_ = input_.read(text, wanted - count, waiter) == 0;
  } catch (const Error&) {
    // The input repeats its error at the next read, after the records before it.
  }
}

}  // namespace scriptella
