// `scriptella flatten`: a job of one flat JSON query, whose one script writes each row as a line of CSV.
#include <algorithm>
#include <memory>

#include "driver/file/file_connection.hpp"
#include "drivers/json/flat_query.hpp"
#include "engine/job_source.hpp"
#include "io/csv/writer.hpp"
#include "io/path.hpp"
#include "scriptella/commands.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

// A row's values as one line.
class TableLine final : public Statement {
 public:
  explicit TableLine(const CsvDialect& dialect) : writer_(dialect, CsvQuoting::Minimal) {}

  void append(Buffer& out, std::span<const Value> cells) const {
    writer_.appendRecord(out, cells);
    if (!cells.empty()) out.append('\n');
  }

  void render(const Scope& scope, Payload& payload) const override {
    append(payload.bytes, {scope.values, scope.width});
  }
  [[nodiscard]] std::string_view source() const override { return "the flat row"; }

 private:
  const CsvWriter writer_;
};

// Links the two connections of one run.
struct Table {
  CsvDialect dialect;
  Buffer header;  // Known before the first row.
};

class TableConnection final : public FileConnection {
 public:
  TableConnection(const ConnectionConfig& config, const Table& table) : FileConnection(config), table_(table) {}

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& /*source*/, Compiler& /*compiler*/) override {
    auto script = std::make_unique<PreparedScript>();
    script->statements.push_back(std::make_unique<TableLine>(table_.dialect));
    return script;
  }
  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& /*source*/, Compiler& /*compiler*/) override {
    throw Error("the target of flatten cannot be read");
  }

  Applied apply(Effects effects, bool recoverable) override {
    if (!hasWritten()) setFraming({.opening = table_.header.str()});
    return FileConnection::apply(effects, recoverable);
  }

 private:
  const Table& table_;
};

class FlattenJob final : public JobSource {
 public:
  FlattenJob(FlattenOptions options, CsvDialect dialect)
      : options_(std::move(options)), dialect_(std::move(dialect)), folder_(workingFolder()) {}

  Job load(const LoadContext& context, FirstPass* /*firstPass*/) override {
    Job job = emptyJob("flatten", folder_, context);
    const auto table = std::make_shared<Table>(Table{dialect_});
    job.connections.push_back(source(table));
    job.connections.push_back(target(table));
    Element query{.isQuery = true, .location = "/etl/query[1]", .connection = 0};
    query.content.parts.emplace_back().text = options_.path;
    query.children.push_back({.location = "/etl/query[1]/script[1]", .connection = 1});
    job.elements.push_back(std::move(query));
    return job;
  }

 private:
  [[nodiscard]] ConnectionConfig configOf(const std::string& id, const std::string& file) const {
    return {.id = id, .url = file.empty() || file == "-" ? "" : joinPath(folder_, file), .jobFolder = folder_};
  }

  [[nodiscard]] ConnectionSpec source(const std::shared_ptr<Table>& table) const {
    ConnectionConfig config = configOf("in", options_.input);
    config.properties = {{"format", options_.format}, {"separator", options_.separator}};
    if (options_.maxFields) config.properties.emplace_back("max_fields", std::to_string(*options_.maxFields));
    const auto makeHeader = [table](const std::vector<std::string>& names, std::uint64_t /*records*/) {
      std::vector<Value> cells;
      cells.reserve(names.size());
      for (const std::string& name : names) cells.push_back(Value::textView(name));
      TableLine(table->dialect).append(table->header, cells);
    };
    return {std::move(config),
            std::make_shared<Driver>(flatJsonDriver({.rowVariable = false, .onColumns = makeHeader}))};
  }

  [[nodiscard]] ConnectionSpec target(const std::shared_ptr<Table>& table) const {
    Driver driver{.name = "csv", .countsStatements = true, .supportsDryRun = true, .publishesFiles = true};
    driver.open = [table](const ConnectionConfig& config) { return std::make_unique<TableConnection>(config, *table); };
    return {configOf("out", options_.output), std::make_shared<Driver>(std::move(driver))};
  }

  const FlattenOptions options_;
  const CsvDialect dialect_;
  const std::string folder_;
};

// Throws Error for an option that makes no sense.
CsvDialect checkOptions(const FlattenOptions& options) {
  const std::string format = lowerAscii(options.format);
  if (!format.empty() && format != "json" && format != "jsonl" && format != "stream") {
    throw Error("--format must be json, jsonl or stream, not " + inQuotes(options.format));
  }
  if (options.separator.empty()) throw Error("--separator cannot be empty");
  flatSelection(trimmed(options.path));
  CsvDialect dialect{csvCharacter("--delim", options.delimiter)};
  if (dialect.separator.empty() || dialect.separator == dialect.quote) {
    throw Error("--delim must be one character other than the double quote");
  }
  return dialect;
}

// Throws CommandError.
void checkFiles(const FlattenOptions& options) {
  if (options.input == "-") return;
  const std::string folder = workingFolder();
  const std::vector<std::string> inputs = matchFiles(joinPath(folder, options.input), folder);
  if (options.input.empty() || inputs.empty()) {
    throw CommandError(CommandError::Reason::MissingInput, "there is no file " + inQuotes(options.input));
  }
  if (options.output.empty()) return;
  // Where the shell has expanded a pattern to two files, the second would be overwritten.
  const std::string name = lowerAscii(withoutCompressionSuffix(options.output));
  const std::string output = realPath(joinPath(folder, options.output));
  const auto isOutput = [&](const std::string& input) { return realPath(input) == output; };
  const bool isJson = name.ends_with(".json") || name.ends_with(".jsonl") || name.ends_with(".ndjson");
  if (isJson || std::any_of(inputs.begin(), inputs.end(), isOutput)) {
    throw CommandError(CommandError::Reason::BadOptions, "flatten writes CSV, and will not replace the JSON file " +
                                                             inQuotes(options.output) +
                                                             "; to read several files, put their pattern in quotes");
  }
}

}  // namespace

EtlExecutor flattenJob(FlattenOptions options, Properties properties) {
  CsvDialect dialect;
  try {
    dialect = checkOptions(options);
  } catch (const Error& error) {
    throw CommandError(CommandError::Reason::BadOptions, error.what());
  }
  checkFiles(options);
  return EtlExecutor(std::make_unique<FlattenJob>(std::move(options), std::move(dialect)), std::move(properties));
}

}  // namespace scriptella
