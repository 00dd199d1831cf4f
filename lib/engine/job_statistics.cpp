// A run's counts, for the report and for progress.
#include <algorithm>

#include "engine/job_run.hpp"

namespace scriptella {
namespace {

// A query usually takes far longer than the scripts around it.
double weightOf(const Node& element) { return element.element.isQuery ? 50 : 1; }

std::optional<std::uint64_t> unlessUnknown(std::uint64_t count, bool zeroIsKnown) {
  return count > 0 || zeroIsKnown ? std::optional(count) : std::nullopt;
}

}  // namespace

ExecutionStatistics JobRun::statistics() const {
  ExecutionStatistics statistics;
  Metrics metrics;
  Tally total;
  for (const Node* node : runner_.started()) {
    if (node->body.link().spec().isInternal) continue;
    statistics.elements.push_back({node->element.location, node->successes, node->failures,
                                   unlessUnknown(node->tally.statements, node->body.link().driver().countsStatements),
                                   node->rows, node->workingNanos});
    total.statements += node->tally.statements;
    total.affectedRows += node->tally.affectedRows;
    metrics.queryRowsEmitted += node->rows;
  }
  bool allCount = true;
  for (const Link& link : links_) {
    if (link.spec().isInternal) continue;
    allCount &= link.driver().countsStatements;
    metrics.connections.push_back(link.metrics());
    if (!link.spec().config.text("rejects").empty()) metrics.rejectedRows = rejectedRows_;
  }
  metrics.executedStatements = unlessUnknown(total.statements, allCount);
  metrics.affectedRowsReported = unlessUnknown(total.affectedRows, false);
  statistics.metrics = std::move(metrics);
  return statistics;
}

void JobRun::describe(Progress& progress) const {
  if (caller_ != nullptr) return caller_->describe(progress);
  for (const Node* node : runner_.started()) {
    if (node->body.link().spec().isInternal) continue;
    progress.statements += node->tally.statements;
    progress.rows += node->rows;
  }
  double done = 0;
  double all = 1;  // The commit.
  for (std::size_t i = 0; i < elements_.size(); ++i) {
    const double share = i < finishedElements_ ? 1 : i == finishedElements_ ? runner_.inputFraction.value_or(0) : 0;
    done += share * weightOf(*elements_[i]);
    all += weightOf(*elements_[i]);
  }
  progress.fraction = done / all;
  progress.inputFraction = runner_.inputFraction;
  if (!setUp_) {
    progress.message = "connecting";
  } else if (finishedElements_ == elements_.size()) {
    progress.message = "committing";
  } else {
    progress.message = elements_[finishedElements_]->element.location;
  }
}

}  // namespace scriptella
