// The batched path: walks the steps of a source's blocks in order, with the outcome and counts of the plain path.
//
// At a statement that is not applied yet, it gathers the run that starts there and sends it. The walk then passes
// over the statements that the connection answered for, and handles the one that failed, if any, in its place.
#pragma once

#include <deque>
#include <optional>

#include "engine/pipeline.hpp"
#include "engine/renderer.hpp"
#include "engine/runner.hpp"

namespace scriptella {

class Applier {
 public:
  // `rowsBefore` are those that this execution of the query has had already.
  Applier(Runner& runner, Node& query, const Scope& outer, std::uint64_t rowsBefore, BlockSource& source);

  void run();

 private:
  // Effects for one connection, in order. The walk has reached `next`; those before `applied` are done.
  struct Run {
    std::vector<const Effect*> effects;
    std::size_t next = 0, applied = 0;
    std::optional<Error> error;  // Of the effect at `applied`.
    std::size_t uncertain = 0;
  };

  bool admit(std::unique_ptr<Batch> batch);
  void walk(Batch& batch);
  void take(Batch& batch, const Step& step);
  void takeStatement(const Batch& batch, const Step& step);
  void send(Run& run, Node& script);
  void gather(Run& run, Node& script);
  void fail(Run& run, const Batch& batch, const Step& step);
  [[nodiscard]] std::string describeUncertainRows(const Run& run) const;
  [[nodiscard]] Scope scopeOf(const Batch& batch, const Step& step) const;

  Runner& runner_;
  Node& query_;
  const Scope& outer_;
  const std::uint64_t rowsAtStart_ = query_.rows;
  const Renderer renderer_;
  Pipeline pipeline_;
  std::deque<std::unique_ptr<Batch>> batches_;  // The one being walked, and those that a run reaches into.
  std::size_t position_ = 0;                    // Of the current step in the first.
  // Appending to a file cannot fail in a way that a job survives, so it does not end a database's run.
  Run sent_, appended_;
};

}  // namespace scriptella
