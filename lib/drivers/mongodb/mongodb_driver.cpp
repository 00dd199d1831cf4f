// The "mongodb" driver. Nothing can be rolled back: a write is stored by the time `apply` counts it.
#include "driver/connection.hpp"
#include "drivers/built_in.hpp"
#include "drivers/mongodb/cursor.hpp"
#include "drivers/mongodb/query.hpp"
#include "drivers/mongodb/writer.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace mongodb {
namespace {

constexpr std::size_t kGatherBytes = std::size_t{8} << 20;

struct Settings {
  explicit Settings(const ConnectionConfig& config)
      : batchSize(config.count("batch_size", 1000)),
        decimals(decimalsNamed(trimmed(config.text("decimals", "auto")))),
        readonly(config.flag("readonly", false)),
        dryRun(config.dryRun) {
    if (batchSize == 0) throw Error("the property 'batch_size' must be 1 or more");
    if (config.flag("partitioned", false)) {
      throw Error(
          "the property 'partitioned' is for files; a MongoDB query picks its share with a filter such as "
          "{n: {$mod: [{$numberInt: '?partition.count'}, {$numberInt: '?partition.index'}]}}");
    }
  }

  static Decimals decimalsNamed(std::string_view name) {
    if (equalsIgnoringCase(name, "auto")) return Decimals::Auto;
    if (equalsIgnoringCase(name, "decimal128")) return Decimals::Decimal128;
    if (equalsIgnoringCase(name, "double")) return Decimals::Double;
    throw Error("the property 'decimals' must be auto, decimal128 or double, not " + inQuotes(name));
  }

  std::uint64_t batchSize;
  Decimals decimals;
  bool readonly;
  bool dryRun;
};

class MongoConnection final : public CompiledConnection {
 public:
  explicit MongoConnection(const ConnectionConfig& config)
      : CompiledConnection(config),
        settings_(config),
        server_(addressOf(config), run()),
        writer_(server_, run(), settings_.batchSize) {}

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& source, Compiler& compiler) override {
    auto script = std::make_unique<PreparedScript>();
    if (settings_.readonly) return script;
    for (auto& operation : compileOperations(source.text, compiler, settings_.decimals)) {
      script->statements.push_back(std::move(operation));
    }
    return script;
  }

  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& source, Compiler& compiler) override {
    return makeQuery(compileOperations(source.text, compiler, settings_.decimals), server_, run(), settings_.dryRun);
  }

  Applied apply(Effects effects, bool /*recoverable*/) override {
    Applied applied;
    if (settings_.dryRun) applied.count = effects.size();
    try {
      while (applied.count < effects.size() && !applied.error) {
        const std::string_view next = effects[applied.count]->bytes();
        if (Request(next).isWrite()) {
          writer_.write(effects, applied);
        } else {
          runForEffect(next, applied);
        }
      }
    } catch (const Cancelled&) {
      return applied;  // A short count without an error tells the engine.
    }
    if (applied.error) applied.error->diagnostic().statement = effects[applied.count]->statement->source();
    return applied;
  }

  [[nodiscard]] Batching batching() const override { return {Batching::Mode::Runs, kGatherBytes}; }
  [[nodiscard]] std::string store() const override { return std::string(kStore); }

 private:
  // Runs a find, a pipeline or a command to its end, and drops its rows.
  void runForEffect(std::string_view request, Applied& applied) {
    Cursor cursor(server_, request);
    Batch batch;
    try {
      while (!batch.isLast) {
        run().checkpoint();
        batch = cursor.next(run());
      }
    } catch (const Error& error) {
      batch.error = error;
    }
    if (!batch.error) {
      ++applied.count;
    } else if (batch.error->isFatal() && Request(request).action != Action::Find) {
      failUncertainly(applied, *batch.error, 1);
    } else {
      applied.error = batch.error;
    }
  }

  const Settings settings_;
  Server server_;
  Writer writer_;
};

std::unique_ptr<Connection> open(const ConnectionConfig& config) {
  // Only the first call in a process does anything. The matching cleanup is final, so it is left to the host.
  mongoc_init();
  return std::make_unique<MongoConnection>(config);
}

}  // namespace
}  // namespace mongodb

void registerMongoDbDriver(Registry& registry) {
  registry.addDriver({.name = "mongodb",
                      .open = mongodb::open,
                      .aliases = {"org.scriptella.mongodb.Driver"},
                      .urlPrefixes = {"mongodb:", "mongodb+srv:"},
                      .errorTypes = {"org.scriptella.mongodb.MongoDbProviderException", "com.mongodb.MongoException"},
                      .countsStatements = true,
                      .supportsDryRun = true});
}

}  // namespace scriptella
