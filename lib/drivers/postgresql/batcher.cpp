#include "drivers/postgresql/batcher.hpp"

#include <algorithm>

#include "drivers/postgresql/errors.hpp"

namespace scriptella::postgresql {
namespace {

using sql::SqlStatement;

constexpr std::size_t kLongestPipeline = 8192;
// A pipeline ends before a stretch for COPY only if that makes up for the round trips.
constexpr std::size_t kStretchWorthAPause = 64;
// How many go in a pipeline when COPY cannot take the next few rows, before it is tried again.
constexpr std::size_t kDetour = 128;
// Fewer statements gain nothing from sharing a savepoint.
constexpr std::size_t kFewestSharing = 4;

Effects atMost(Effects effects, std::size_t count) { return effects.first(std::min(count, effects.size())); }

// Those from the first on that have its SQL.
Effects stretchOf(Effects effects) {
  const auto differs = [&](const Effect* effect) { return !sql::haveSameSql(*effects.front(), *effect); };
  return {effects.begin(), std::ranges::find_if(effects, differs)};
}

std::string_view sqlOf(const Effect& effect) { return SqlStatement::of(effect).sql(effect); }

bool violatesConstraint(const Error& error) { return error.diagnostic().sqlState.value_or("").starts_with("23"); }
bool blamesData(const Error& error) {
  return violatesConstraint(error) || error.diagnostic().sqlState.value_or("").starts_with("22");
}

void add(Applied& total, Applied part) {
  total.count += part.count;
  total.affectedRows += part.affectedRows;
  total.error = std::move(part.error);
}

}  // namespace

bool Batcher::accepts(const Effect& effect) const {
  const std::string_view text = sqlOf(effect);
  const sql::Verb verb = sql::verbOf(text, kDialect);
  const bool isCall = verb == sql::Verb::Other && sql::Lexer(text, kDialect).peek().is("CALL");
  if ((verb != sql::Verb::Select && !sql::changesRows(verb) && !isCall) || text.find('\0') != text.npos) return false;
  if (SqlStatement::of(effect).isFixed()) return true;
  if (session_.misreadsBackslashes(text)) return false;
  return text.find(';') == text.npos || sql::statementsIn(text, kDialect).size() == 1;
}

Applied Batcher::apply(Effects effects, bool recoverable) {
  cache_.makeRoom();
  if (recoverable) effects = atMost(effects, 2 * std::max({sinceFailure_, lastGap_, kFewestSharing / 2}));
  CopyPlan* const plan = copyPlanFor(effects, kFewestCopied, recoverable);
  Applied applied = plan != nullptr ? copy(*plan, stretchOf(effects), recoverable) : queue(effects, recoverable, true);
  sinceFailure_ += applied.count;
  if (applied.error) lastGap_ = std::exchange(sinceFailure_, 0);
  return applied;
}

CopyPlan* Batcher::copyPlanFor(Effects effects, std::size_t fewest, bool recoverable) {
  const Effect& first = *effects.front();
  if (first.valueCount == 0 || stretchOf(atMost(effects, fewest)).size() < fewest) return nullptr;
  const std::size_t upcoming = stretchOf(atMost(effects, kWorthPlanning)).size();
  MergePlan& plan = cache_.planOf(cache_.shapeOf(first, sqlOf(first)), upcoming);
  return plan.copy && (plan.isReplayable || !recoverable) ? &*plan.copy : nullptr;
}

Applied Batcher::copy(CopyPlan& plan, Effects effects, bool recoverable) {
  Copier::Attempt attempt = copier_.copy(plan, effects);
  if (attempt.error) return locateFailure(plan, effects, std::move(attempt), recoverable);
  if (attempt.rows == 0) return queue(atMost(effects, kDetour), recoverable, false);
  return {attempt.rows, attempt.rows};
}

// COPY reads ahead and checks keys late, so an earlier row than the one that it blames may fail too. The rows before
// that one, or half of them if it blames none, are copied again. The last few go as INSERTs, which have the last word.
Applied Batcher::locateFailure(CopyPlan& plan, Effects effects, Copier::Attempt failed, bool recoverable) {
  Applied applied;
  const Copier::Attempt first = failed;
  std::size_t end = 0;
  for (Copier::Attempt attempt = failed; attempt.rows != 0;) {
    if (attempt.error) {
      if (hasState(*attempt.error, state::kStatementCancelled)) return {applied.count, applied.count, attempt.error};
      failed = attempt;
      end = applied.count + (failed.line != 0 ? failed.line : failed.rows);
      // Another try would draw other numbers, and so meet other keys. Duplicates are found in order.
      const bool isDuplicate = failed.line != 0 && hasState(*attempt.error, state::kUniqueViolation);
      if (plan.takesSequence && isDuplicate && !plan.hasForeignKey) return {end - 1, end - 1, attempt.error};
    } else {
      add(applied, {attempt.rows, attempt.rows});
    }
    const std::size_t left = end - applied.count;
    const std::size_t count = failed.line != 0 ? left - 1 : left / 2;
    if (count < kFewestCopied) break;
    attempt = copier_.copy(plan, effects.subspan(applied.count, count));
  }
  while (applied.count < end && !applied.error) {
    add(applied, queue(effects.subspan(applied.count, end - applied.count), recoverable, false));
  }
  if (!plan.takesSequence) return applied;
  // If it passes now, that is only for the numbers that were skipped.
  if (!applied.error && blamesData(*failed.error)) return {end - 1, end - 1, failed.error};
  // Only the first try gave the row the number that its INSERT would have had, which the error may quote.
  const bool isFirstError = applied.error && first.line == applied.count + 1 &&
                            applied.error->diagnostic().sqlState == first.error->diagnostic().sqlState;
  if (isFirstError && violatesConstraint(*first.error)) applied.error = first.error;
  return applied;
}

Applied Batcher::queue(Effects effects, bool recoverable, bool yieldsToCopy) {
  try {
    gather(atMost(effects, kLongestPipeline), recoverable, yieldsToCopy);
  } catch (const Error& error) {
    // A later statement is tried again when its turn comes: an earlier one may yet make its table.
    if (steps_.empty() || error.isFatal()) return {.error = error};
  }
  const Guard guard = guardFor(recoverable);
  bool wasUndone = false;
  Applied applied = send(steps_, guard, wasUndone);
  while (guard == Guard::Shared && wasUndone && applied.count != 0) {
    Applied replayed = send(std::span(steps_).first(applied.count), guard, wasUndone);
    if (!replayed.error) replayed.error = std::move(applied.error);
    applied = std::move(replayed);
  }
  if (mayRunFunctions_) cache_.doubtPlans();
  return applied;
}

void Batcher::gather(Effects effects, bool recoverable, bool yieldsToCopy) {
  steps_.clear();
  mayRunFunctions_ = false;
  for (std::size_t i = 0; i < effects.size() && (i == 0 || !cache_.isFull()); ++i) {
    const Effect& effect = *effects[i];
    Step step{&effect};
    if (i != 0 && sql::haveSameSql(*effects[i - 1], effect)) {
      step.shape = steps_.back().shape;
      step.isTwin = steps_.back().isTwin;
    } else {
      if (i != 0 && !accepts(effect)) return;
      if (i != 0 && yieldsToCopy && copyPlanFor(effects.subspan(i), kStretchWorthAPause, recoverable) != nullptr)
        return;
      mayRunFunctions_ |= !sql::changesRows(sql::verbOf(sqlOf(effect), kDialect));
      if (effect.valueCount != 0) {
        Shape* const twin = cache_.twinOf(effect, sqlOf(effect));
        step.isTwin = twin != nullptr;
        step.shape = step.isTwin ? twin : &cache_.shapeOf(effect, sqlOf(effect));
      }
    }
    if (step.shape != nullptr) step.prepared = &cache_.preparedFor(*step.shape, effect.values());
    steps_.push_back(step);
  }
}

Batcher::Guard Batcher::guardFor(bool recoverable) {
  if (!recoverable || !session_.inTransaction()) return Guard::None;
  const auto isReplayable = [&](const Step& step) {
    return step.shape != nullptr && !step.isTwin && cache_.planOf(*step.shape, steps_.size()).isReplayable;
  };
  const bool mayShare = steps_.size() >= kFewestSharing && !mayRunFunctions_;
  return mayShare && std::ranges::all_of(steps_, isReplayable) ? Guard::Shared : Guard::Each;
}

// With a shared guard, `wasUndone` means that the steps before the failure are undone too, though they are counted.
Applied Batcher::send(std::span<const Step> steps, Guard guard, bool& wasUndone) {
  wasUndone = false;
  std::optional<Error> unsendable;
  Pipeline pipeline(session_);
  try {
    if (guard == Guard::Shared) pipeline.control(kSetGuard);
    for (const Step& step : steps) {
      if (step.prepared != nullptr)
        unsendable = arguments_.bind(step.effect->values(), step.prepared->parameters, zone_);
      if (unsendable || pipeline.outcome().error) break;
      if (guard == Guard::Each) pipeline.control(kSetGuard);
      if (step.prepared == nullptr) {
        pipeline.execute(sqlOf(*step.effect));
      } else if (step.isTwin) {
        pipeline.execute(sqlOf(*step.effect), step.prepared->declared, arguments_);
      } else {
        pipeline.execute(step.prepared->name, arguments_);
      }
      if (guard == Guard::Each) pipeline.control(kReleaseGuard);
    }
    if (guard == Guard::Shared) pipeline.control(kReleaseGuard);
    const Pipeline::Outcome outcome = pipeline.finish();
    wasUndone = outcome.error && guard != Guard::None;
    if (wasUndone) session_.runOwn(kUndoToGuard);
    return {outcome.succeeded, outcome.affectedRows, outcome.error ? outcome.error : unsendable};
  } catch (const Error& fatal) {
    wasUndone = false;
    return {std::min(pipeline.outcome().succeeded, steps.size() - 1), pipeline.outcome().affectedRows, fatal};
  }
}

}  // namespace scriptella::postgresql
