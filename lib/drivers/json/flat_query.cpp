#include "drivers/json/flat_query.hpp"

#include <algorithm>
#include <mutex>

#include "drivers/json/record_source.hpp"
#include "flatten/flattener.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

// Rows are as wide as all the columns however little a record holds, so a block is limited by its cells too.
constexpr std::size_t kMostCellsPerBlock = 32'768;

// The columns by name, and behind them `row`.
class FlatRowColumns final : public Columns {
 public:
  using Columns::Columns;
  [[nodiscard]] int slotOf(std::string_view name) const override {
    return name == "row" ? static_cast<int>(names().size()) : Columns::slotOf(name);
  }
};

// What the blocks of both passes share.
class Table {
 public:
  explicit Table(const Flattening& how) : flattening(how), columns(how.rules) {}

  // There are only as many flatteners as threads at work, since each remembers all the paths.
  std::unique_ptr<Flattener> borrowFlattener() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return std::make_unique<Flattener>(flattening.rules);
    std::unique_ptr<Flattener> flattener = std::move(idle_.back());
    idle_.pop_back();
    return flattener;
  }
  void giveBack(std::unique_ptr<Flattener> flattener) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(flattener));
  }

  // Once the columns are sorted.
  void makeRowModel() {
    std::vector<Value> items;
    for (const std::string& name : columns.names()) items.insert(items.end(), {Value::textView(name), Value()});
    rowModel = arena_.map(items);
  }

  const Flattening& flattening;
  FlatColumns columns;
  Value rowModel;  // A map with the keys of `row`.

 private:
  Arena arena_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Flattener>> idle_;
};

class TableBlock : public RecordBlock {
 public:
  TableBlock(const JsonInput& input, Table& table) : RecordBlock(input), table_(table) {}

 protected:
  // Calls `use(flattener, record, prefix)` for each record, until one fails.
  template <typename Use>
  void forEachRecord(const Use& use) {
    const FlattenRules& rules = table_.flattening.rules;
    const std::optional<std::string>& arrayKey = piece().arrayKey;
    std::unique_ptr<Flattener> flattener = table_.borrowFlattener();
    flattener->startBatch();
    std::string prefix;
    for (std::size_t index = 0; index < recordCount(); ++index) {
      if (rules.noFrills && arrayKey) prefix = *arrayKey + rules.separator + std::to_string(numberOf(index));
      try {
        use(*flattener, record(index), prefix);
      } catch (const Error& error) {
        failAt(index, error.what());
      }
    }
    table_.giveBack(std::move(flattener));
  }

  Table& table_;
};

class SurveyBlock final : public TableBlock {
 public:
  using TableBlock::TableBlock;
  std::vector<std::string> names;

 private:
  void makeRows() override {
    names.clear();
    forEachRecord([&](Flattener& flattener, const Value& record, std::string_view prefix) {
      flattener.survey(record, prefix, names);
    });
  }
};

class FlatBlock final : public TableBlock {
 public:
  using TableBlock::TableBlock;

 private:
  void makeRows() override {
    const auto width = static_cast<std::uint32_t>(table_.columns.names().size());
    const bool hasRow = table_.flattening.options.rowVariable;
    forEachRecord([&](Flattener& flattener, const Value& record, std::string_view prefix) {
      Value* const cells = flattener.flatten(record, prefix, table_.columns, arena);
      if (hasRow) new (cells + width) Value(mapOf(cells));
      rows.push_back({cells, hasRow ? width + 1 : width});
    });
  }

  Value mapOf(const Value* cells) {
    const Value& model = table_.rowModel;
    if (items_.empty()) items_.assign(model.elements().data(), model.elements().data() + 2 * model.size());
    for (std::size_t slot = 0; slot < model.size(); ++slot) new (&items_[2 * slot + 1]) Value(cells[slot].borrowed());
    return arena.mapLike(model, items_);
  }

  std::vector<Value> items_;  // Borrowed keys and values.
};

template <typename PassBlock>
class Pass final : public RecordSource {
 public:
  Pass(const JsonInput& input, FileInputs files, const Selection& selection, Table& table,
       std::shared_ptr<const Columns> columns)
      : RecordSource(input, std::move(files), selection, std::move(columns)), table_(table) {
    if (table.flattening.rules.noFrills) numberArrayRecords();
    const std::size_t width = table.columns.names().size();
    if (width > 0) limitRecordsPerBlock(std::max<std::size_t>(kMostCellsPerBlock / width, 1));
  }

  [[nodiscard]] std::unique_ptr<Block> makeBlock() override { return std::make_unique<PassBlock>(input(), table_); }

 private:
  Table& table_;
};

void warnOfOtherKeys(const RecordBlock& block, RunContext& run) {
  if (block.piece().otherKeys.empty()) return;
  run.warn(block.file().input.file().label() + ": the records are the elements of the root's first array, and these " +
           "members are left out: " + block.piece().otherKeys + ". A path selects another array, and the path '.' " +
           "the whole document.");
}

// Returns the count of records.
std::uint64_t findColumns(const JsonInput& input, const FileInputs& files, const Selection& selection, Table& table) {
  Pass<SurveyBlock> survey(input, files, selection, table, nullptr);
  std::uint64_t records = 0;
  input.run.scan(survey, [&](Block& anyBlock) {
    auto& block = static_cast<SurveyBlock&>(anyBlock);
    try {
      for (const std::string& name : block.names) table.columns.add(name);
    } catch (const Error& error) {
      throw Error(block.file().input.file().label() + ": " + error.what());
    }
    block.reportFatalFault();
    warnOfOtherKeys(block, input.run);
    records += block.recordCount();
  });
  table.columns.sort();
  return records;
}

// This partition's part of `all`.
FileInputs shareOf(const FileInputs& all, bool wasSpooled, const JsonInput& input) {
  if (!wasSpooled) return input.connection.inputs(partitionCutOf(input));
  const Partition partition = input.run.partition();
  return {all.files(),
          {.encoding = input.connection.encoding()},
          {partition.index, partition.count},
          FileInputs::Cut::Records};
}

}  // namespace

Selection flatSelection(std::string_view text) {
  if (text.empty()) return {Selection::Type::FirstArray, {}};
  if (text == ".") return {Selection::Type::Root, {"."}};
  return {Selection::Type::Path, JsonPath::parse(text)};
}

void runFlatQuery(const JsonInput& input, const Selection& selection, const Flattening& flattening, RowConsumer& rows) {
  FileInputs files = input.connection.inputs(partitionCutOf(input), true);
  const bool spools = files.mayStall();
  files.makeRepeatable(input.run);
  Table table(flattening);
  const std::uint64_t records = findColumns(input, files, selection, table);

  const std::vector<std::string>& names = table.columns.names();
  if (flattening.options.onColumns) flattening.options.onColumns(names, records);
  std::shared_ptr<const Columns> columns;
  if (flattening.options.rowVariable) {
    table.makeRowModel();
    columns = std::make_shared<FlatRowColumns>(names);
  } else {
    columns = std::make_shared<Columns>(names);
  }
  if (flattening.partitioned) files = shareOf(files, spools, input);
  Pass<FlatBlock> source(input, std::move(files), selection, table, std::move(columns));
  rows.blocks(source);
}

}  // namespace scriptella
