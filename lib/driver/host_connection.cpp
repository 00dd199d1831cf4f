#include "driver/host_connection.hpp"

#include <algorithm>
#include <map>

#include "expr/template.hpp"
#include "scriptella/records.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/text.hpp"

namespace scriptella {
namespace {

// Fewer records than this are not worth a block.
constexpr std::size_t kFewRecords = 16;
constexpr std::size_t kRecordsPerBlock = 1024;
// A host may make up a new expression for every row, so an element forgets them when it has this many.
constexpr std::size_t kMostCompiledTexts = 256;

const Scope* innermostRow(const Scope& scope) {
  const Scope* row = &scope;
  while (row != nullptr && row->rownum.isNull()) row = row->parent;
  return row;
}

// Appends a row as one record, or as pairs of name and value.
void appendRow(const Scope& row, std::vector<Value>& out) {
  if (row.columns->keys() != Columns::Keys::None) return out.push_back(row.values[0]);
  const std::vector<std::string>& names = row.columns->names();
  for (std::size_t slot = 0; slot < row.width; ++slot) {
    const Value& value = row.values[slot];
    if (value.kind() == Kind::Fault) throw Error(std::string(value.chars()));
    out.push_back(slot < names.size() ? Value::textView(names[slot]) : Value::text(std::to_string(slot + 1)));
    out.push_back(value);
  }
}

// Of two columns with one name the last wins, as it does for variables.
Value ownedRecord(std::span<const Value> appended) {
  if (appended.size() == 1) return appended[0];
  Value map = Value::map();
  for (std::size_t i = 0; i < appended.size(); i += 2) map.put(appended[i], appended[i + 1]);
  return map;
}

// An element's content, and what the host has had compiled for it.
class HostElement {
 public:
  HostElement(const SourceText& source, Compiler& compiler) : text_(source.text), compiler_(compiler) {}

  [[nodiscard]] const std::string& text() const noexcept { return text_; }
  const Template& templateOf(std::string_view text) {
    return compiled(templates_, text, [&] { return Template(text, compiler_); });
  }
  const Expression& expressionOf(std::string_view text) {
    return compiled(expressions_, text, [&] { return compiler_.expression(text); });
  }
  const Name& nameOf(std::string_view text) {
    return compiled(names_, text, [&] { return Name(std::string(text)); });
  }

  // Only between executions: a result may borrow from its expression.
  void forgetIfFull() {
    if (templates_.size() + expressions_.size() + names_.size() <= kMostCompiledTexts) return;
    templates_.clear();
    expressions_.clear();
    names_.clear();
  }

 private:
  template <typename T>
  using ByText = std::map<std::string, T, std::less<>>;

  template <typename T, typename Compile>
  static const T& compiled(ByText<T>& known, std::string_view text, Compile compile) {
    const auto found = known.find(text);
    return (found != known.end() ? found : known.emplace(text, compile()).first)->second;
  }

  const std::string text_;
  Compiler& compiler_;
  ByText<Template> templates_;
  ByText<Expression> expressions_;
  ByText<Name> names_;
};

class HostCall final : public Call {
 public:
  HostCall(HostElement& element, const Scope& scope, Tally& tally, Waiter& waiter)
      : element_(element), scope_(scope), tally_(tally), waiter_(waiter) {
    element.forgetIfFull();
  }

  [[nodiscard]] std::string_view text() const override { return element_.text(); }
  std::string substitute(std::string_view text) override { return element_.templateOf(text).expand(scope_); }
  Value evaluate(std::string_view text) override { return element_.expressionOf(text).evaluate(scope_).value; }
  std::string textOf(const Value& value) override { return scriptella::textOf(value, scope_.zone()); }
  void checkpoint() override { waiter_.checkpoint(); }

  std::optional<Value> variable(std::string_view name) override {
    const Value* const value = scope_.find(element_.nameOf(name)).value;
    return value != nullptr ? std::optional(*value) : std::nullopt;
  }

  Value row() override {
    const Scope* const row = innermostRow(scope_);
    if (row == nullptr) return {};
    std::vector<Value> appended;
    appendRow(*row, appended);
    return ownedRecord(appended);
  }

  void count(std::uint64_t statements, std::uint64_t affectedRows) override {
    tally_.statements += statements;
    tally_.affectedRows += affectedRows;
  }

 private:
  HostElement& element_;
  const Scope& scope_;
  Tally& tally_;
  Waiter& waiter_;
};

class HostScript final : public PreparedScript {
 public:
  HostScript(Connection& host, Waiter& waiter, const SourceText& source, Compiler& compiler)
      : host_(host), waiter_(waiter), element_(source, compiler) {}

  void run(const ScriptCall& call) override {
    HostCall hostCall(element_, call.scope, call.tally, waiter_);
    host_.script(hostCall);
  }

 private:
  Connection& host_;
  Waiter& waiter_;
  HostElement element_;
};

// Records that a host holds in memory.
class RecordBlocks final : public BlockSource {
 public:
  RecordBlocks(std::shared_ptr<const Columns> columns, std::span<const Value> records)
      : columns_(std::move(columns)), rest_(records) {}

  [[nodiscard]] Reading reading() const override { return Reading::JobThread; }
  std::unique_ptr<Block> makeBlock() override { return std::make_unique<Block>(); }

  bool fill(Block& block, Waiter& /*waiter*/) override {
    const std::size_t count = std::min(rest_.size(), kRecordsPerBlock);
    block.columns = columns_;
    for (const Value& record : rest_.first(count)) block.rows.push_back({&record, 1});
    rest_ = rest_.subspan(count);
    return count > 0;
  }

 private:
  const std::shared_ptr<const Columns> columns_;
  std::span<const Value> rest_;
};

class HostQuery final : public PreparedQuery, private RowSink {
 public:
  HostQuery(Connection& host, Waiter& waiter, const SourceText& source, Compiler& compiler)
      : host_(host), waiter_(waiter), element_(source, compiler) {}

  void run(const Scope& scope, RowConsumer& rows, Tally& tally) override {
    rows_ = &rows;
    HostCall call(element_, scope, tally, waiter_);
    host_.query(call, *this);
  }

 private:
  void setColumns(std::vector<std::string> names) override {
    if (names != columns_->names()) columns_ = std::make_unique<TableColumns>(std::move(names));
  }

  void emit(std::span<const Value> columns) override { rows_->row(*columns_, columns); }

  void emitRecords(std::span<const Value> records) override {
    if (records.size() < kFewRecords) {
      for (const Value& record : records) rows_->row(*recordColumns_, {&record, 1});
      return;
    }
    RecordBlocks blocks(recordColumns_, records);
    rows_->blocks(blocks);
  }

  Connection& host_;
  Waiter& waiter_;
  HostElement element_;
  RowConsumer* rows_ = nullptr;
  std::unique_ptr<const Columns> columns_ = std::make_unique<TableColumns>(std::vector<std::string>{});
  const std::shared_ptr<const Columns> recordColumns_ =
      std::make_shared<Columns>(std::vector<std::string>{"row"}, Columns::Keys::Last);
};

// The parameter, if `text` is just `?name` or `?{expression}`.
std::optional<Expression> soleParameter(std::string_view text, Compiler& compiler) {
  text = trimmed(text);
  if (text.size() < 2 || text[0] != '?') return std::nullopt;
  text.remove_prefix(1);
  if (std::ranges::all_of(text, isNameChar)) return compiler.variable(text);
  if (text[0] != '{' || findClosingBrace(text, 0) != text.size() - 1) return std::nullopt;
  return compiler.expression(text.substr(1, text.size() - 2));
}

// Renders a record as `appendRow` does. It may be a list or map, though a payload usually holds none: a job that
// changes one is not rendered ahead, so its record is applied at once.
class RecordStatement final : public Statement {
 public:
  RecordStatement(std::string text, std::optional<Expression> parameter)
      : text_(std::move(text)), parameter_(std::move(parameter)) {}

  void render(const Scope& scope, Payload& payload) const override {
    if (parameter_) return payload.values.push_back(parameter_->bind(scope));
    appendRow(*innermostRow(scope), payload.values);
  }
  [[nodiscard]] std::string_view source() const override { return text_; }

 private:
  const std::string text_;
  const std::optional<Expression> parameter_;
};

class RecordScript final : public PreparedScript {
 public:
  RecordScript(const SourceText& source, Compiler& compiler) {
    std::optional<Expression> parameter = soleParameter(source.text, compiler);
    needsRow_ = !parameter;
    statements.push_back(std::make_unique<RecordStatement>(source.text, std::move(parameter)));
  }

  void run(const ScriptCall& call) override {
    if (!needsRow_ || innermostRow(call.scope) != nullptr) PreparedScript::run(call);
  }

 private:
  bool needsRow_;
};

class EffectReader final : public RecordReader {
 public:
  EffectReader(Effects effects, Arena& arena, Waiter& waiter) : effects_(effects), arena_(arena), waiter_(waiter) {}

  const Value* next() override {
    acceptLast();
    if (atEnd()) return nullptr;
    waiter_.checkpoint();
    const std::span<const Value> values = effects_[read_++]->values();
    if (values.size() == 1) return values.data();
    record_ = {};
    arena_.reset();
    // The arena's map borrows, so it must not see an owner.
    Value* const views = arena_.allocate<Value>(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) new (views + i) Value(values[i].borrowed());
    record_ = arena_.map({views, values.size()});
    if (repeatedKey(record_) != nullptr) record_ = ownedRecord(values);
    return &record_;
  }

  void acceptLast() noexcept { taken_ = read_; }
  [[nodiscard]] std::size_t taken() const noexcept { return taken_; }
  [[nodiscard]] bool atEnd() const noexcept { return taken_ == effects_.size(); }

 private:
  const Effects effects_;
  Arena& arena_;
  Waiter& waiter_;
  Value record_;
  std::size_t read_ = 0, taken_ = 0;
};

class HostConnection final : public CompiledConnection {
 public:
  HostConnection(std::unique_ptr<Connection> host, const ConnectionConfig& config)
      : CompiledConnection(config), host_(std::move(host)), sink_(dynamic_cast<RecordSink*>(host_.get())) {}

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& source, Compiler& compiler) override {
    if (sink_ != nullptr) return std::make_unique<RecordScript>(source, compiler);
    return std::make_unique<HostScript>(*host_, run(), source, compiler);
  }

  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& source, Compiler& compiler) override {
    return std::make_unique<HostQuery>(*host_, run(), source, compiler);
  }

  [[nodiscard]] Batching batching() const override {
    return {sink_ != nullptr ? Batching::Mode::Runs : Batching::Mode::None};
  }

  Applied apply(Effects effects, bool /*recoverable*/) override {
    EffectReader records(effects, arena_, run());
    try {
      sink_->write(records);
      records.acceptLast();
      if (!records.atEnd()) throw Error("the sink returned before it had read all its records").markFatal();
    } catch (const Cancelled&) {
      if (records.atEnd()) throw;
    } catch (...) {
      // With every record taken there is no script to blame, and so no handler that could help.
      if (records.atEnd()) throw currentError().markFatal();
      return {.count = records.taken(), .error = currentError()};
    }
    return {.count = records.taken()};
  }

  void commit() override { host_->commit(); }
  void rollback() override { host_->rollback(); }
  void close() override { host_->close(); }

 private:
  const std::unique_ptr<Connection> host_;
  RecordSink* const sink_;
  Arena arena_;
};

}  // namespace

std::unique_ptr<CompiledConnection> adaptHostConnection(std::unique_ptr<Connection> connection,
                                                        const ConnectionConfig& config) {
  if (!connection) throw Error("the driver opened no connection");
  return std::make_unique<HostConnection>(std::move(connection), config);
}

}  // namespace scriptella
