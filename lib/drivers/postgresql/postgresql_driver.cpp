// The "postgresql" driver. Statements on rows go to the Batcher; those that change tables, settings or the transaction
// run here, one at a time.
#include <algorithm>
#include <unordered_set>

#include "drivers/built_in.hpp"
#include "drivers/postgresql/batcher.hpp"
#include "drivers/postgresql/dump.hpp"
#include "drivers/postgresql/errors.hpp"
#include "drivers/postgresql/result_reader.hpp"
#include "drivers/postgresql/settings.hpp"
#include "drivers/postgresql/transaction.hpp"
#include "drivers/sql/sql_connection.hpp"
#include "value/errors.hpp"

namespace scriptella::postgresql {
namespace {

using sql::SqlStatement;
using sql::Verb;

constexpr std::size_t kGatherBytes = std::size_t{16} << 20;
// `statement.cache` can only raise it: one statement may need several, and a full cache ends a pipeline.
constexpr std::uint64_t kCachedStatements = 512;

bool startsWithWords(std::string_view statement, std::initializer_list<std::string_view> words) {
  sql::Lexer lexer(statement, kDialect);
  return std::ranges::all_of(words, [&](std::string_view word) { return lexer.accept(word); });
}

// A savepoint around these would defeat them: releasing it would release the new savepoint, or undo the new mode.
bool refusesGuard(std::string_view statement, Verb verb) {
  return verb == Verb::Savepoint || startsWithWords(statement, {"SET", "TRANSACTION"});
}

// It surely has a result, though that may have no columns.
bool isPlainSelect(std::string_view statement) {
  return sql::verbOf(statement, kDialect) == Verb::Select && !sql::hasWord(statement, kDialect, "INTO");
}

void requireRows(const Layout& layout, std::string_view statement) {
  if (!layout.types.empty() || isPlainSelect(statement)) return;
  throw sqlError("the statement returns no rows, so it belongs in a <script>", state::kNoData);
}

class PostgreSqlConnection final : public sql::SqlConnection {
 public:
  explicit PostgreSqlConnection(const ConnectionConfig& config) : PostgreSqlConnection(config, targetOf(config)) {}

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& source, Compiler& compiler) override;
  void runStream(SourceText start, SourceStream& rest, Compiler& compiler, const ScriptCall& call) override;
  Applied apply(Effects effects, bool recoverable) override;
  std::uint64_t runQuery(const Effect& effect, RowConsumer& rows) override;

  [[nodiscard]] Batching batching() const override {
    return options().mayBatch() && !options().autocommit ? Batching{Batching::Mode::Runs, kGatherBytes} : Batching{};
  }
  [[nodiscard]] std::optional<Product> product() const override { return Product{"PostgreSQL", version_}; }
  [[nodiscard]] std::string store() const override { return store_; }

  [[nodiscard]] bool isolatesBySession() const override { return true; }
  void beginIsolated() override { transaction_.beginIsolated(); }
  void undoIsolated() override {
    transaction_.undoIsolated();
    if (std::exchange(hasChangedTables_, false)) cache_.forget();
  }

  void commit() override { transaction_.commit(); }
  void rollback() override { session_.hangUp(); }
  void close() override { session_.hangUp(); }

 private:
  PostgreSqlConnection(const ConnectionConfig& config, const Target& target)
      : SqlConnection(config, kDialect, encodeParameters),
        zone_(run().properties().zone()),
        session_(target, run()),
        version_(session_.reported("server_version")),
        store_("postgresql session " + std::to_string(reinterpret_cast<std::uintptr_t>(this))),
        settings_(settingsFor(session_, target, options().isolation, zone_)),
        transaction_(session_, options().autocommit, isDryRun()),
        cache_(session_, std::max(options().cacheSize.value_or(0), kCachedStatements)),
        batcher_(session_, cache_, zone_) {
    session_.run(settings_);
  }

  Applied applySome(Effects effects, bool recoverable);
  Applied applyAlone(const Effect& effect, bool recoverable);
  std::uint64_t runAlone(const Effect& effect, const std::string& statement, bool recoverable);
  std::uint64_t runGuarded(const Effect& effect, const std::string& statement, Verb verb, bool recoverable);
  Result execute(const std::string& statement, const Prepared* prepared, std::span<const Value> values);
  void noteSideEffects(std::string_view statement, const Result& result);
  void skipInDryRun(std::string_view statement);
  void finishStatements(std::size_t count);

  // Gives no layout where asking for it would double the round trips of a lookup.
  std::shared_ptr<const Layout> startQuery(const Effect& effect, std::string_view statement);
  void send(const std::string& statement);
  void sendPrepared(const Prepared& prepared, std::span<const Value> values);
  [[nodiscard]] std::vector<std::string_view> statementsOf(const Effect& effect) const;

  const TimeZone zone_;
  Session session_;
  const std::string version_;
  const std::string store_;  // Of this session alone: a query must only know whether its children need it.
  const std::string settings_;
  Transaction transaction_;
  StatementCache cache_;
  Batcher batcher_;
  Arguments arguments_;
  std::unordered_set<const Statement*> lookups_;  // Queries whose last result was small.
  bool hasChangedTables_ = false;
};

std::unique_ptr<PreparedScript> PostgreSqlConnection::prepareScript(const SourceText& source, Compiler& compiler) {
  return isDump(source.text, options().syntax) ? prepareDump(source, compiler)
                                               : SqlConnection::prepareScript(source, compiler);
}

void PostgreSqlConnection::runStream(SourceText start, SourceStream& rest, Compiler& compiler, const ScriptCall& call) {
  while (const std::optional<std::size_t> size = runStreamUntil(isMoreThanSql, start, rest, compiler, call)) {
    if (skipCommand(start)) continue;
    SourceText copy{start.text.substr(0, *size), start.origins};
    start.dropFront(*size);
    const DataLines data(start, rest, session_);
    NothingMore nothingMore;
    SqlConnection::runStream(std::move(copy), nothingMore, compiler, call);
  }
}

Applied PostgreSqlConnection::apply(Effects effects, bool recoverable) {
  Applied applied;
  while (applied.count < effects.size() && !applied.error) {
    const std::size_t most = std::min<std::uint64_t>(effects.size() - applied.count, statementsUntilCommit());
    Applied part;
    try {
      const bool commitsAtOnce = transaction_.isAutomatic() && !isDryRun();
      part = applySome(effects.subspan(applied.count, transaction_.isAutomatic() ? 1 : most), recoverable);
      if (part.error && commitsAtOnce && part.error->isFatal())
        part.error = outcomeUnknown("the statement", *part.error);
      finishStatements(part.count);
    } catch (const Error& error) {
      // A commit that fails is the failure of the statement that it was due after.
      part.count -= part.count != 0 ? 1 : 0;
      part.error = error;
    } catch (const Cancelled&) {
      return applied;
    }
    applied.count += part.count;
    applied.affectedRows += part.affectedRows;
    applied.error = std::move(part.error);
  }
  if (applied.error) SqlStatement::of(*effects[applied.count]).describe(*applied.error, *effects[applied.count]);
  return applied;
}

Applied PostgreSqlConnection::applySome(Effects effects, bool recoverable) {
  try {
    // Under autocommit a procedure may commit, which a dry run must be ready to skip.
    const bool mayBeSkipped = isDryRun() && transaction_.isAutomatic();
    if (mayBeSkipped || !batcher_.accepts(*effects.front())) return applyAlone(*effects.front(), recoverable);
    transaction_.enter();
    Applied applied = batcher_.apply(effects, recoverable);
    if (!applied.error) session_.keepFormats();
    return applied;
  } catch (const Error& error) {
    return {.error = error};
  }
}

void PostgreSqlConnection::finishStatements(std::size_t count) {
  if (count == 0) return;
  transaction_.leave();
  if (countTowardsCommit(count)) transaction_.commit();
}

// More than one only if pasted text holds a `;`.
std::vector<std::string_view> PostgreSqlConnection::statementsOf(const Effect& effect) const {
  const std::string_view text = SqlStatement::of(effect).sql(effect);
  refuseNul(text);
  if (SqlStatement::of(effect).isFixed()) return {text};
  if (session_.misreadsBackslashes(text)) {
    throw sqlError("'$' cannot paste safely while standard_conforming_strings is off; turn it on, or use ?name",
                   state::kNotSupported);
  }
  std::vector<std::string_view> statements = sql::statementsIn(text, kDialect);
  if (statements.size() > 1 && effect.valueCount != 0) {
    throw sqlError("pasted text made several statements of one that has parameters", state::kNotSupported);
  }
  return statements;
}

Applied PostgreSqlConnection::applyAlone(const Effect& effect, bool recoverable) {
  Applied applied{.count = 1};
  for (const std::string_view statement : statementsOf(effect)) {
    applied.affectedRows += runAlone(effect, std::string(statement), recoverable);
  }
  return applied;
}

std::uint64_t PostgreSqlConnection::runAlone(const Effect& effect, const std::string& statement, bool recoverable) {
  const Verb verb = sql::verbOf(statement, kDialect);
  if (verb == Verb::Begin) {
    transaction_.begin(statement);
  } else if (verb == Verb::Commit) {
    transaction_.commit();
  } else if (verb == Verb::Rollback) {
    transaction_.rollback();
    cache_.forget();
  } else if (startsWithWords(statement, {"PREPARE", "TRANSACTION"}) && isDryRun()) {
    skipInDryRun(statement);
  } else if (verb != Verb::None) {
    transaction_.enter();
    return runGuarded(effect, statement, verb, recoverable);
  }
  return 0;
}

std::uint64_t PostgreSqlConnection::runGuarded(const Effect& effect, const std::string& statement, Verb verb,
                                               bool recoverable) {
  const std::span<const Value> values = effect.values();
  cache_.makeRoom();
  const Prepared* const prepared =
      values.empty() ? nullptr : &cache_.preparedFor(cache_.shapeOf(effect, statement), values);
  const bool inTransaction = session_.inTransaction();
  // After a dry run's first COMMIT, its savepoint keeps the server from changing the transaction's mode.
  const bool mustGuard = isDryRun() && verb != Verb::Savepoint && transaction_.hasDryCommit();
  const bool isGuarded = mustGuard || ((recoverable || isDryRun()) && inTransaction && !refusesGuard(statement, verb));
  if (isGuarded) session_.runOwn(kSetGuard);
  Result result;
  try {
    result = execute(statement, prepared, values);
  } catch (Error& error) {
    if (!error.isFatal() && isGuarded && session_.inTransaction()) {
      session_.runOwn(kUndoToGuard);
    } else if (inTransaction && recoverable) {
      error.markFatal();
    }
    const bool needsNoTransaction = hasState(error, state::kInsideTransaction) ||
                                    (hasState(error, state::kCannotEndTransaction) && transaction_.isAutomatic());
    if (!isDryRun() || !isGuarded || !needsNoTransaction) throw;
    skipInDryRun(statement);
    return 0;
  }
  // Releasing or going back to an earlier savepoint has taken the guard with it.
  if (isGuarded && !sql::controlsTransaction(verb) && session_.inTransaction()) session_.runOwn(kReleaseGuard);
  noteSideEffects(statement, result);
  return affectedRowsOf(result);
}

Result PostgreSqlConnection::execute(const std::string& statement, const Prepared* prepared,
                                     std::span<const Value> values) {
  prepared != nullptr ? sendPrepared(*prepared, values) : send(statement);
  return session_.finish();
}

void PostgreSqlConnection::send(const std::string& statement) {
  session_.require(PQsendQueryParams(session_.get(), statement.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0));
  PQsetSingleRowMode(session_.get());
}

void PostgreSqlConnection::noteSideEffects(std::string_view statement, const Result& result) {
  const std::string_view tag = PQcmdStatus(result.get());
  if (tag == "DEALLOCATE ALL" || tag == "DISCARD ALL") {
    cache_.noteDeallocated();
  } else if (tag != "SAVEPOINT" && tag != "RELEASE" && tag != "NOTIFY" && affectedRowsOf(result) == 0) {
    cache_.forget();
    hasChangedTables_ = true;
  }
  if (tag == "DISCARD ALL" || startsWithWords(statement, {"RESET", "ALL"})) session_.runOwn(settings_);
  session_.keepFormats();
}

void PostgreSqlConnection::skipInDryRun(std::string_view statement) {
  run().warn("--dry-run skipped a statement that cannot run in a transaction: " + excerpt(statement, 200));
}

void PostgreSqlConnection::sendPrepared(const Prepared& prepared, std::span<const Value> values) {
  if (const std::optional<Error> error = arguments_.bind(values, prepared.parameters, zone_)) throw Error(*error);
  session_.require(PQsendQueryPrepared(session_.get(), prepared.name.c_str(), arguments_.count(), arguments_.values(),
                                       arguments_.lengths(), arguments_.formats(), 0));
  PQsetSingleRowMode(session_.get());
}

std::uint64_t PostgreSqlConnection::runQuery(const Effect& effect, RowConsumer& rows) {
  const auto described = [&](auto work) {
    try {
      return work();
    } catch (Error& error) {
      SqlStatement::of(effect).describe(error, effect);
      throw;
    }
  };
  std::uint64_t affectedRows = 0;
  for (const std::string_view statement : described([&] { return statementsOf(effect); })) {
    const std::shared_ptr<const Layout> layout = described([&] { return startQuery(effect, statement); });
    // Under autocommit, a change must not be left to depend on how far its rows were read.
    const bool releasesSession =
        rows.mayUse(store_) || (transaction_.isAutomatic() && sql::changesRows(sql::verbOf(statement, kDialect)));
    const QueryOutcome outcome = readResult(session_, cache_, layout, zone_, rows, releasesSession);
    if (outcome.error) described([&] { throw Error(*outcome.error); });
    outcome.wasSmall ? void(lookups_.insert(effect.statement)) : void(lookups_.erase(effect.statement));
    affectedRows += outcome.affectedRows;
  }
  described([&] {
    cache_.doubtPlans();
    session_.keepFormats();
    finishStatements(1);
  });
  return affectedRows;
}

std::shared_ptr<const Layout> PostgreSqlConnection::startQuery(const Effect& effect, std::string_view statement) {
  transaction_.enter();
  const bool isLookup = lookups_.contains(effect.statement);
  if (effect.valueCount != 0 || (isLookup && SqlStatement::of(effect).isFixed())) {
    cache_.makeRoom();
    const Prepared& prepared = cache_.preparedFor(cache_.shapeOf(effect, statement), effect.values());
    requireRows(*prepared.layout, statement);
    sendPrepared(prepared, effect.values());
    return prepared.layout;
  }
  const std::string text(statement);
  if (isLookup && isPlainSelect(text)) {
    send(text);
    return nullptr;
  }
  std::shared_ptr<const Layout> layout = cache_.currentLayoutOf(text);
  requireRows(*layout, text);
  // COPY's rows cost libpq far less, but it takes no parameters.
  const bool copies = options().mayBatch() && isPlainSelect(text);
  send(copies ? "COPY (" + text + "\n) TO STDOUT" : text);
  return layout;
}

}  // namespace
}  // namespace scriptella::postgresql

namespace scriptella {

void registerPostgreSqlDriver(Registry& registry) {
  registry.addDriver({
      .name = "postgresql",
      .open = [](const ConnectionConfig& config) { return std::make_unique<postgresql::PostgreSqlConnection>(config); },
      .aliases = {"org.postgresql.Driver", "scriptella.driver.postgresql.Driver"},
      .urlPrefixes = {"jdbc:postgresql:", "postgresql:", "postgres:"},
      .countsStatements = true,
      .supportsDryRun = true,
  });
}

}  // namespace scriptella
