#include "driver/lines/line_block.hpp"

#include "io/byte_scan.hpp"
#include "io/record_window.hpp"
#include "value/errors.hpp"
#include "value/utf8.hpp"

namespace scriptella {

void LineBlock::startDecoding(std::string_view records) {
  allValid_ = isValidUtf8(records);
  rowLines_.clear();
  details_.clear();
}

bool LineBlock::checkEachByte(const Place& record) {
  const std::size_t valid = validUtf8Prefix(record.text);
  if (valid < record.text.size()) addFault(record, valid, connection_.encoding().invalidBytesMessage(), true);
  return valid == record.text.size();
}

void LineBlock::addFault(const Place& record, std::size_t offset, std::string cause, bool rejectable) {
  faults.push_back(static_cast<std::uint32_t>(rows.size()));
  details_.push_back(
      {record, record.line + countLineBreaks(record.text.substr(0, offset)), std::move(cause), rejectable});
}

void LineBlock::reportFault(std::size_t index) {
  const Fault& fault = details_[index];
  if (!fault.rejectable || !connection_.hasRejects())
    throw Error(placeIn(file->input, fault.line) + ": " + fault.cause);
  connection_.reject({*file, fault.record.line, fault.cause, fault.record.text});
}

std::string LineBlock::positionOf(std::size_t row) const { return placeIn(file->input, rowLines_[row]); }

Value LineBlock::parsed(const Value& field, const Format& format, std::string_view column, std::uint64_t line) {
  if (field.isNull()) return {};
  try {
    return arena.keep(format.parse(field.chars(), zone_));
  } catch (const Error& error) {
    const std::string message =
        "line " + std::to_string(line) + ", column " + std::string(column) + ": " + error.what();
    return Value::view(Kind::Fault, arena.copy(message));
  }
}

bool LineSource::fill(Block& block, Waiter& waiter) {
  auto& lines = static_cast<LineBlock&>(block);
  for (;; file_.reset()) {
    if (!file_) {
      if (nextFile_ == inputs_.files().size()) return false;
      file_ = inputs_.open(nextFile_++);
      records_ = 0;
      startFile(file_->input);
    }
    const std::optional<std::size_t> count = fillFromFile(lines, waiter);
    if (!count) continue;
    lines.file = file_;
    lines.firstRecord = std::exchange(records_, records_ + *count);
    lines.inputFraction = inputs_.fraction(*file_);
    lines.inputPaused = file_->input.paused();
    return true;
  }
}

}  // namespace scriptella
