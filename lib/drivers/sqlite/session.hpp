// An open connection's database, with all that it takes to run one statement by the rules of a job.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "drivers/sql/options.hpp"
#include "drivers/sqlite/cursor.hpp"
#include "drivers/sqlite/dry_run.hpp"
#include "drivers/sqlite/literal_insert.hpp"
#include "drivers/sqlite/merger.hpp"
#include "drivers/sqlite/page_cache.hpp"
#include "drivers/sqlite/plan.hpp"
#include "drivers/sqlite/settings.hpp"
#include "drivers/sqlite/shared_file.hpp"
#include "drivers/sqlite/transaction.hpp"

namespace scriptella::sqlite {

// Errors name their statement, and are fatal if the transaction is lost. Counts are of rows that statements changed.
class Session {
 public:
  Session(const ConnectionConfig& config, const Location& location, const Settings& settings,
          const sql::Options& options);

  // The effect's plan if its SQL has run before, or else null.
  std::shared_ptr<Plan> knownPlanOf(const Effect& effect);
  // `plan` is what `knownPlanOf` gave. If `recoverable`, a failure leaves no trace.
  std::uint64_t execute(const Effect& effect, Plan* plan, bool recoverable);
  std::uint64_t query(const Effect& effect, RowConsumer& rows);
  // See Merger::insert. The error does not name its statement yet.
  Merger::Outcome insertMerged(Plan& plan, std::span<const Value* const> rows);
  void blame(Error& error, const Effect& effect) const;

  // Commits now, or at the end of a `new-tx` execution that is under way.
  void commitWhenFree();
  void commit();
  void abandon() { transaction_.abandon(); }
  void beginIsolated() { transaction_.beginIsolated(); }
  void endIsolated(bool keepsWork);

  [[nodiscard]] const std::string& store() const noexcept { return store_; }

 private:
  // Calls `run(plan, firstParameter)` for each statement in the effect's SQL, and adds up what it gives.
  template <typename Run>
  std::uint64_t forEachStatement(const Effect& effect, Run run);
  std::shared_ptr<Plan> planOfLiterals(const Effect& effect);
  bool admitToDryRun(std::string_view sql);
  std::uint64_t run(Plan& plan, Parameters parameters, std::size_t first, bool recoverable);
  std::uint64_t runGuarded(Plan& plan);
  std::uint64_t runToEnd(Plan& plan);
  bool controlTransaction(const Plan& plan);
  std::uint64_t runQuery(const Effect& effect, Plan& plan, std::size_t first, RowConsumer& rows);
  void prepareFor(const Plan& plan, std::size_t rows = 1);
  void finish(const Plan& plan);

  RunContext& run_;
  const bool autocommits_;
  const std::string store_;
  std::optional<DryRun> dryRun_;
  Database database_;
  PageCache pageCache_;
  Catalog catalog_;
  Merger merger_;
  LiteralInsert literals_;
  PlanCache plans_;
  Cursors cursors_;
  Transaction transaction_;
  SharedFile file_;
  bool holdsAutocommit_ = false;  // The job has begun a transaction itself.
  bool isCommitDue_ = false;
};

}  // namespace scriptella::sqlite
