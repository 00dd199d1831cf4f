// The "json" driver: JSON documents, JSON Lines and streams of values (docs/json.md).
// Its errors name the file, the line and the column of unreadable input.
#include "drivers/json/json_driver.hpp"

#include <algorithm>

#include "drivers/built_in.hpp"
#include "drivers/json/flat_query.hpp"
#include "drivers/json/record_source.hpp"
#include "drivers/json/record_template.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

std::optional<JsonFormat> chosenFormat(const ConnectionConfig& config) {
  const std::string name = lowerAscii(trimmed(config.text("format")));
  if (name.empty()) return std::nullopt;
  if (name == "json") return JsonFormat::Document;
  if (name == "jsonl") return JsonFormat::Lines;
  if (name == "stream") return JsonFormat::Stream;
  throw Error("the property 'format' must be json, jsonl or stream, not " + inQuotes(config.text("format")));
}

JsonLimits limitsOf(const ConnectionConfig& config) {
  constexpr std::uint64_t kLargestValue = UINT32_MAX;
  const JsonLimits defaults;
  return {std::min(config.count("max_string_size", defaults.maxStringSize), kLargestValue),
          std::min(config.count("max_record_size", defaults.maxRecordSize), kLargestValue)};
}

// `forced` is set for a command's connection, which always flattens.
std::optional<Flattening> flatteningOf(const ConnectionConfig& config, const std::optional<FlatOptions>& forced) {
  if (!forced && !config.flag("flatten", false)) return std::nullopt;
  Flattening flattening{{}, forced.value_or(FlatOptions()), config.flag("partitioned", false)};
  FlattenRules& rules = flattening.rules;
  rules.separator = config.text("separator", rules.separator);
  rules.maxFields = config.count("max_fields", rules.maxFields);
  rules.noFrills = flattening.options.noFrills;
  rules.keepsTypes = config.flag("keep_types", false);
  if (rules.separator.empty()) throw Error("the property 'separator' cannot be empty");
  return flattening;
}

// `?{expression}`, optionally followed by `as NAME`.
class NestedQuery final : public PreparedQuery {
 public:
  NestedQuery(std::string_view text, Compiler& compiler) {
    const std::size_t close = findClosingBrace(text, 1);
    if (close == std::string_view::npos) throw Error("the query " + inQuotes(text) + " has no closing '}'");
    query_.list = compiler.expression(text.substr(2, close - 2));
    const std::string_view rest = trimmed(text.substr(close + 1));
    query_.columns = std::make_shared<Columns>(std::vector{rest.empty() ? "row" : nameAfterAs(rest)},
                                               rest.empty() ? Columns::Keys::Last : Columns::Keys::Hidden);
  }

  void run(const Scope& /*scope*/, RowConsumer& /*rows*/, Tally& /*tally*/) override {
    throw Error("the engine walks a query over a list itself");
  }
  [[nodiscard]] const ListQuery* listQuery() const override { return &query_; }

 private:
  static std::string nameAfterAs(std::string_view text) {
    const bool hasAs = startsWithIgnoringCase(text, "as") && text.size() > 2 && isJsonSpace(text[2]);
    const std::string_view name = hasAs ? trimmed(text.substr(2)) : "";
    const auto belongs = [](char c) { return isLetter(c) || isDigit(c) || c == '_'; };
    if (name.empty() || isDigit(name.front()) || !std::all_of(name.begin(), name.end(), belongs)) {
      throw Error("only 'as NAME' may follow a query's ?{expression}, not " + inQuotes(text));
    }
    return std::string(name);
  }

  ListQuery query_;
};

class JsonConnection final : public FileConnection {
 public:
  JsonConnection(const ConnectionConfig& config, const std::optional<FlatOptions>& flatOptions)
      : FileConnection(config),
        flattening_(flatteningOf(config, flatOptions)),
        extended_(config.flag("extended_json", false)),
        readonly_(config.flag("readonly", false)),
        input_{*this, run(), chosenFormat(config), limitsOf(config), extended_ && !flattening_} {
    if (writesLines()) return;
    if (config.flag("append", false)) throw Error("'append' needs the format jsonl: a JSON array cannot be continued");
    setFraming({"[", ",", "]", "[]"});
  }

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& source, Compiler& compiler) override {
    auto script = std::make_unique<PreparedScript>();
    if (readonly_) return script;
    const RecordStyle style{encoding(), writesLines(), extended_};
    script->statements.push_back(std::make_unique<RecordTemplate>(source, compiler, style));
    return script;
  }

  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& source, Compiler& compiler) override {
    const std::string_view text = trimmed(source.text);
    if (text.starts_with("?{")) return std::make_unique<NestedQuery>(text, compiler);
    return std::make_unique<FileQuery>(
        *this, flattening_ ? flatSelection(text) : Selection{Selection::Type::Path, JsonPath::parse(text)});
  }

  Applied apply(Effects effects, bool recoverable) override {
    if (reads_) return {.error = wrongDirection("reads", "write")};
    return FileConnection::apply(effects, recoverable);
  }

  void expectOutput() override {
    if (!readonly_ && !reads_) FileConnection::expectOutput();
  }

  void prepareCommit() override {
    // A script that never ran must not empty the file that its connection went on to read.
    if (reads_) forgetExpectedOutput();
    FileConnection::prepareCommit();
  }

 private:
  class FileQuery final : public PreparedQuery {
   public:
    FileQuery(JsonConnection& connection, Selection selection)
        : connection_(connection), selection_(std::move(selection)) {}

    void run(const Scope& /*scope*/, RowConsumer& rows, Tally& tally) override {
      connection_.read(selection_, rows);
      ++tally.statements;
    }

   private:
    JsonConnection& connection_;
    const Selection selection_;
  };

  [[nodiscard]] bool writesLines() const { return formatOf(path(), input_.format) != JsonFormat::Document; }

  static Error wrongDirection(const std::string& does, const std::string& cannot) {
    return Error("this JSON connection " + does + ", so it cannot " + cannot + "; use two connections").markFatal();
  }

  void read(const Selection& selection, RowConsumer& rows) {
    if (hasWritten()) throw wrongDirection("writes", "read");
    reads_ = true;
    if (flattening_) return runFlatQuery(input_, selection, *flattening_, rows);
    RecordSource source(input_, inputs(partitionCutOf(input_)), selection, recordColumns_);
    rows.blocks(source);
  }

  const std::optional<Flattening> flattening_;
  const bool extended_, readonly_;
  const JsonInput input_;
  const std::shared_ptr<const Columns> recordColumns_ =
      std::make_shared<Columns>(std::vector<std::string>{"row"}, Columns::Keys::Last);
  bool reads_ = false;
};

Driver jsonDriver(std::optional<FlatOptions> flatOptions) {
  return {
      .name = "json",
      .open = [options = std::move(flatOptions)](
                  const ConnectionConfig& config) { return std::make_unique<JsonConnection>(config, options); },
      .urlSuffixes = {".json", ".jsonl", ".ndjson"},
      .errorTypes = {"scriptella.driver.json.JsonProviderException"},
      .countsStatements = true,
      .supportsDryRun = true,
      .publishesFiles = true,
  };
}

}  // namespace

Driver flatJsonDriver(FlatOptions options) { return jsonDriver(std::move(options)); }

void registerJsonDriver(Registry& registry) { registry.addDriver(jsonDriver(std::nullopt)); }

}  // namespace scriptella
