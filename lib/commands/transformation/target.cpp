#include "commands/transformation/target.hpp"

#include "io/path.hpp"
#include "value/errors.hpp"

namespace scriptella::transformation {

class Target::RowStatement final : public Statement {
 public:
  explicit RowStatement(const Target& target) : target_(target) {}

  void render(const Scope& scope, Payload& payload) const override { target_.render(scope, payload); }
  [[nodiscard]] std::string_view source() const override { return "<Fields>"; }

 private:
  const Target& target_;
};

Target::Target(const ConnectionConfig& config, Plan& plan) : FileConnection(config), plan_(plan) {}

void Target::start(const std::vector<std::string>& sourceColumns) {
  std::vector<std::string> names;
  if (plan_.appendsSource) names = sourceColumns;
  sourceWidth_ = names.size();
  for (const Plan::Field& field : plan_.fields) names.push_back(field.name);
  if (plan_.target.endpoint.isCsv) return startCsv(names);
  json_.emplace(names);
  setFraming({"[", ",", "]", "[]"});
}

void Target::startCsv(const std::vector<std::string>& names) {
  const Endpoint& endpoint = plan_.target.endpoint;
  csv_.emplace(endpoint.csvDialect, CsvQuoting::Minimal);
  if (names.empty()) return;
  lineEnd_ = endpoint.lineEnd;

  const bool appends = endpoint.flag("append", false);
  Buffer opening;
  if (encoding().isUtf8() && endpoint.flag("utf8bom", true)) opening.append("\uFEFF");
  if (endpoint.flag("headers", true) && !appends) {
    std::vector<Value> cells;
    cells.reserve(names.size());
    for (const std::string& name : names) cells.push_back(Value::textView(name));
    appendRow(opening, cells);
  }
  encoding().checkWritable(opening.view());
  setFraming({.opening = opening.str(), .whenEmpty = opening.str()});
  if (appends && endsInMidLine()) output().write(lineEnd_);
}

// If so, the first new row would run into the last old one.
bool Target::endsInMidLine() const {
  if (!pathExists(path()) || isStream(path())) return false;
  const InputFile file = run().files().inputFile(path());
  if (file.size() == 0) return false;
  Input input(file, {.encoding = encoding()});
  char last = '\n';
  for (Buffer text; input.read(text, kBlockBytes, run()) > 0; text.clear()) last = text.view().back();
  return last != '\n' && last != '\r';
}

std::unique_ptr<PreparedScript> Target::prepareScript(const SourceText& /*source*/, Compiler& /*compiler*/) {
  auto script = std::make_unique<PreparedScript>();
  script->statements.push_back(std::make_unique<RowStatement>(*this));
  script->rendersAhead = !plan_.context.dependsOnOrder;
  return script;
}

std::unique_ptr<PreparedQuery> Target::prepareQuery(const SourceText& /*source*/, Compiler& /*compiler*/) {
  throw Error("a target cannot be read");
}

Applied Target::apply(Effects effects, bool recoverable) {
  Applied applied = FileConnection::apply(effects, recoverable);
  // Otherwise nothing reads the count, and workers read what lies beside it.
  if (plan_.context.dependsOnOrder) plan_.context.rowsWritten += applied.count;
  return applied;
}

// The payload's values are only working memory here.
void Target::render(const Scope& record, Payload& payload) const {
  const std::size_t firstByte = payload.bytes.size();
  const std::size_t firstValue = payload.values.size();
  std::span<const Value> cells(record.values, sourceWidth_);
  if (!plan_.fields.empty()) {
    payload.values.insert(payload.values.end(), cells.begin(), cells.end());
    for (const Plan::Field& field : plan_.fields) payload.values.push_back(field.formula.evaluate(record));
    cells = std::span(payload.values).subspan(firstValue);
  }
  appendRow(payload.bytes, cells);
  payload.values.resize(firstValue);
  encoding().checkWritable(payload.bytes.view().substr(firstByte));
}

void Target::appendRow(Buffer& out, std::span<const Value> cells) const {
  if (json_) return json_->append(out, cells);
  if (csv_) csv_->appendRecord(out, cells);
  out.append(lineEnd_);
}

}  // namespace scriptella::transformation
