// A job with inputs and with outputs from an earlier run, which can be run many times from the same start.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "support/sandbox.hpp"

namespace scriptella::testing {

class Scenario {
 public:
  // By destination: a file's bytes, or a database's rows.
  using State = std::map<std::string, std::string>;
  enum class Server { None, PostgreSql, MongoDb };

  Scenario(std::string title, int records, std::function<EtlExecutor(Scenario&)> job, Server uses = Server::None);

  // Puts the old outputs back.
  void reset();
  [[nodiscard]] EtlExecutor executor() { return job_(*this); }
  // Opening a database also completes the rollback that a kill left to do.
  [[nodiscard]] State state();
  // The files that are neither inputs nor destinations.
  [[nodiscard]] std::vector<std::string> strays() const;

  const std::string name;
  const Server server;
  Sandbox box;
  Properties properties;

 private:
  std::string onServer(const std::string& element);

  std::function<EtlExecutor(Scenario&)> job_;
  std::string oldDatabase_;
  std::vector<std::string> knownFiles_;
};

// Those with few records run on one thread, and the others on several.
std::vector<std::unique_ptr<Scenario>> allScenarios();

}  // namespace scriptella::testing
