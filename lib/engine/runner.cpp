// Conditions, queries, and the place of an error. script_runner.cpp has scripts and their handlers.
#include "engine/runner.hpp"

#include "engine/query_rows.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

std::vector<std::string> rowsOf(const Scope& innermost) {
  std::vector<std::string> rows;
  for (const Scope* scope = &innermost; scope != nullptr; scope = scope->parent) {
    if (scope->rownum.isNull()) continue;
    const std::string position = scope->origin != nullptr ? scope->origin->positionOf(scope->indexInOrigin) : "";
    rows.insert(rows.begin(),
                "row " + std::to_string(scope->rownum.asInteger()) + (position.empty() ? "" : " (" + position + ")"));
  }
  return rows;
}

// No old export may survive a query that ran, even if the export's connection is lazy.
void expectOutputs(const Node& query) {
  for (Link* link : query.inside.scriptLinks) {
    if (link->isOpen() || link->driver().publishesFiles) link->shared().expectOutput();
  }
}

}  // namespace

Runner::Runner(const Job& job, RunContext& context, Monitor& monitor, StackGuard& stack, bool timesElements)
    : job_(job),
      context_(context),
      monitor_(monitor),
      stack_(stack),
      debugging_(monitor.logs(LogLevel::Debug)),
      batches_(job.batching && !debugging_),
      stopwatch_(timesElements) {}

void Runner::run(Node& node, const Scope& scope) {
  monitor_.checkpoint();
  if (node.element.condition && !conditionHolds(node, scope)) return;
  start(node);
  if (debugging_) monitor_.log(LogLevel::Debug, node.element.location);
  const Stopwatch::Turn turn(stopwatch_, node.workingNanos);
  try {
    node.element.isQuery ? runQuery(node, scope) : runScript(node, scope);
  } catch (...) {
    ++node.failures;
    throw located(currentError(), node, node.body.link(), scope);
  }
}

void Runner::startFirstTime(Node& node) {
  started_.push_back(&node);
  node.hasStarted = true;
  stopwatch_.timeNextTurnsExactly();
}

bool Runner::conditionHolds(const Node& node, const Scope& scope) {
  try {
    return node.element.condition.has_value() && node.element.condition->holds(scope);
  } catch (...) {
    throw located(currentError(), node, node.body.link(), scope);
  }
}

void Runner::runQuery(Node& query, const Scope& scope) {
  stack_.check();
  PreparedQuery& prepared = query.body.query(query.connection(), scope);
  if (query.parent == nullptr) expectOutputs(query);
  QueryRows rows(*this, query, scope);
  if (const ListQuery* const list = prepared.listQuery()) {
    rows.walk(*list);
    ++query.tally.statements;
  } else {
    prepared.run(scope, rows, query.tally);
  }
  ++query.successes;
}

Error Runner::located(Error error, const Node& node, const Link& link, const Scope& scope) {
  Diagnostic& diagnostic = error.diagnostic();
  if (!diagnostic.element.empty()) return error;
  // A driver may throw one Error for many rows, so the place goes into a copy.
  Error placed(diagnostic);
  if (error.isFatal()) placed.markFatal();
  addTypesOf(link.driver(), placed);
  placed.diagnostic().file = job_.file;
  placed.diagnostic().line = node.element.line;
  placed.diagnostic().element = node.element.location;
  placed.diagnostic().rows = rowsOf(scope);
  monitor_.secrets().hideIn(placed.diagnostic());
  return placed;
}

}  // namespace scriptella
