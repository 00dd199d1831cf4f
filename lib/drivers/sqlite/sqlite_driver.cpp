// The SQLite driver. It applies a run of statements in order on the job's thread, and queues nothing.
#include <algorithm>

#include "drivers/built_in.hpp"
#include "drivers/sql/sql_connection.hpp"
#include "drivers/sqlite/run_merger.hpp"
#include "drivers/sqlite/session.hpp"

namespace scriptella::sqlite {
namespace {

class SqliteConnection final : public sql::SqlConnection {
 public:
  SqliteConnection(const ConnectionConfig& config, const Location& location, const Settings& settings)
      : SqlConnection(config, sql::Dialect::Sqlite, parameterEncoder(settings.datesAsMillis)),
        mayMerge_(options().mayBatch() && !options().autocommit),
        open_(std::make_unique<Open>(config, location, settings, options())) {}

  Applied apply(Effects effects, bool recoverable) override {
    Applied applied;
    try {
      while (applied.count < effects.size() && !applied.error)
        applyNext(effects.subspan(applied.count), recoverable, applied);
    } catch (const Error& error) {
      applied.error = error;
    } catch (const Cancelled&) {
      if (applied.count == effects.size()) throw;
    }
    return applied;
  }

  std::uint64_t runQuery(const Effect& effect, RowConsumer& rows) override {
    const std::uint64_t changed = session().query(effect, rows);
    if (countTowardsCommit(1)) session().commitWhenFree();
    return changed;
  }

  [[nodiscard]] Batching batching() const override { return {.mode = Batching::Mode::Runs}; }
  [[nodiscard]] std::optional<Product> product() const override { return Product{"SQLite", sqlite3_libversion()}; }
  [[nodiscard]] std::string store() const override { return open_ ? open_->session.store() : std::string(); }

  void beginIsolated() override { session().beginIsolated(); }
  void keepIsolated() override { session().endIsolated(true); }
  void undoIsolated() override { session().endIsolated(false); }

  void commit() override { session().commit(); }
  void rollback() override { session().abandon(); }
  // Closing rolls back what is left, which in a dry run is everything.
  void close() override { open_.reset(); }

 private:
  struct Open {
    Open(const ConnectionConfig& config, const Location& location, const Settings& settings,
         const sql::Options& options)
        : session(config, location, settings, options), runs(session) {}
    Session session;
    RunMerger runs;
  };

  [[nodiscard]] Session& session() const { return open_->session; }

  // Applies a merged stretch if the effects start with one, and then one effect alone.
  void applyNext(Effects effects, bool recoverable, Applied& applied) {
    std::shared_ptr<Plan> plan = session().knownPlanOf(*effects.front());
    if (mayMerge_ && effects.size() > 1 && plan && RunMerger::mayMerge(*plan, recoverable)) {
      const Effects allowed = effects.first(std::min<std::uint64_t>(effects.size(), statementsUntilCommit()));
      Applied merged = open_->runs.applyFirst(allowed, recoverable);
      countTowardsCommit(merged.count);
      applied.count += merged.count;
      applied.affectedRows += merged.affectedRows;
      applied.error = std::move(merged.error);
      if (applied.error) return;
      effects = effects.subspan(merged.count);
      if (merged.count != 0) plan = session().knownPlanOf(*effects.front());
    }
    run().checkpoint();
    const std::uint64_t changed = session().execute(*effects.front(), plan.get(), recoverable);
    if (countTowardsCommit(1)) session().commitWhenFree();
    applied.affectedRows += changed;
    ++applied.count;
  }

  const bool mayMerge_;
  std::unique_ptr<Open> open_;
};

std::unique_ptr<Connection> open(const ConnectionConfig& config) {
  const Location location(config);
  return std::make_unique<SqliteConnection>(config, location, Settings(config, location));
}

}  // namespace
}  // namespace scriptella::sqlite

namespace scriptella {

void registerSqliteDriver(Registry& registry) {
  registry.addDriver({.name = "sqlite",
                      .open = sqlite::open,
                      .aliases = {"org.sqlite.JDBC"},
                      .urlPrefixes = {"jdbc:sqlite:", "sqlite:"},
                      .errorTypes = sql::sqlErrorTypes(sqlite::kErrorType, false),
                      .countsStatements = true,
                      .supportsDryRun = true});
}

}  // namespace scriptella
