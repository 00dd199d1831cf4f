#include "drivers/csv/csv_query.hpp"

#include <algorithm>

#include "driver/lines/line_block.hpp"
#include "driver/lines/regex_template.hpp"
#include "drivers/csv/csv_columns.hpp"
#include "drivers/csv/template_fields.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

// A regex for each column.
using Filter = std::vector<RegexTemplate::Expanded>;

bool accepts(const Filter& filter, std::span<const Value> fields) {
  for (std::size_t column = 0; column < filter.size(); ++column) {
    const auto& [isEmpty, regex] = filter[column];
    if (!isEmpty && (!regex || column >= fields.size() || !regex->isFoundIn(fields[column].chars()))) return false;
  }
  return true;
}

// What the blocks of one run of a query share.
struct Selection {
  const CsvInput& input;
  const TimeZone& zone;
  std::vector<Filter> filters;
  std::vector<std::string> allNames;  // Of all the files, if there are several.
};

class CsvBlock final : public LineBlock {
 public:
  explicit CsvBlock(const Selection& selection)
      : LineBlock(selection.input.connection, selection.zone),
        filters_(selection.filters),
        formats_(selection.input.connection.settings().formats) {}

  void decode() override {
    if (piece.records.empty()) return;
    const std::string_view last = piece.records.back().text;
    startDecoding({piece.records.front().text.data(), last.data() + last.size()});
    for (std::size_t i = 0; i < piece.records.size(); ++i) {
      const CsvRecord& record = piece.records[i];
      const Place place{record.text, record.line};
      // An open quote swallows the records of every share.
      if (record.fault == CsvRecord::Fault::OpenQuote) return addRecordFault(record, false);
      if (!isInShare(i) || !checkBytes(place)) continue;
      if (record.fault != CsvRecord::Fault::None) {
        addRecordFault(record, true);
        continue;
      }
      try {
        if (isSelected(piece.fieldsOf(record))) addRecord(piece.fieldsOf(record), record.line);
      } catch (const Error& error) {
        return addFault(place, 0, error.what(), false);
      }
    }
  }

  [[nodiscard]] std::size_t inputCapacity() const override {
    return ownCapacity() + piece.records.capacity() * sizeof(CsvRecord) + piece.fields.capacity() * sizeof(Value);
  }

  CsvPiece piece;

 private:
  [[nodiscard]] const CsvColumns& layout() const { return static_cast<const CsvColumns&>(*columns); }

  void addRecordFault(const CsvRecord& record, bool rejectable) {
    addFault({record.text, record.line}, record.faultOffset, causeOf(record, layout().width()), rejectable);
  }

  [[nodiscard]] bool isSelected(std::span<const Value> fields) const {
    return filters_.empty() ||
           std::any_of(filters_.begin(), filters_.end(), [&](const Filter& filter) { return accepts(filter, fields); });
  }

  void addRecord(std::span<const Value> fields, std::uint64_t line) {
    const std::size_t width = layout().width();
    const std::size_t fixed = layout().fixedSlots();
    if (fields.size() == width && fixed == width && layout().readings().empty()) {
      return addRow(fields.data(), width, line);
    }
    const std::size_t present = std::min(fields.size(), width);
    const std::size_t slots = fixed + fields.size() - present;
    auto* const values = arena.allocate<Value>(slots);
    std::uninitialized_value_construct(std::uninitialized_copy_n(fields.begin(), present, values), values + slots);
    for (const CsvColumns::Reading& reading : layout().readings()) {
      if (reading.field >= present) continue;
      values[reading.slot] = parsed(fields[reading.field], *reading.format, reading.name, line);
    }
    for (std::size_t field = width; field < fields.size(); ++field) {
      const std::string number = std::to_string(field + 1);
      values[fixed + field - width] = parsed(fields[field], formats_.of(number), number, line);
    }
    addRow(values, slots, line);
  }

  const std::vector<Filter>& filters_;
  const Formats& formats_;
};

class CsvSource final : public LineSource {
 public:
  CsvSource(FileInputs inputs, const Selection& selection) : LineSource(std::move(inputs)), selection_(selection) {}

  [[nodiscard]] std::unique_ptr<Block> makeBlock() override { return std::make_unique<CsvBlock>(selection_); }

 private:
  void startFile(Input& input) override {
    reader_ = std::make_unique<CsvReader>(input, selection_.input.options);
    label_ = input.file().label();
    columns_.reset();
  }

  std::optional<std::size_t> fillFromFile(LineBlock& target, Waiter& waiter) override {
    auto& block = static_cast<CsvBlock&>(target);
    do {
      if (!reader_->read(block.text, block.arena, block.piece, waiter)) return std::nullopt;
    } while (!reader_->hasHeader());
    if (!columns_) {
      const Formats& formats = selection_.input.connection.settings().formats;
      columns_ = std::make_shared<CsvColumns>(reader_->header(), selection_.allNames, formats, label_);
    }
    block.columns = columns_;
    return block.piece.records.size();
  }

  const Selection& selection_;
  std::unique_ptr<CsvReader> reader_;
  std::string label_;
  std::shared_ptr<const CsvColumns> columns_;
};

// The names in the headers of all the files.
std::vector<std::string> namesInFiles(const FileInputs& inputs, const CsvInput& input) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < inputs.files().size(); ++index) {
    try {
      addMissingNames(names, readCsvHeader(inputs.open(index)->input, input.options, input.run).names);
    } catch (const Error&) {
      // The file fails the query in its turn, after the rows of those before it.
    }
  }
  return names;
}

class CsvQuery final : public PreparedQuery {
 public:
  CsvQuery(std::string_view text, Compiler& compiler, const CsvInput& input) : input_(input) {
    constexpr RegexOptions kOptions{.ignoreCase = true, .dotMatchesLineBreak = true};
    for (const std::string_view line : linesOf(text)) {
      if (trimmed(line).empty()) continue;
      std::vector<RegexTemplate>& filter = templates_.emplace_back();
      for (const std::string& field : templateFieldsOf(line, true)) filter.emplace_back(field, compiler, kOptions);
    }
  }

  void run(const Scope& scope, RowConsumer& rows, Tally& tally) override {
    Selection selection{input_, scope.zone()};
    for (std::vector<RegexTemplate>& line : templates_) {
      Filter& filter = selection.filters.emplace_back();
      for (RegexTemplate& regex : line) filter.push_back(regex.expand(scope));
    }
    FileInputs inputs = input_.connection.inputs();
    selection.allNames = namesOfPattern(inputs);
    CsvSource source(std::move(inputs), selection);
    rows.blocks(source);
    ++tally.statements;
  }

 private:
  // A share's rows have the columns of the other shares' files too, so that sharing changes no result.
  std::vector<std::string> namesOfPattern(FileInputs& inputs) const {
    if (input_.run.partition().count > 1 && !input_.connection.path().empty() && !inputs.mayStall()) {
      const FileInputs all = input_.connection.inputs(FileInputs::Cut::Records, true);
      if (all.files().size() > 1 && !all.mayStall()) return namesInFiles(all, input_);
    }
    if (inputs.files().size() <= 1) return {};
    inputs.makeRepeatable(input_.run);
    return namesInFiles(inputs, input_);
  }

  const CsvInput& input_;
  std::vector<std::vector<RegexTemplate>> templates_;
};

}  // namespace

std::unique_ptr<PreparedQuery> prepareCsvQuery(std::string_view text, Compiler& compiler, const CsvInput& input) {
  return std::make_unique<CsvQuery>(text, compiler, input);
}

}  // namespace scriptella
