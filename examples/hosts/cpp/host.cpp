// A C++ host with a driver of its own. Jobs read and change the host's stock, and a job that fails changes nothing.
#include <iostream>
#include <map>
#include <scriptella/executor.hpp>

namespace {

using Stock = std::map<std::string, std::int64_t>;

class StockConnection final : public scriptella::Connection {
 public:
  explicit StockConnection(Stock& stock) : committed_(stock), changed_(stock) {}

  void query(scriptella::Call& /*call*/, scriptella::RowSink& rows) override {
    rows.setColumns({"item", "quantity"});
    for (const auto& [item, quantity] : changed_) {
      const scriptella::Value row[] = {scriptella::Value::textView(item), scriptella::Value::integer(quantity)};
      rows.emit(row);
    }
  }

  // A script's text is an expression: how many to take of the current `item`.
  void script(scriptella::Call& call) override {
    const std::string item = call.substitute("$item");
    const scriptella::Value taken = call.evaluate(call.text());
    if (taken.kind() != scriptella::Kind::Integer) throw scriptella::Error("a quantity must be an integer");
    if (taken.asInteger() > changed_[item]) throw scriptella::Error("too few of " + item);
    changed_[item] -= taken.asInteger();
    call.count(1, 1);
  }

  void commit() override { committed_ = changed_; }

 private:
  Stock& committed_;
  Stock changed_;
};

constexpr const char* kJob = R"(<etl>
  <connection driver="stock"/>
  <query><script>2</script></query>
</etl>)";

}  // namespace

int main() {
  Stock stock{{"bolt", 10}, {"nut", 3}};
  auto job = scriptella::EtlExecutor::fromString(kJob);
  job.registry().addDriver(
      {.name = "stock", .open = [&](const auto& /*config*/) { return std::make_unique<StockConnection>(stock); }});

  for (int run = 0; run < 2; ++run) {
    try {
      job.execute();
    } catch (const scriptella::EtlExecutorException& failure) {
      std::cout << "failed: " << failure.getDiagnostic().message << '\n';
    }
    std::cout << stock["bolt"] << " bolts, " << stock["nut"] << " nut\n";
  }
}
