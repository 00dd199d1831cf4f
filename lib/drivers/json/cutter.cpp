#include "drivers/json/cutter.hpp"

#include <algorithm>

namespace scriptella {
namespace {

// Room for a CRLF, which does not count toward a record's size.
constexpr std::size_t kLineEndBytes = 2;
// A record takes many times its size once it is read, which is wasted on one that is known to be faulty.
constexpr std::size_t kLargestFaultyRecordRead = std::size_t{1} << 20;

}  // namespace

Cutter::Cutter(Input& input, InputWindow& window, JsonFormat format, Selection::Type selection,
               const CutterOptions& options)
    : input_(input),
      window_(window),
      options_(options),
      selection_(selection),
      envelope_(window, options.encoding),
      stage_(format == JsonFormat::Document ? Stage::Opening : Stage::Records),
      layout_(format == JsonFormat::Lines ? Piece::Layout::Lines : Piece::Layout::Stream) {
  window_.open(input);
}

Cutter::Result Cutter::next(Piece& piece, Buffer& storage, Waiter& waiter) {
  if (stage_ == Stage::Done) return Result::End;
  envelope_.waitThrough(waiter);
  piece = {};
  try {
    if (stage_ == Stage::Opening && !open()) return Result::NoArray;
    if (stage_ == Stage::Records) {
      cutRecords(piece, storage, waiter);
      // An array's elements need not wait for the rest of the document, but a root value does.
      if (stage_ != Stage::Closing || layout_ != Piece::Layout::Root) {
        return stage_ == Stage::Done && layout_ < Piece::Layout::Elements && piece.text.empty() ? Result::End
                                                                                                : Result::Piece;
      }
    }
    stage_ = Stage::Done;
    envelope_.finish();
    if (arrayKey_) piece.otherKeys = envelope_.otherKeys();
    return piece.text.empty() && piece.otherKeys.empty() ? Result::End : Result::Piece;
  } catch (JsonFault& fault) {
    stage_ = Stage::Done;
    window_.skipTo(fault.at);
    piece.fault = {window_.takeSkipped(), std::move(fault.cause)};
    return Result::Piece;
  }
}

bool Cutter::open() {
  const JsonPath& path = options_.selection.path;
  const bool isObject = envelope_.peek() == '{';
  if (window_.text().empty()) throw JsonFault{window_.begin(), "the input is empty; a JSON document holds one value"};
  layout_ = Piece::Layout::Elements;
  if (selection_ == Selection::Type::FirstArray && isObject) {
    arrayKey_ = envelope_.enterFirstArray();
    if (!arrayKey_) return false;
  } else if (selection_ == Selection::Type::Root || (path.steps.empty() && isObject)) {
    layout_ = Piece::Layout::Root;
  } else {
    envelope_.enterArray(path);
  }
  stage_ = Stage::Records;
  return true;
}

void Cutter::cutRecords(Piece& piece, Buffer& storage, Waiter& waiter) {
  for (;;) {
    if (const BoundaryScanner::Cut cut = findCut(); cut.size > 0) {
      if (layout_ == Piece::Layout::Root || (cut.endsArray && layout_ == Piece::Layout::Elements)) {
        stage_ = Stage::Closing;
      }
      return take(cut.size, piece, storage);
    }
    if (window_.atEnd() || isHopeless()) {
      // Only a last line can hold a whole list or map and yet have no cut.
      const bool mayBeWhole = window_.atEnd() && layout_ == Piece::Layout::Lines;
      piece.onlyChecks = !mayBeWhole && window_.text().size() > kLargestFaultyRecordRead;
      stage_ = Stage::Done;
      return take(window_.text().size(), piece, storage);
    }
    if (input_.paused() && !pauseTold_ && layout_ != Piece::Layout::Root) return take(0, piece, storage);
    window_.readMore(waiter);
    pauseTold_ = false;
  }
}

BoundaryScanner::Cut Cutter::findCut() {
  if (layout_ == Piece::Layout::Lines) return {endOfLines()};
  return scanner_.scan(window_.text(), layout_ == Piece::Layout::Root ? 1 : options_.mostRecords);
}

std::size_t Cutter::endOfLines() {
  const std::string_view text = window_.text();
  std::size_t end = 0;
  if (text.find('\n', searched_) == std::string_view::npos) {
    searched_ = text.size();
    return 0;
  }
  searched_ = 0;
  if (options_.mostRecords >= text.size()) return text.rfind('\n') + 1;
  for (std::size_t lines = 0; lines < options_.mostRecords; ++lines) {
    const std::size_t lineFeed = text.find('\n', end);
    if (lineFeed == std::string_view::npos) break;
    end = lineFeed + 1;
  }
  return end;
}

// The window holds the start of one record. Reading that, whenever it has doubled, finds a fault or a passed limit
// long before an end that may never come.
bool Cutter::isHopeless() {
  const std::string_view text = window_.text();
  if (text.size() > options_.limits.maxRecordSize + kLineEndBytes) return true;
  if (text.size() <= nextTrial_) return false;
  nextTrial_ = 2 * text.size();
  const bool isLine = layout_ == Piece::Layout::Lines;
  const bool needsWholeLine = isLine && options_.rejectsLines;
  Arena arena;
  JsonReader reader;
  reader.start(text, arena, {options_.limits, envelope_.depth(), isLine, true});
  // A fault close to the end may be described better once the word or character there is whole.
  const auto isCertain = [&](const char* at) { return window_.end() - at > 32 && !needsWholeLine; };
  try {
    const char* at = reader.skipSpace(text.data());
    reader.read(at);
    return isLine && isCertain(reader.skipSpace(at));
  } catch (const JsonFault& fault) {
    return fault.isLimit || isCertain(fault.at);
  }
}

void Cutter::take(std::size_t size, Piece& piece, Buffer& storage) {
  piece.layout = layout_;
  piece.after = after_;
  piece.depth = envelope_.depth();
  piece.skipped = window_.takeSkipped();
  piece.text = window_.take(size, storage);
  piece.isLast = stage_ != Stage::Records;
  piece.paused = pauseTold_ = input_.paused();
  piece.arrayKey = arrayKey_;
  const auto last = std::find_if_not(piece.text.rbegin(), piece.text.rend(), isJsonSpace);
  if (last != piece.text.rend()) after_ = *last == ',' ? Piece::After::Comma : Piece::After::Element;
}

}  // namespace scriptella
