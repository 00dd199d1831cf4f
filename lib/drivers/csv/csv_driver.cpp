// The "csv" driver: its properties and its connection.
#include "drivers/built_in.hpp"
#include "drivers/csv/csv_query.hpp"
#include "drivers/csv/csv_script.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

std::string characterOf(const ConnectionConfig& config, std::string_view property) {
  return csvCharacter(property, config.text(property));
}

CsvDialect dialectOf(const ConnectionConfig& config) {
  CsvDialect dialect;
  if (std::string separator = characterOf(config, "separator"); !separator.empty()) {
    dialect.separator = std::move(separator);
  }
  if (config.find("quote") != nullptr) dialect.quote = characterOf(config, "quote");
  if (std::string escape = characterOf(config, "escape"); escape != dialect.quote) dialect.escape = std::move(escape);
  if (dialect.separator == dialect.quote || dialect.separator == dialect.escape) {
    throw Error("the property 'separator' must differ from 'quote' and 'escape', but it is " +
                inQuotes(dialect.separator) + " too");
  }
  return dialect;
}

class CsvConnection final : public LineConnection {
 public:
  explicit CsvConnection(const ConnectionConfig& config)
      : LineConnection(config),
        input_{*this,
               run(),
               {.dialect = dialectOf(config),
                .separatorIsSet = !characterOf(config, "separator").empty(),
                .trim = settings().trim,
                .headers = config.flag("headers", true),
                .skipLines = settings().skipLines,
                .mostRecordBytes = settings().mostRecordBytes,
                .encoding = encoding()}},
        output_{
            *this,
            CsvWriter(input_.options.dialect, config.flag("quoteall", true) ? CsvQuoting::All : CsvQuoting::WhenNeeded),
            config.flag("spreadsheet", false)} {
    if (output_.disarmsFormulas && encoding().isUtf8()) setFraming({.opening = "\uFEFF"});
  }

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& source, Compiler& compiler) override {
    return prepareCsvScript(source.text, compiler, output_);
  }
  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& source, Compiler& compiler) override {
    return prepareCsvQuery(source.text, compiler, input_);
  }

 private:
  const CsvInput input_;
  const CsvOutput output_;
};

}  // namespace

void registerCsvDriver(Registry& registry) {
  registry.addDriver({.name = "csv",
                      .open = [](const ConnectionConfig& config) { return std::make_unique<CsvConnection>(config); },
                      .urlSuffixes = {".csv"},
                      .errorTypes = {"scriptella.driver.csv.CsvProviderException"},
                      .countsStatements = true,
                      .supportsDryRun = true,
                      .publishesFiles = true});
}

}  // namespace scriptella
