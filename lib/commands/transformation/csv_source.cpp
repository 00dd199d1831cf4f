#include "commands/transformation/csv_source.hpp"

#include "driver/file/file_connection.hpp"
#include "io/csv/reader.hpp"
#include "value/errors.hpp"
#include "value/utf8.hpp"

namespace scriptella::transformation {
namespace {

struct Rules {
  CsvReadOptions options;
  bool multiline = true;
};

// One piece of one file.
struct Piece {
  std::shared_ptr<OpenFile> file;
  Buffer text;
  CsvPiece parsed;
  std::uint64_t recordsBefore = 0;
};

class CsvBlock final : public Block {
 public:
  explicit CsvBlock(const Rules& rules) : rules_(rules) {}

  void decode() override {
    const std::size_t width = columns->names().size();
    for (const CsvRecord& record : piece.parsed.records) {
      cause_ = faultOf(record, width);
      if (!cause_.empty()) return faults.push_back(static_cast<std::uint32_t>(rows.size()));
      rows.push_back({piece.parsed.fieldsOf(record).data(), record.fieldCount});
    }
  }

  void reportFault(std::size_t index) override { throw Error(positionOf(faults[index]) + ": " + cause_); }
  [[nodiscard]] std::size_t inputCapacity() const override {
    return piece.text.capacity() + piece.parsed.fields.capacity() * sizeof(Value);
  }
  [[nodiscard]] std::string positionOf(std::size_t row) const override {
    return placeIn(piece.file->input, piece.parsed.records[row].line) + ", record " +
           std::to_string(piece.recordsBefore + row + 1);
  }

  Piece piece;

 private:
  // Empty for a good record.
  [[nodiscard]] std::string faultOf(const CsvRecord& record, std::size_t width) const {
    if (!isValidUtf8(record.text)) return rules_.options.encoding.invalidBytesMessage();
    if (record.fault == CsvRecord::Fault::OpenQuote) return causeOf(record, width);
    if (record.fault == CsvRecord::Fault::TextAfterQuote) {
      return "text follows a value's closing quote; a quote inside quotes must be doubled";
    }
    if (!rules_.multiline && record.text.find_first_of("\r\n") != std::string_view::npos) {
      return "a quoted value holds a line break, and multiline is false";
    }
    if (record.fieldCount == width) return {};
    return "the record has " + std::to_string(record.fieldCount) + (record.fieldCount == 1 ? " value" : " values") +
           ", but the header has " + std::to_string(width);
  }

  const Rules& rules_;
  std::string cause_;
};

class CsvBlocks final : public BlockSource {
 public:
  // Reads up to the first record, since whether there is one decides whether a missing column is an error.
  CsvBlocks(FileInputs files, const Rules& rules, Waiter& waiter) : files_(std::move(files)), rules_(rules) {
    firstIsWaiting_ = read(first_, firstArena_, waiter);
    hasRecords_ = firstIsWaiting_;
    if (!columns_) columns_ = std::make_shared<Columns>(std::vector<std::string>());
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return columns_->names(); }
  [[nodiscard]] bool hasRecords() const { return hasRecords_; }

  [[nodiscard]] Reading reading() const override { return files_.mayStall() ? Reading::MayStall : Reading::AnyThread; }
  [[nodiscard]] std::unique_ptr<Block> makeBlock() override { return std::make_unique<CsvBlock>(rules_); }

  bool fill(Block& block, Waiter& waiter) override {
    Piece& piece = static_cast<CsvBlock&>(block).piece;
    if (std::exchange(firstIsWaiting_, false)) {
      piece = std::move(first_);
    } else if (!read(piece, block.arena, waiter)) {
      return false;
    }
    block.columns = columns_;
    block.inputFraction = files_.fraction(*piece.file);
    block.inputPaused = piece.file->input.paused();
    return true;
  }

 private:
  // The next piece that has records.
  bool read(Piece& piece, Arena& arena, Waiter& waiter) {
    while (reader_ || nextFile_ < files_.files().size()) {
      if (!reader_) openNextFile();
      const bool hadHeader = reader_->hasHeader();
      const bool more = reader_->read(piece.text, arena, piece.parsed, waiter);
      if (!hadHeader && reader_->hasHeader()) takeHeader(reader_->header());
      if (!more) reader_.reset();
      if (!more || piece.parsed.records.empty()) continue;
      piece.file = file_;
      piece.recordsBefore = std::exchange(records_, records_ + piece.parsed.records.size());
      return true;
    }
    return false;
  }

  void openNextFile() {
    file_ = files_.open(nextFile_++);
    reader_ = std::make_unique<CsvReader>(file_->input, rules_.options);
    records_ = 0;
  }

  void takeHeader(const CsvHeader& header) {
    std::vector<std::string> names = header.names;
    names.resize(header.fieldCount);
    if (!columns_) {
      columns_ = std::make_shared<Columns>(std::move(names));
    } else if (names != columns_->names()) {
      throw Error(file_->input.file().label() + ": its header is not the same as that of the files before it");
    }
  }

  const FileInputs files_;
  const Rules& rules_;
  std::shared_ptr<const Columns> columns_;
  std::size_t nextFile_ = 0;
  std::shared_ptr<OpenFile> file_;
  std::unique_ptr<CsvReader> reader_;
  std::uint64_t records_ = 0;  // Of `file_`, so far.

  Piece first_;
  Arena firstArena_;
  bool firstIsWaiting_ = false;
  bool hasRecords_ = false;
};

class CsvSource final : public FileConnection {
 public:
  CsvSource(const ConnectionConfig& config, Rules rules, OnColumns onColumns)
      : FileConnection(config), rules_(std::move(rules)), onColumns_(std::move(onColumns)) {
    rules_.options.encoding = encoding();
  }

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& /*source*/, Compiler& /*compiler*/) override {
    throw Error("a source cannot be written");
  }
  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& /*source*/, Compiler& /*compiler*/) override {
    return std::make_unique<Query>(*this);
  }

 private:
  class Query final : public PreparedQuery {
   public:
    explicit Query(CsvSource& source) : source_(source) {}

    void run(const Scope& /*scope*/, RowConsumer& rows, Tally& tally) override {
      CsvBlocks blocks(source_.inputs(), source_.rules_, source_.run());
      source_.onColumns_(blocks.names(), blocks.hasRecords());
      rows.blocks(blocks);
      ++tally.statements;
    }

   private:
    CsvSource& source_;
  };

  Rules rules_;
  const OnColumns onColumns_;
};

}  // namespace

Driver csvSourceDriver(const Endpoint& source, OnColumns onColumns) {
  Rules rules{{.dialect = source.csvDialect,
               .separatorIsSet = source.config.find("delim") != nullptr,
               .separatorProperty = "delim"},
              source.flag("multiline", true)};
  return {
      .name = "csv",
      .open = [rules = std::move(rules), onColumns = std::move(onColumns)](
                  const ConnectionConfig& config) { return std::make_unique<CsvSource>(config, rules, onColumns); },
      .errorTypes = {"scriptella.driver.csv.CsvProviderException"},
      .countsStatements = true,
      .supportsDryRun = true,
      .publishesFiles = true,
  };
}

}  // namespace scriptella::transformation
