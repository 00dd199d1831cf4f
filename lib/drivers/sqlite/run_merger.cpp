#include "drivers/sqlite/run_merger.hpp"

#include <algorithm>

namespace scriptella::sqlite {
namespace {

constexpr std::size_t kShortestStretch = 8;
constexpr std::size_t kSmallestWindow = 128;
constexpr std::size_t kMostGroups = 16;

// A rowid that is no integer fails its statement in a way that leaves the fate of earlier rows open.
bool hasFitRowid(const Target& target, const Value* row) {
  if (!target.rowidParameter) return true;
  const Value& rowid = row[*target.rowidParameter];
  return rowid.kind() == Kind::Integer || rowid.isNull() || (rowid.isText() && plainInteger(rowid.chars()));
}

// The same goes for a number that its column would round.
bool hasOnlyStorableValues(const Target& target, const Value* row) {
  for (std::size_t index = 0; index < target.columns.size(); ++index) {
    const Column* const column = target.columns[index];
    const bool isAlwaysKept = column->affinity == Affinity::Text && row[index].kind() == Kind::Double;
    if (!isAlwaysKept && !isStoredAsIs(row[index], column)) return false;
  }
  return true;
}

}  // namespace

bool RunMerger::mayMerge(Plan& plan, bool recoverable) {
  if (plan.verb() != sql::Verb::Insert || plan.parameterCount() == 0) return false;
  const Target& target = plan.target();
  return !target.mergedSql.empty() && (!recoverable || (target.table->failsCleanly && !target.resolvesConflicts));
}

Applied RunMerger::applyFirst(Effects effects, bool recoverable) {
  if (recoverable) effects = effects.first(std::min(effects.size(), std::max(window_, kSmallestWindow)));
  const std::size_t length = gather(effects, recoverable);
  if (length < kShortestStretch) return {};
  const Effects stretch = effects.first(length - 1);
  groupOf(*effects[length - 1], recoverable)->rows.pop_back();
  return recoverable ? applyRecoverably(stretch) : applyGroups(stretch);
}

std::size_t RunMerger::gather(Effects effects, bool recoverable) {
  groupCount_ = 0;
  std::size_t length = 0;
  for (; length < effects.size(); ++length) {
    const Effect& effect = *effects[length];
    Group* const group = groupOf(effect, recoverable);
    if (group == nullptr) break;
    if (recoverable) {
      const Target& target = group->plan->target();
      if (!hasFitRowid(target, effect.firstValue) || !hasOnlyStorableValues(target, effect.firstValue)) break;
    }
    group->rows.push_back(effect.firstValue);
  }
  return length;
}

// Null if the effect cannot join the stretch.
RunMerger::Group* RunMerger::groupOf(const Effect& effect, bool recoverable) {
  const std::span<Group> groups(groups_.data(), groupCount_);
  for (Group& group : groups) {
    if (sql::haveSameSql(*group.first, effect)) return &group;
  }
  if (groupCount_ == (recoverable ? 1 : kMostGroups)) return nullptr;
  std::shared_ptr<Plan> plan = session_.knownPlanOf(effect);
  if (!plan || !mayMerge(*plan, recoverable)) return nullptr;
  const Table& table = *plan->target().table;
  const auto mustKeepOrder = [&](const Group& group) {
    const Table& other = *group.plan->target().table;
    // After an upsert that inserts nothing, `last_insert_rowid()` is that of an earlier statement.
    const bool resolvesConflicts = plan->target().resolvesConflicts || group.plan->target().resolvesConflicts;
    return resolvesConflicts || other.identity == table.identity || !other.hasRowid || !table.hasRowid;
  };
  if (std::ranges::any_of(groups, mustKeepOrder)) return nullptr;
  if (groupCount_ == groups_.size()) groups_.emplace_back();
  Group& group = groups_[groupCount_++];
  group.first = &effect;
  group.plan = std::move(plan);
  group.rows.clear();
  return &group;
}

Applied RunMerger::applyGroups(Effects stretch) {
  Applied applied{.count = stretch.size()};
  std::size_t passedOver = 0;
  for (Group& group : std::span(groups_.data(), groupCount_)) {
    if (group.rows.empty()) continue;
    Merger::Outcome outcome = session_.insertMerged(*group.plan, group.rows);
    passedOver += outcome.inserted - outcome.changed;
    if (!outcome.error) continue;
    // The first error in the run's own order wins.
    const auto failed = std::ranges::find(stretch, group.rows[outcome.inserted], &Effect::firstValue);
    const auto position = static_cast<std::size_t>(failed - stretch.begin());
    session_.blame(*outcome.error, **failed);
    const bool isFatal = outcome.error->isFatal();
    if (position < applied.count) applied = {.count = position, .error = std::move(outcome.error)};
    if (isFatal) break;
  }
  applied.affectedRows = applied.count - passedOver;
  return applied;
}

Applied RunMerger::applyRecoverably(Effects stretch) {
  Group& group = groups_.front();
  Merger::Outcome outcome = session_.insertMerged(*group.plan, group.rows);
  Applied applied{.count = outcome.inserted, .affectedRows = outcome.inserted};
  window_ = 2 * outcome.inserted;
  if (!outcome.error) return applied;
  session_.blame(*outcome.error, *stretch[outcome.inserted]);
  // Run alone, a row that broke a constraint fails again, and leaves `changes()` as it should.
  if (outcome.error->diagnostic().vendorCode == SQLITE_CONSTRAINT && !outcome.error->isFatal()) return applied;
  if (outcome.inserted != 0) outcome.error->markFatal();
  applied.error = std::move(outcome.error);
  return applied;
}

}  // namespace scriptella::sqlite
