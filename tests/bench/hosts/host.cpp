// host JOB RUNS COUNT. See ../embedding.py.
#include <chrono>
#include <iostream>
#include <scriptella/executor.hpp>
#include <scriptella/records.hpp>

using namespace scriptella;

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const long runs = std::stol(argv[2]), count = std::stol(argv[3]);
  long sum = 0;
  const auto produce = [&](RowSink& rows) {
    ValueStack stack;
    for (long id = 1; id <= count; ++id) {
      stack.pushText("id");
      stack.push(Value::integer(id));
      stack.pushText("name");
      stack.pushText("Ada Park");
      stack.pushText("amount");
      stack.push(Value::real(static_cast<double>(id) / 4));
      stack.makeMap(3);
      if (id % 16384 != 0 && id != count) continue;
      rows.emitRecords(stack.values());
      stack.clear();
    }
  };

  const auto start = std::chrono::steady_clock::now();
  EtlExecutor job = EtlExecutor::fromFile(argv[1]);
  job.registry().replaceConnection("source", sourceDriver(produce));
  job.registry().replaceConnection("sink", sinkDriver([&](const Value& row) { sum += row.find("id")->asInteger(); }));
  job.registry().addFunction("host:abs", [](auto given) { return Value::integer(std::abs(given[0].asInteger())); });
  for (long run = 0; run < runs; ++run) job.execute();
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << ' ' << sum << '\n';
}
