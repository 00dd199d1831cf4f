// A host's C drivers and functions as C++ ones.
#include "call.hpp"
#include "executor.hpp"

using namespace scriptella;
using namespace scriptella::capi;

namespace {

constexpr std::uint64_t kKnownFlags = SCRIPTELLA_DRIVER_COUNTS_STATEMENTS | SCRIPTELLA_DRIVER_SUPPORTS_DRY_RUN |
                                      SCRIPTELLA_DRIVER_PUBLISHES_FILES | SCRIPTELLA_DRIVER_CHANGES_VARIABLES;

struct HostDriver {
  scriptella_driver methods;
  HostData data;
  bool standsIn = false;  // A source, whose queries the library counts; or a sink, which it spares in a dry run.
};

void* openConnection(const HostDriver& driver, const ConnectionConfig& config) {
  if (driver.methods.open == nullptr) return driver.data.get();
  std::vector<scriptella_property> properties;
  properties.reserve(config.properties.size());
  for (const auto& [name, value] : config.properties) properties.push_back({name.c_str(), value.c_str()});
  const scriptella_config lent{.size = sizeof(scriptella_config),
                               .id = config.id.c_str(),
                               .url = config.url.c_str(),
                               .user = config.user.c_str(),
                               .password = config.password.c_str(),
                               .job_folder = config.jobFolder.c_str(),
                               .properties = properties.data(),
                               .property_count = properties.size(),
                               .dry_run = config.dryRun ? 1 : 0};
  scriptella_call call{.config = &lent};
  void* connection = nullptr;
  const scriptella_status returned = driver.methods.open(driver.data.get(), &call, &connection);
  // A host that did not notice a failed call holds an open connection, which nobody else would close.
  if (returned == SCRIPTELLA_OK && call.failure && driver.methods.close != nullptr) {
    scriptella_call closing;
    driver.methods.close(connection, &closing);
  }
  finish(call, returned);
  return connection;
}

// `Base` is Connection or RecordSink.
template <typename Base>
class HostConnection : public Base {
 public:
  HostConnection(std::shared_ptr<const HostDriver> driver, const ConnectionConfig& config)
      : driver_(std::move(driver)), connection_(openConnection(*driver_, config)) {}

  void script(Call& call) override {
    if (methods().script == nullptr) return Base::script(call);
    send(methods().script, {.element = &call});
  }

  void query(Call& call, RowSink& rows) override {
    if (methods().query == nullptr) return Base::query(call, rows);
    ValueStack stack;
    send(methods().query, {.element = &call, .rows = &rows, .stack = &stack});
    if (!stack.values().empty()) throw Error("the query pushed values that it did not emit");
    if (driver_->standsIn) call.count(1, 0);
  }

  void commit() override { send(methods().commit, {}); }
  void rollback() override { send(methods().rollback, {}); }
  void close() override { send(methods().close, {}); }

 protected:
  [[nodiscard]] const scriptella_driver& methods() const noexcept { return driver_->methods; }
  void send(scriptella_fn method, scriptella_call&& call) const {
    if (method != nullptr) invoke(method, connection_, std::move(call));
  }

 private:
  const std::shared_ptr<const HostDriver> driver_;
  void* const connection_;
};

class HostSink final : public HostConnection<RecordSink> {
 public:
  HostSink(const std::shared_ptr<const HostDriver>& driver, const ConnectionConfig& config)
      : HostConnection(driver, config), discards_(driver->standsIn && config.dryRun) {}

  void write(RecordReader& records) override {
    if (!discards_) return send(methods().write, {.records = &records});
    while (records.next() != nullptr) {
    }
  }

 private:
  const bool discards_;
};

Driver driverOf(std::string name, HostDriver host) {
  const std::uint64_t flags = host.methods.flags;
  if ((flags & ~kKnownFlags) != 0) misuse("the driver has flags that this version of the library does not know");
  const bool isSink = host.methods.write != nullptr;
  if (isSink && host.methods.script != nullptr) misuse("a driver has either 'script' or 'write'");
  const auto shared = std::make_shared<const HostDriver>(std::move(host));
  return {.name = std::move(name),
          .open = [shared, isSink](const ConnectionConfig& config) -> std::unique_ptr<Connection> {
            if (isSink) return std::make_unique<HostSink>(shared, config);
            return std::make_unique<HostConnection<Connection>>(shared, config);
          },
          .countsStatements = (flags & SCRIPTELLA_DRIVER_COUNTS_STATEMENTS) != 0,
          .supportsDryRun = (flags & SCRIPTELLA_DRIVER_SUPPORTS_DRY_RUN) != 0,
          .publishesFiles = (flags & SCRIPTELLA_DRIVER_PUBLISHES_FILES) != 0,
          .changesVariables = (flags & SCRIPTELLA_DRIVER_CHANGES_VARIABLES) != 0};
}

Function functionOf(scriptella_fn fn, HostData data) {
  return [fn, shared = std::make_shared<HostData>(std::move(data)),
          stack = std::make_shared<ValueStack>()](std::span<const Value> arguments) {
    stack->clear();
    invoke(fn, shared->get(), {.arguments = arguments, .stack = stack.get()});
    if (stack->values().size() > 1) throw Error("the function pushed more than one result");
    return stack->values().empty() ? Value() : stack->values()[0].owned();
  };
}

// Whatever a registry refuses is the caller's fault.
template <typename Change>
scriptella_status changeRegistry(scriptella_executor* executor, scriptella_error** error, Change change) noexcept {
  const scriptella_status status = guarded(error, [&] { change(idle(executor).etl.registry()); });
  return status == SCRIPTELLA_FAILED ? scriptella_status{SCRIPTELLA_MISUSE} : status;
}

scriptella_status standIn(scriptella_executor* executor, const char* id, scriptella_driver methods, HostData data,
                          scriptella_error** error) noexcept {
  return changeRegistry(executor, error, [&](Registry& registry) {
    if (methods.query == nullptr && methods.write == nullptr) misuse("'fn' is NULL");
    methods.flags = SCRIPTELLA_DRIVER_COUNTS_STATEMENTS | SCRIPTELLA_DRIVER_SUPPORTS_DRY_RUN;
    const char* const name = methods.query != nullptr ? "source" : "sink";
    registry.replaceConnection(utf8Of(id, "id"), driverOf(name, {methods, std::move(data), true}));
  });
}

}  // namespace

scriptella_status scriptella_register_driver(scriptella_executor* executor, const char* name,
                                             const scriptella_driver* driver, void* data, scriptella_destroy destroy,
                                             scriptella_error** error) {
  HostData held(data, destroy);
  return changeRegistry(executor, error, [&](Registry& registry) {
    registry.addDriver(driverOf(utf8Of(name, "name"), {sized(driver, "driver"), std::move(held)}));
  });
}

scriptella_status scriptella_replace_connection(scriptella_executor* executor, const char* id,
                                                const scriptella_driver* driver, void* data, scriptella_destroy destroy,
                                                scriptella_error** error) {
  HostData held(data, destroy);
  return changeRegistry(executor, error, [&](Registry& registry) {
    registry.replaceConnection(utf8Of(id, "id"), driverOf("host", {sized(driver, "driver"), std::move(held)}));
  });
}

scriptella_status scriptella_set_source(scriptella_executor* executor, const char* id, scriptella_fn fn, void* data,
                                        scriptella_destroy destroy, scriptella_error** error) {
  return standIn(executor, id, {.query = fn}, {data, destroy}, error);
}

scriptella_status scriptella_set_sink(scriptella_executor* executor, const char* id, scriptella_fn fn, void* data,
                                      scriptella_destroy destroy, scriptella_error** error) {
  return standIn(executor, id, {.write = fn}, {data, destroy}, error);
}

scriptella_status scriptella_register_function(scriptella_executor* executor, const char* name, scriptella_fn fn,
                                               void* data, scriptella_destroy destroy, scriptella_error** error) {
  HostData held(data, destroy);
  return changeRegistry(executor, error, [&](Registry& registry) {
    registry.addFunction(utf8Of(name, "name"), functionOf(required(fn, "fn"), std::move(held)));
  });
}
