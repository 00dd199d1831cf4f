#include "drivers/json/record_block.hpp"

#include <algorithm>

#include "value/json/extended.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

std::string_view withoutLineEnd(const char* line, const char* lineEnd) {
  return {line, lineEnd != line && lineEnd[-1] == '\r' ? lineEnd - 1 : lineEnd};
}

const char* firstInvalidByte(const char* from, const char* to) { return from + validUtf8Prefix({from, to}); }

}  // namespace

Cutter::Result RecordBlock::fill(const std::shared_ptr<OpenFile>& file, Cutter& cutter, Waiter& waiter) {
  file_ = file;
  decoded_ = inRecord_ = false;
  firstNumber_ = ordinal_ = 0;
  records_.clear();
  places_.clear();
  details_.clear();
  const Cutter::Result result = cutter.next(piece_, storage_, waiter);
  inputPaused = piece_.paused;
  return result;
}

void RecordBlock::decodeInOrder(std::uint64_t& records) {
  firstNumber_ = records;
  decode();
  records += ordinal_;
}

void RecordBlock::place(Offset& offset) {
  offset_ = {offset.position.then(piece_.skipped), offset.records};
  offset = {offset_.position.then(extent_), offset.records + ordinal_};
}

void RecordBlock::decode() {
  if (std::exchange(decoded_, true)) return;
  // Lines are counted as they are read.
  extent_ = piece_.layout == Piece::Layout::Lines ? TextPosition() : TextPosition::after(piece_.text);
  invalid_ = firstInvalidByte(piece_.text.data(), end());
  reader_.start(piece_.text, arena,
                {input_.limits, piece_.depth, piece_.layout == Piece::Layout::Lines, piece_.onlyChecks});
  try {
    if (piece_.layout == Piece::Layout::Lines) readLines();
    if (piece_.layout == Piece::Layout::Stream) readStream();
    if (piece_.layout == Piece::Layout::Elements) readElements();
    if (piece_.layout == Piece::Layout::Root) readRoot();
    if (piece_.fault) addFault({.at = end(), .cause = piece_.fault->cause, .beyond = piece_.fault->distance});
  } catch (JsonFault& fault) {
    blameEncoding(fault);
    addFault({fault.at, std::move(fault.cause), inRecord_ ? std::optional(ordinal_) : std::nullopt});
  }
  makeRows();
}

void RecordBlock::makeRows() {
  for (const Value& record : records_) rows.push_back({&record, 1});
}

inline Value RecordBlock::readRecord(const char*& at) {
  inRecord_ = true;
  const char* const start = at;
  Value value = reader_.read(at);
  if (invalid_ < at) throw JsonFault{invalid_, {}};
  if (!input_.extended) return value;
  try {
    return arena.keep(fromExtendedJson(value, arena));
  } catch (const Error& error) {
    throw JsonFault{start, error.what()};
  }
}

inline void RecordBlock::addRecord(const char* start, Value value) {
  if (file_->records.has(firstNumber_ + ordinal_)) {
    records_.push_back(std::move(value));
    places_.push_back({start, ordinal_});
  }
  ++ordinal_;
  inRecord_ = false;
}

void RecordBlock::addFault(Fault fault) {
  faults.push_back(static_cast<std::uint32_t>(records_.size()));
  details_.push_back(std::move(fault));
}

// An invalid byte that comes no later than a fault is the true cause.
void RecordBlock::blameEncoding(JsonFault& fault) const {
  if (invalid_ > fault.at || invalid_ == end()) return;
  fault = {invalid_, input_.connection.encoding().invalidBytesMessage(), fault.isLimit};
}

void RecordBlock::readLines() {
  for (const char* line = piece_.text.data(); line < end(); ++extent_.lines) {
    try {
      line = readLine(line) + 1;
    } catch (JsonFault& fault) {
      const char* const lineEnd = std::find(line, end(), '\n');
      inRecord_ = true;
      if (!passFaultyLine(line, lineEnd, std::move(fault))) return;
      line = lineEnd + 1;
    }
  }
}

// Returns the line's end.
inline const char* RecordBlock::readLine(const char* line) {
  const char* const start = reader_.skipSpace(line);
  const char* at = start;
  const bool isBlank = *at == '\n' || at == end();
  Value value = isBlank ? Value() : readRecord(at);
  if (*at != '\n') at = reader_.skipSpace(at);
  checkRecordSize(withoutLineEnd(line, at), input_.limits);
  if (*at != '\n' && at != end()) throwExpected(at, end(), "the end of the line");
  if (!isBlank) addRecord(start, std::move(value));
  return at;
}

// Sets the line aside, passes over one of another partition, or makes it the block's end and returns false.
bool RecordBlock::passFaultyLine(const char* line, const char* lineEnd, JsonFault fault) {
  const std::string_view text = withoutLineEnd(line, lineEnd);
  const bool isOwn = file_->records.has(firstNumber_ + ordinal_);
  const bool passable = !fault.isLimit && (input_.connection.hasRejects() || !isOwn);
  if (passable) checkRecordSize(text, input_.limits);
  blameEncoding(fault);
  if (!passable && fault.cause.find("the end of the line") != std::string::npos) {
    fault.cause += fault.at > line && fault.at[-1] == '\r' && *fault.at != '\n'
                       ? "; a line must end with LF or CRLF, not with CR alone, unless format=stream"
                       : "; JSON Lines has one value on each line: format=json reads one document, and format=stream "
                         "values that span or share lines";
  }
  if (isOwn || !passable) addFault({fault.at, std::move(fault.cause), ordinal_, passable ? text : std::string_view()});
  ++ordinal_;
  if (invalid_ < lineEnd) invalid_ = firstInvalidByte(lineEnd, end());
  return passable;
}

void RecordBlock::readStream() {
  for (const char* at = reader_.skipSpace(piece_.text.data()); at != end(); at = reader_.skipSpace(at)) {
    const char* const start = at;
    Value value = readRecord(at);
    const bool isDelimited = value.isContainer() || value.isText() || at == end() || isJsonSpace(*at);
    if (!isDelimited && *at != '{' && *at != '[' && *at != '"') throwExpected(at, end(), "white space after the value");
    addRecord(start, std::move(value));
  }
}

void RecordBlock::readElements() {
  using After = Piece::After;
  After after = piece_.after;
  for (const char* at = piece_.text.data();;) {
    at = reader_.skipSpace(at);
    if (at == end() && !piece_.isLast) return;
    if (*at == ']' && after != After::Comma) return;
    if (after == After::Element) {
      if (*at != ',') throwExpected(at, end(), "',' or ']'");
      ++at;
      after = After::Comma;
      continue;
    }
    const char* const start = at;
    Value value = readRecord(at);
    // Where the input is cut short, so may the digits be.
    if (at == end() && value.isNumber()) throwExpected(at, end(), "',' or ']'");
    addRecord(start, std::move(value));
    after = After::Element;
  }
}

void RecordBlock::readRoot() {
  const char* at = piece_.text.data();
  Value value = readRecord(at);
  inRecord_ = false;
  at = reader_.skipSpace(at);
  if (at != end()) throwExpected(at, end(), "the end of the input after the root value");
  if (!piece_.fault) addRecord(piece_.text.data(), std::move(value));
}

void RecordBlock::failAt(std::size_t index, std::string cause) {
  while (!faults.empty() && faults.back() > index) {
    faults.pop_back();
    details_.pop_back();
  }
  records_.resize(index);
  addFault({places_[index].at, std::move(cause), places_[index].ordinal});
}

TextPosition RecordBlock::positionAt(const char* at) const {
  const TextPosition share{file_->input.linesBefore(input_.run), 0};
  return share.then(offset_.position).then(TextPosition::after({piece_.text.data(), at}));
}

std::string RecordBlock::recordName(std::size_t ordinal) const {
  return "record " + std::to_string(offset_.records + ordinal + 1);
}

std::string RecordBlock::positionOf(std::size_t row) const {
  const std::string line = std::to_string(positionAt(places_[row].at).lines + 1);
  return file_->input.file().label() + " line " + line + ", " + recordName(places_[row].ordinal);
}

void RecordBlock::reportFault(std::size_t index) {
  const Fault& fault = details_[index];
  const TextPosition position = positionAt(fault.at).then(fault.beyond);
  if (fault.rejectedLine.empty()) {
    const std::string record = fault.ordinal ? ", " + recordName(*fault.ordinal) : "";
    throw Error(file_->input.file().label() + " " + position.text() + record + ": " + fault.cause);
  }
  const std::string cause = "column " + std::to_string(position.columns + 1) + ": " + fault.cause;
  input_.connection.reject({*file_, position.lines + 1, cause, fault.rejectedLine});
}

void RecordBlock::reportFatalFault() {
  if (!details_.empty() && details_.back().rejectedLine.empty()) reportFault(details_.size() - 1);
}

}  // namespace scriptella
