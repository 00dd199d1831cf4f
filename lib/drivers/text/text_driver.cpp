// The "text" driver: a script writes its lines with substitution, and a query searches lines with regexes.
#include "driver/lines/line_connection.hpp"
#include "driver/lines/output_template.hpp"
#include "drivers/built_in.hpp"
#include "drivers/text/text_query.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

class LineStatement final : public Statement {
 public:
  LineStatement(std::string_view line, Compiler& compiler, const LineConnection& connection)
      : source_(line), template_(line, compiler, connection.settings().formats), connection_(connection) {}

  void render(const Scope& scope, Payload& payload) const override {
    const std::size_t start = payload.bytes.size();
    template_.append(payload.bytes, scope);
    connection_.endLine(payload.bytes, start);
  }
  [[nodiscard]] std::string_view source() const override { return source_; }

 private:
  const std::string source_;
  const OutputTemplate template_;
  const LineConnection& connection_;
};

class TextConnection final : public LineConnection {
 public:
  explicit TextConnection(const ConnectionConfig& config) : LineConnection(config) {}

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& source, Compiler& compiler) override {
    auto script = std::make_unique<PreparedScript>();
    for (std::string_view line : linesOf(source.text)) {
      if (settings().trim) line = trimmed(line);
      if (settings().trim && line.empty()) continue;
      script->statements.push_back(std::make_unique<LineStatement>(line, compiler, *this));
    }
    return script;
  }

  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& source, Compiler& compiler) override {
    return prepareTextQuery(source.text, compiler, *this);
  }
};

}  // namespace

void registerTextDriver(Registry& registry) {
  registry.addDriver({.name = "text",
                      .open = [](const ConnectionConfig& config) { return std::make_unique<TextConnection>(config); },
                      .errorTypes = {"scriptella.driver.text.TextProviderException"},
                      .countsStatements = true,
                      .supportsDryRun = true,
                      .publishesFiles = true});
}

}  // namespace scriptella
