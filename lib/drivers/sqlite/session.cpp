#include "drivers/sqlite/session.hpp"

#include <algorithm>

#include "drivers/sql/splitter.hpp"
#include "value/errors.hpp"

namespace scriptella::sqlite {
namespace {

using sql::SqlStatement;
using sql::Verb;

constexpr std::uint64_t kDefaultKeptPlans = 100;
constexpr std::uint64_t kMostKeptPlans = 1000;

Parameters parametersOf(const Effect& effect) {
  return {effect.firstValue, static_cast<std::uint32_t>(SqlStatement::of(effect).parameterCount())};
}

bool isNamedByLazyConnection(const ConnectionConfig& own, const Location& location) {
  return std::ranges::any_of(own.run->lazyConnections("sqlite"), [&](const ConnectionConfig* other) {
    return other != &own && Location::isValid(*other) && Location(*other).path == location.path;
  });
}

bool setsForeignKeys(std::string_view sql) {
  sql::Lexer lexer(sql, kDialect);
  return lexer.accept("PRAGMA") && lexer.accept("foreign_keys") && !lexer.atEnd();
}

Error pastedParameterError() {
  return sqliteError(SQLITE_ERROR, "pasted text has put a parameter into a comment or quotes");
}

}  // namespace

Session::Session(const ConnectionConfig& config, const Location& location, const Settings& settings,
                 const sql::Options& options)
    : run_(*config.run),
      autocommits_(options.autocommit),
      // Another connection, even to the same file, cannot change what a running query sees.
      store_("sqlite:" + std::to_string(reinterpret_cast<std::uintptr_t>(this))),
      database_(config.dryRun ? dryRunName(location) : location.name, run_),
      pageCache_(run_, database_),
      catalog_(database_),
      merger_(database_),
      literals_(database_),
      plans_(database_, catalog_, std::min(options.cacheSize.value_or(kDefaultKeptPlans), kMostKeptPlans)),
      cursors_(run_),
      transaction_(database_, catalog_, cursors_, config.dryRun),
      file_(run_, location.path, database_, transaction_) {
  if (config.dryRun) dryRun_.emplace();
  database_.waitForLocks(settings.busyTimeout, [this] { file_.clearReaders(); });
  for (const std::string& pragma : settings.pragmas) database_.control(pragma);
  if (settings.setsCacheSize) pageCache_.settle();
  file_.makeRoomForOthers(isNamedByLazyConnection(config, location));
}

void Session::blame(Error& error, const Effect& effect) const {
  SqlStatement::of(effect).describe(error, effect);
  if (transaction_.isLost()) error.markFatal();
}

std::shared_ptr<Plan> Session::knownPlanOf(const Effect& effect) {
  const SqlStatement& statement = SqlStatement::of(effect);
  std::shared_ptr<Plan> plan = plans_.find(statement.sql(effect));
  return plan && plan->parameterCount() == statement.parameterCount() ? plan : nullptr;
}

template <typename Run>
std::uint64_t Session::forEachStatement(const Effect& effect, Run run) {
  const SqlStatement& statement = SqlStatement::of(effect);
  const std::string_view sql = statement.sql(effect);
  const bool mayBeSeveral = !statement.isFixed() && sql.find(';') != std::string_view::npos;
  const std::vector<std::string_view> parts = mayBeSeveral ? sql::statementsIn(sql, kDialect) : std::vector{sql};
  std::uint64_t changed = 0;
  std::size_t first = 0;
  for (const std::string_view& part : parts) {
    std::shared_ptr<Plan> plan;
    try {
      if (dryRun_ && !admitToDryRun(part)) continue;
      plan = plans_.get(part);
      const std::size_t end = first + plan->parameterCount();
      if (end > statement.parameterCount()) throw strayParameterError("?");
      if (&part == &parts.back() && end < statement.parameterCount()) throw pastedParameterError();
    } catch (Error& error) {
      blame(error, effect);
      throw;
    }
    if (plan->statement() != nullptr) changed += run(*plan, first);
    first += plan->parameterCount();
  }
  return changed;
}

// Null unless the effect inserts a row of literals, which are then in `literals_`.
std::shared_ptr<Plan> Session::planOfLiterals(const Effect& effect) {
  const SqlStatement& statement = SqlStatement::of(effect);
  if (statement.parameterCount() != 0 || !literals_.read(statement.sql(effect))) return nullptr;
  try {
    return plans_.get(literals_.pattern());
  } catch (const Error&) {
    return nullptr;  // The statement fails as it was written, so that the message speaks of that.
  }
}

bool Session::admitToDryRun(std::string_view sql) {
  if (!sql::needsNoTransaction(sql)) return true;
  const DryRun::Treatment treatment = DryRun::treat(database_, sql, transaction_.isOpen());
  if (treatment == DryRun::Treatment::Skip) run_.warn("a dry run skips " + inQuotes(sql));
  if (treatment == DryRun::Treatment::Done) catalog_.forget();
  if (treatment == DryRun::Treatment::InTransaction) transaction_.startUnseen("BEGIN");
  return treatment == DryRun::Treatment::Run || treatment == DryRun::Treatment::InTransaction;
}

std::uint64_t Session::execute(const Effect& effect, Plan* plan, bool recoverable) {
  const std::shared_ptr<Plan> pattern = plan == nullptr ? planOfLiterals(effect) : nullptr;
  if (pattern) plan = pattern.get();
  const auto runOne = [&](Plan& one, std::size_t first) {
    try {
      return run(one, pattern ? literals_.parameters() : parametersOf(effect), first, recoverable);
    } catch (Error& error) {
      blame(error, effect);
      // With nothing to keep, this only lets go of the file.
      if (autocommits_ && !holdsAutocommit_ && !error.isFatal()) commitWhenFree();
      throw;
    }
  };
  return plan != nullptr ? runOne(*plan, 0) : forEachStatement(effect, runOne);
}

std::uint64_t Session::run(Plan& plan, Parameters parameters, std::size_t first, bool recoverable) {
  if (sql::controlsTransaction(plan.verb()) && controlTransaction(plan)) return 0;
  // These may read the schema. Inside the transaction that would hold a read lock, and SQLite does not wait for
  // another program's write lock while it holds one.
  plan.bind(parameters, first);
  const bool needsGuard = (recoverable || autocommits_) && changesRows(plan.verb()) && plan.target().mayFailPartway;
  prepareFor(plan);
  const std::uint64_t changed = needsGuard ? runGuarded(plan) : runToEnd(plan);
  finish(plan);
  return changed;
}

std::uint64_t Session::runToEnd(Plan& plan) {
  while (database_.step(plan.statement())) {
  }
  return changesRows(plan.verb()) ? static_cast<std::uint64_t>(sqlite3_changes64(database_.handle())) : 0;
}

std::uint64_t Session::runGuarded(Plan& plan) {
  transaction_.beginStatement();
  std::uint64_t changed = 0;
  try {
    changed = runToEnd(plan);
  } catch (const Error&) {
    transaction_.endStatement(false);
    throw;
  }
  transaction_.endStatement(true);
  return changed;
}

// Gives false for what SQLite runs as it is written.
bool Session::controlTransaction(const Plan& plan) {
  switch (plan.verb()) {
    case Verb::Begin:
      transaction_.start(plan.sql());
      holdsAutocommit_ = true;
      return true;
    case Verb::Commit:
      commit();
      return true;
    case Verb::Rollback:
      transaction_.rollback();
      holdsAutocommit_ = false;
      return true;
    default:
      return false;
  }
}

void Session::prepareFor(const Plan& plan, std::size_t rows) {
  pageCache_.expect(rows);
  const Verb verb = plan.verb();
  if (verb == Verb::RollbackTo || (verb == Verb::Ddl && startsWithIgnoringCase(plan.sql(), "DROP")))
    cursors_.detachAll();
  if (!plan.needsNoTransaction()) return transaction_.enter();
  if (sql::hasWord(plan.sql(), kDialect, "cache_size")) pageCache_.settle();
  if (transaction_.isOpen() && setsForeignKeys(plan.sql())) {
    run_.warn("SQLite ignores " + inQuotes(plan.sql()) +
              " inside a transaction; put COMMIT before it, or set the connection's property foreign_keys");
  }
}

void Session::finish(const Plan& plan) {
  const Verb verb = plan.verb();
  transaction_.noteWork(plan);
  database_.reclaimTimeout();
  if (verb == Verb::Ddl || verb == Verb::RollbackTo || verb == Verb::Other) catalog_.forget();
  if (dryRun_ && plan.needsNoTransaction()) dryRun_->noteAttachedFiles(database_);
  if (autocommits_ && !holdsAutocommit_ && !transaction_.hasUserSavepoints()) commitWhenFree();
}

std::uint64_t Session::query(const Effect& effect, RowConsumer& rows) {
  const auto runOne = [&](Plan& plan, std::size_t first) { return runQuery(effect, plan, first, rows); };
  const std::shared_ptr<Plan> plan = knownPlanOf(effect);
  return plan ? runOne(*plan, 0) : forEachStatement(effect, runOne);
}

std::uint64_t Session::runQuery(const Effect& effect, Plan& plan, std::size_t first, RowConsumer& rows) {
  std::optional<Cursor> cursor;
  try {
    if (sqlite3_column_count(plan.statement()) == 0) {
      throw sqliteError(SQLITE_ERROR, "a query must return a result set; put this statement in a <script>");
    }
    plan.bind(parametersOf(effect), first);
    prepareFor(plan);
    cursor.emplace(cursors_, database_, plan);
    cursor->deliver(rows, store_);
  } catch (Error& error) {
    if (!cursor || cursor->hasFailed()) blame(error, effect);
    throw;
  }
  finish(plan);
  return cursor->changedRows();
}

Merger::Outcome Session::insertMerged(Plan& plan, std::span<const Value* const> rows) {
  prepareFor(plan, rows.size());
  transaction_.noteWork(plan);
  return merger_.insert(plan, rows);
}

void Session::commitWhenFree() {
  isCommitDue_ = transaction_.isIsolated();
  if (!isCommitDue_) commit();
}

void Session::commit() {
  if (transaction_.hasWrittenFile()) file_.clearReaders();
  transaction_.commit();
  holdsAutocommit_ = isCommitDue_ = false;
  // Between two transactions another program may change the schema, but asking after each statement costs too much.
  if (!autocommits_) catalog_.forget();
}

void Session::endIsolated(bool keepsWork) {
  transaction_.endIsolated(keepsWork);
  if (isCommitDue_ && !transaction_.isLost()) commit();
}

}  // namespace scriptella::sqlite
