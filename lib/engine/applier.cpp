#include "engine/applier.hpp"

#include <algorithm>

#include "value/errors.hpp"

namespace scriptella {
namespace {

const Step& stepOf(const Effect* effect) { return *static_cast<const Step*>(effect); }
bool appends(const Node& script) { return script.batching.mode == Batching::Mode::Append; }

// Offers the elements that workers could reach. True if they can render them all.
bool offerChildren(const Node& query, const Scope& scope) {
  bool all = true;
  for (const auto& child : query.children) {
    child->offerToWorkers(scope);
    all &= child->aheadList != nullptr ? offerChildren(*child, scope) : child->aheadScript != nullptr;
  }
  return all;
}

Renderer::Mode chooseMode(const Runner& runner, const Node& query, const Scope& scope) {
  if (!runner.batches() || query.inside.isOpaque) return Renderer::Mode::Plain;
  const bool rendersAll = offerChildren(query, scope);
  if (!query.inside.dependsOnOrder) return Renderer::Mode::Parallel;
  return rendersAll && !query.inside.hasHandlers ? Renderer::Mode::Serial : Renderer::Mode::Plain;
}

std::function<void(Batch&)> renderingOnWorkers(const Renderer& renderer) {
  if (renderer.mode() == Renderer::Mode::Serial) return {};
  return [&renderer](Batch& batch) { renderer.renderSlice(batch); };
}

}  // namespace

Applier::Applier(Runner& runner, Node& query, const Scope& outer, std::uint64_t rowsBefore, BlockSource& source)
    : runner_(runner),
      query_(query),
      outer_(outer),
      renderer_(query, outer, rowsBefore, chooseMode(runner, query, outer)),
      pipeline_(source, runner.context().threads(), runner.monitor(), renderingOnWorkers(renderer_)) {}

void Applier::run() {
  while (!batches_.empty() || admit(pipeline_.take())) {
    Batch& batch = *batches_.front();
    walk(batch);
    while (!batch.isRenderedToEnd()) {
      runner_.monitor().checkpoint();
      renderer_.renderSlice(batch);
      walk(batch);
    }
    query_.rows = rowsAtStart_ + batch.rowsBefore + batch.block->rows.size();
    if (query_.parent == nullptr && batch.block->inputFraction >= 0) runner_.inputFraction = batch.block->inputFraction;
    pipeline_.recycle(std::move(batches_.front()));
    batches_.pop_front();
    if (sent_.next == sent_.applied && !sent_.error) runner_.monitor().checkpoint();
    // A lazy connection may have opened.
    if (renderer_.mode() == Renderer::Mode::Parallel) offerChildren(query_, outer_);
  }
}

bool Applier::admit(std::unique_ptr<Batch> batch) {
  if (!batch) return false;
  if (renderer_.mode() == Renderer::Mode::Serial) renderer_.renderSlice(*batch);
  batches_.push_back(std::move(batch));
  return true;
}

void Applier::walk(Batch& batch) {
  const std::uint64_t rowsBefore = rowsAtStart_ + batch.rowsBefore;
  try {
    for (position_ = 0; position_ < batch.steps.size(); ++position_) {
      const Step& step = batch.steps[position_];
      query_.rows = rowsBefore + step.rowsStarted;
      step.kind == Step::Kind::Statement ? takeStatement(batch, step) : take(batch, step);
    }
  } catch (...) {
    // The queries over lists that enclose the step fail with it.
    const Node* const failed = batch.steps[position_].node;
    for (Node* list = failed != nullptr ? failed->parent : &query_; list != &query_; list = list->parent) {
      ++list->failures;
    }
    throw;
  }
}

void Applier::take(Batch& batch, const Step& step) {
  if (step.kind == Step::Kind::Fault) return batch.block->reportFault(step.detail);
  Node& node = *step.node;
  if (step.kind == Step::Kind::Plain) return runner_.run(node, scopeOf(batch, step));
  if (step.kind == Step::Kind::FailedCondition) {
    throw runner_.located(batch.errors[step.detail], node, node.body.link(), scopeOf(batch, step));
  }
  runner_.start(node);
  if (step.kind == Step::Kind::ListRow) {
    ++node.rows;
  } else if (step.kind == Step::Kind::ListEnd) {
    ++node.tally.statements;
    ++node.successes;
  } else {
    runner_.recover(node, scopeOf(batch, step), batch.errors[step.detail]);
  }
}

void Applier::takeStatement(const Batch& batch, const Step& step) {
  Node& script = *step.node;
  runner_.start(script);
  Run& run = appends(script) ? appended_ : sent_;
  if (run.next == run.applied) {
    if (!run.error) send(run, script);
    if (run.next == run.applied) return fail(run, batch, step);
  }
  ++run.next;
  script.successes += step.endsScript ? 1 : 0;
}

void Applier::send(Run& run, Node& script) {
  Applied applied;
  try {
    // A cancellation that cut the last answer short may have cost the connection its transaction.
    runner_.monitor().checkpoint();
    if (run.next == run.effects.size()) gather(run, script);
    const Stopwatch::Turn turn(runner_.stopwatch(), script.workingNanos);
    applied = script.connection().apply(Effects(run.effects).subspan(run.next), query_.inside.hasHandlers);
  } catch (const Cancelled&) {
    applied = {};
  } catch (...) {
    // Nobody knows how far the run came, so no handler may take it up.
    applied.error = currentError().markFatal();
  }
  run.applied = run.next + applied.count;
  // Counted now, since the walk may never reach them: the report says what the connection acknowledged.
  for (std::size_t i = run.next; i < run.applied; ++i) ++stepOf(run.effects[i]).node->tally.statements;
  script.tally.affectedRows += applied.affectedRows;
  run.error = std::move(applied.error);
  run.uncertain = applied.uncertain;
}

void Applier::gather(Run& run, Node& script) {
  run.effects.clear();
  run.next = run.applied = 0;
  const Link* const link = &script.body.link();
  const bool passesAppends = !appends(script);
  const std::size_t mostBytes = passesAppends ? script.batching.gatherBytes : 0;
  if (mostBytes > 0) pipeline_.readAheadAtLeast(mostBytes);
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < batches_.size() || admit(pipeline_.takeIfAtHand()); ++index) {
    const Batch& batch = *batches_[index];
    for (const Step& step : std::span(batch.steps).subspan(index == 0 ? position_ : 0)) {
      if (step.kind == Step::Kind::ListRow || step.kind == Step::Kind::ListEnd) continue;
      if (step.kind != Step::Kind::Statement) return;
      if (&step.node->body.link() == link) {
        run.effects.push_back(&step);
      } else if (!passesAppends || !appends(*step.node)) {
        return;
      }
    }
    bytes += batch.heldBytes();
    if (bytes >= mostBytes || !batch.isRenderedToEnd() || batch.block->inputPaused) return;
  }
}

void Applier::fail(Run& run, const Batch& batch, const Step& step) {
  if (!run.error) {
    ++step.node->failures;
    runner_.monitor().checkpoint();  // Throws the host's error, if that is what stopped the run.
    throw Cancelled();
  }
  Error error = *std::exchange(run.error, std::nullopt);
  if (run.uncertain > 1) error.diagnostic().message += describeUncertainRows(run);
  // The failed statement is never sent again, and the script's later ones are dropped.
  for (++run.next; !batch.steps[position_].endsScript;) {
    if (batch.steps[++position_].kind == Step::Kind::Statement) ++run.next;
  }
  run.applied = run.next;
  runner_.recover(*step.node, scopeOf(batch, step), std::move(error));
}

std::string Applier::describeUncertainRows(const Run& run) const {
  const auto rownumOf = [&](const Effect* effect) {
    const auto batch = std::ranges::find_if(batches_, [&](const auto& held) {
      return !std::less<const Step*>()(&stepOf(effect), held->steps.data()) &&
             std::less<const Step*>()(&stepOf(effect), held->steps.data() + held->steps.size());
    });
    return std::to_string(renderer_.scopeOf(**batch, stepOf(effect).rowsStarted - 1).rownum.asInteger());
  };
  const std::size_t last = std::min(run.next + run.uncertain, run.effects.size()) - 1;
  return "; the result of the writes from row " + rownumOf(run.effects[run.next]) + " to row " +
         rownumOf(run.effects[last]) + " is unknown";
}

Scope Applier::scopeOf(const Batch& batch, const Step& step) const {
  return step.scope != nullptr ? *step.scope : renderer_.scopeOf(batch, step.rowsStarted - 1);
}

}  // namespace scriptella
