#include "drivers/json/record_source.hpp"

#include "io/path.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

void checkFormat(const InputFile& file, const JsonInput& input, const Selection& selection) {
  const JsonFormat format = formatOf(file.path, input.format);
  if (format != JsonFormat::Document && !selection.path.text.empty()) {
    throw Error("the path " + inQuotes(selection.path.text) + " cannot select from " + file.label() +
                ": with the formats jsonl and stream every value is a record, and the query is empty");
  }
  if (format != JsonFormat::Lines && input.connection.hasRejects()) {
    throw Error("'rejects' needs the format jsonl, which " + file.label() +
                " does not have: only lines can be set aside one by one");
  }
}

}  // namespace

JsonFormat formatOf(std::string_view path, std::optional<JsonFormat> chosen) {
  const std::string_view name = withoutCompressionSuffix(path);
  const bool hasLines = endsWithIgnoringCase(name, ".jsonl") || endsWithIgnoringCase(name, ".ndjson");
  return chosen.value_or(hasLines ? JsonFormat::Lines : JsonFormat::Document);
}

FileInputs::Cut partitionCutOf(const JsonInput& input) {
  const bool hasLines = formatOf(input.connection.path(), input.format) == JsonFormat::Lines;
  return hasLines ? FileInputs::Cut::Lines : FileInputs::Cut::Records;
}

RecordSource::RecordSource(const JsonInput& input, FileInputs files, const Selection& selection,
                           std::shared_ptr<const Columns> columns)
    : input_(input),
      files_(std::move(files)),
      columns_(std::move(columns)),
      options_{selection, input.limits, input.connection.encoding(), input.connection.hasRejects()} {
  for (const InputFile& file : files_.files()) checkFormat(file, input, selection);
}

std::unique_ptr<Block> RecordSource::makeBlock() { return std::make_unique<RecordBlock>(input_); }

void RecordSource::open(std::size_t index, Selection::Type selection) {
  cutter_.reset();
  file_ = files_.open(index);
  cutter_.emplace(file_->input, window_, formatOf(file_->input.file().path, input_.format), selection, options_);
  recordsDecoded_ = 0;
}

bool RecordSource::fill(Block& block, Waiter& waiter) {
  auto& records = static_cast<RecordBlock&>(block);
  for (;;) {
    const Cutter::Result result = cutter_ ? records.fill(file_, *cutter_, waiter) : Cutter::Result::End;
    if (result == Cutter::Result::Piece) break;
    if (result == Cutter::Result::NoArray) {
      open(file_->index, Selection::Type::Root);
    } else if (nextFile_ < files_.files().size()) {
      open(nextFile_++, options_.selection.type);
    } else {
      return false;
    }
  }
  if (block.columns != columns_) block.columns = columns_;
  block.inputFraction = files_.fraction(*file_);
  if (file_->records.count > 1 || (numbersArrayRecords_ && records.piece().arrayKey)) {
    records.decodeInOrder(recordsDecoded_);
  }
  return true;
}

void RecordSource::arrive(Block& block) {
  auto& records = static_cast<RecordBlock&>(block);
  if (std::exchange(arrivingFile_, records.file().index) != records.file().index) offset_ = {};
  records.place(offset_);
}

}  // namespace scriptella
