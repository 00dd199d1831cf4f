// The private extension of the driver interface that built-in drivers implement: compile once, render, apply.
// Only the thread that executes the job calls a connection. Its prepared scripts and queries are destroyed before it
// is committed or rolled back. In a dry run `commit` is called as usual, and must keep nothing.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "driver/query.hpp"
#include "driver/run_context.hpp"
#include "driver/script.hpp"
#include "driver/source_text.hpp"
#include "scriptella/driver.hpp"

namespace scriptella {

using Effects = std::span<const Effect* const>;

// The answer to `apply`: the first `count` effects are applied, and no other has left a trace.
struct Applied {
  std::size_t count = 0;
  std::uint64_t affectedRows = 0;
  std::optional<Error> error;  // The next effect's own error. Set whenever `count` is short, unless cancelled.
  // With a fatal error: nobody knows whether this many effects, from that one on, were applied.
  std::size_t uncertain = 0;
};

struct Batching {
  enum class Mode {
    None,    // Every script takes the plain path.
    Append,  // Effects come one at a time and can only fail fatally, so they do not interrupt another's run.
    Runs,    // Effects come in runs, which the driver may merge or queue.
  };
  Mode mode = Mode::None;
  // For a server: the memory that blocks may hold while a run is gathered from them. With 0, a run ends with its block.
  std::size_t gatherBytes = 0;
};

// What `<dialect>` matches.
struct Product {
  std::string name;
  std::string version;
};

class CompiledConnection : public Connection {
 public:
  // Compiling has no effect and asks nothing of a file or database: the element may never run.
  // The result may refer to `compiler`, but not to `source`.
  virtual std::unique_ptr<PreparedScript> prepareScript(const SourceText& source, Compiler& compiler) = 0;
  virtual std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& source, Compiler& compiler) = 0;
  // Runs a script with a large include. `start` is what has been read. By default it reads the rest and prepares it.
  virtual void runStream(SourceText start, SourceStream& rest, Compiler& compiler, const ScriptCall& call);

  // Applies effects in order, each counting as one statement, with exactly the outcome of applying each alone.
  // They may come from different scripts. After a handled failure the engine calls again with the remaining ones, so
  // the work that a failure wastes must not grow with their number. `recoverable` is as in ScriptCall, for any of them.
  // When cancelled it throws Cancelled or, to have its work counted, returns a short count without an error.
  virtual Applied apply(Effects effects, bool recoverable);
  [[nodiscard]] virtual Batching batching() const { return {}; }

  // By default the driver's name and "1.0".
  [[nodiscard]] virtual std::optional<Product> product() const { return std::nullopt; }
  // Equal for connections through which the same data can change; empty if that does not matter.
  [[nodiscard]] virtual std::string store() const { return {}; }

  // A query has started that encloses a script or handler of this connection, so an old export must not survive.
  virtual void expectOutput() {}
  // Called on every connection before any commits: the time for whatever may still fail, such as syncing a file.
  virtual void prepareCommit() {}

  // `new-tx`. If asked to, the engine opens another connection for the element. It then brackets each execution.
  [[nodiscard]] virtual bool isolatesBySession() const { return false; }
  virtual void beginIsolated() {}
  virtual void keepIsolated() {}
  virtual void undoIsolated() {}

  // Renders one statement and applies it. Throws its error.
  void runStatement(const Statement& statement, const ScriptCall& call);

 protected:
  explicit CompiledConnection(const ConnectionConfig& config) : run_(*config.run), debugging_(run_.isDebugging()) {}
  [[nodiscard]] RunContext& run() const noexcept { return run_; }

 private:
  RunContext& run_;
  const bool debugging_;
  Payload payload_;
};

}  // namespace scriptella
